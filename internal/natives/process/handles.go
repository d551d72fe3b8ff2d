//go:build linux

package process

import (
	"os"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// A ProcessHandle is a pid and a start time, which tells a process from a later one with the same pid.
// A start time of 0 matches any.

func (l *Library) handleNatives() []vm.Native {
	return []vm.Native{
		{Method: "initNative", Func: vm.Nothing()},
		{Method: "getCurrentPid0", Func: vm.Returns(vm.Long(int64(os.Getpid())))},
		{Method: "waitForProcessExit0", Func: vm.Func2(awaitExit)},
		{Method: "isAlive0", Func: vm.Func1(l.startTime)},
		{Method: "parent0", Func: vm.Func2(l.parentOf)},
		{Method: "getProcessPids0", Func: vm.Func4(l.children)},
		{Method: "destroy0", Func: vm.Func3(l.destroy)},
	}
}

// awaitExit returns the status that a shell would give.
func awaitExit(t *vm.Thread, pid int64, reap bool) (int32, error) {
	const notAChild = -2 // ProcessHandleImpl's constant
	options := unix.WNOWAIT
	if reap {
		options = 0
	}
	status, err := posix.Get(t, func() (int32, error) {
		status, signalled, err := posix.AwaitExit(int(pid), options)
		if signalled {
			status += 128
		}
		return status, err
	})
	if reap && err != unix.EINTR {
		t.Host.Forget(child(pid))
	}
	switch err {
	case nil:
		return status, nil
	case unix.ECHILD:
		return notAChild, nil
	}
	return -1, nil
}

// startTime returns -1 if there is no such process.
func (l *Library) startTime(t *vm.Thread, pid int64) (int64, error) {
	if s, ok := readStatus(t, pid); ok {
		return l.bootTime(t) + s.started.Milliseconds(), nil
	}
	return -1, nil
}

func (l *Library) parentOf(t *vm.Thread, pid, started int64) (int64, error) {
	s, ok := readStatus(t, pid)
	if !ok || started != 0 && started != l.bootTime(t)+s.started.Milliseconds() {
		return -1, nil
	}
	return s.parent, nil
}

// children describes the children of a process, or all processes for 0, in as many elements as the arrays have.
// It returns how many there are. The arrays of parents and of start times may be null.
func (l *Library) children(t *vm.Thread, parent int64, pids, parents, starts heap.Ref) (int32, error) {
	entries, err := posix.Get(t, func() ([]os.DirEntry, error) { return os.ReadDir("/proc") })
	if err != nil {
		return 0, posix.ThrowDetailed("java/lang/RuntimeException", err, "Unable to open /proc")
	}
	var all []int64
	for _, entry := range entries {
		if pid, err := strconv.ParseInt(entry.Name(), 10, 32); err == nil {
			all = append(all, pid)
		}
	}
	slices.Sort(all)
	count, booted := int32(0), l.bootTime(t)
	store := func(array heap.Ref, value int64) {
		if array != heap.Null && count < t.Length(array) {
			heap.Elements[int64](t.Memory, array)[count] = value
		}
	}
	for _, pid := range all {
		if s, ok := readStatus(t, pid); ok && (parent == 0 || s.parent == parent) {
			store(pids, pid)
			store(parents, s.parent)
			store(starts, booted+s.started.Milliseconds())
			count++
		}
	}
	return count, nil
}

func (l *Library) destroy(t *vm.Thread, pid, started int64, forcibly bool) (bool, error) {
	signal := unix.SIGTERM
	if forcibly {
		signal = unix.SIGKILL
	}
	actual, err := l.startTime(t, pid)
	return actual >= 0 && (started == 0 || started == actual) && unix.Kill(int(pid), signal) == nil, err
}
