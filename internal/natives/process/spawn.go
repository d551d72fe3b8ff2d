//go:build linux

package process

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// command is a program to start, with all that it is given.
type command struct {
	args []string // the first names the program
	syscall.ProcAttr
}

// forkAndExec starts a process, in one way whatever mechanism and helper the library asks for.
// Streams has a descriptor for each of the child's standard streams, or -1 to ask for a pipe.
// On return it has this process's end of each pipe, and -1 for the rest.
func forkAndExec(t *vm.Thread, _ heap.Ref, _ int32, _, program, args heap.Ref, _ int32,
	environment heap.Ref, _ int32, dir, streams heap.Ref, mergeErrors bool) (int32, error) {
	c := command{args: append(splitBlock(t, program), splitBlock(t, args)...)}
	c.Env = os.Environ()
	if environment != heap.Null {
		c.Env = splitBlock(t, environment)
	}
	if dir != heap.Null {
		if c.Dir = splitBlock(t, dir)[0]; c.Dir == "" {
			return 0, spawnFailure(t, unix.ENOENT)
		}
	}
	fds := heap.Elements[int32](t.Memory, streams)
	pid, err := posix.Get(t, func() (int, error) { return c.startWithPipes(fds, mergeErrors) })
	if err != nil {
		return 0, spawnFailure(t, err)
	}
	for _, fd := range fds {
		if fd != posix.Closed {
			posix.Give(t, int(fd), nil)
		}
	}
	t.Host.Hold(child(int64(pid)), func() error {
		go reapOrphan(pid)
		return nil
	})
	return int32(pid), nil
}

func child(pid int64) vm.Resource { return vm.Resource{Kind: vm.ChildProcess, ID: pid} }

// reapOrphan waits for a child that has outlived its VM, which would otherwise stay a zombie for as long as the host runs.
func reapOrphan(pid int) {
	for {
		if _, _, err := posix.AwaitExit(pid, 0); err != unix.EINTR {
			return
		}
	}
}

// splitBlock returns the strings in a byte[], each of which ends with NUL.
func splitBlock(t *vm.Thread, block heap.Ref) []string {
	words := strings.Split(string(t.Bytes(block)), "\x00")
	return words[:len(words)-1]
}

func spawnFailure(t *vm.Thread, err error) error {
	format := "error=%d, %s"
	if t.JDK.Feature >= 25 {
		format = "Exec failed, error: %d (%s) "
	}
	return meta.Errorf(meta.IOException, format, posix.Errno(err), posix.Strerror(err))
}

func (c *command) startWithPipes(streams []int32, mergeErrors bool) (pid int, err error) {
	ours := [...]int32{posix.Closed, posix.Closed, posix.Closed}
	defer func() {
		for i, fd := range ours {
			if streams[i] = fd; fd != posix.Closed && err != nil {
				_ = unix.Close(int(fd))
				streams[i] = posix.Closed
			}
		}
	}()
	for i, fd := range streams {
		if fd == posix.Closed {
			var ends [2]int
			if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
				return 0, err
			}
			if ours[i], fd = int32(ends[0]), int32(ends[1]); i == unix.Stdin {
				ours[i], fd = fd, ours[i]
			}
			defer func() { _ = unix.Close(int(fd)) }()
		}
		c.Files = append(c.Files, uintptr(fd))
	}
	if mergeErrors {
		c.Files[unix.Stderr] = c.Files[unix.Stdout]
	}
	for range lastInheritable() - unix.Stderr {
		c.Files = append(c.Files, ^uintptr(0)) // closed in the child
	}
	return c.start()
}

// lastInheritable returns the highest descriptor that an exec would leave open, which is one that this
// process has itself inherited.
func lastInheritable() int {
	last := unix.Stderr
	open, _ := os.ReadDir("/proc/self/fd")
	for _, entry := range open {
		fd, _ := strconv.Atoi(entry.Name())
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil && flags&unix.FD_CLOEXEC == 0 {
			last = max(last, fd)
		}
	}
	return last
}

// start looks for the program as execvp(3) does, on the PATH of this process and not of the child.
func (c *command) start() (int, error) {
	name := c.args[0]
	if name == "" || strings.Contains(name, "/") {
		return c.execute(name)
	}
	if c.Dir != "" { // ForkExec does not say which step has failed, and a bad folder must not pass for a miss
		if err := unix.Access(c.Dir+"/.", unix.F_OK); err != nil {
			return 0, err
		}
	}
	search, ok := os.LookupEnv("PATH")
	if !ok {
		search = ":/bin:/usr/bin"
	}
	failure := unix.ENOENT
	for dir := range strings.SplitSeq(search, ":") {
		path := cmp.Or(dir, ".") + "/" + name
		if filepath.IsAbs(path) && unix.Access(path, unix.F_OK) == unix.ENOENT {
			continue // which saves a fork
		}
		switch pid, err := c.execute(path); err {
		case unix.EACCES:
			failure = unix.EACCES
		case unix.ENOENT, unix.ENOTDIR, unix.ELOOP, unix.ESTALE, unix.ENODEV, unix.ETIMEDOUT:
		default:
			return pid, err
		}
	}
	return 0, failure
}

// execute gives a file that the kernel does not recognise to the shell.
func (c *command) execute(path string) (int, error) {
	const shell = "/bin/sh"
	pid, err := syscall.ForkExec(path, c.args, &c.ProcAttr)
	if err == unix.ENOEXEC {
		return syscall.ForkExec(shell, append([]string{shell, path}, c.args[1:]...), &c.ProcAttr)
	}
	return pid, err
}
