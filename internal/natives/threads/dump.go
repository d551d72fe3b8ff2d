package threads

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/internal/vm"
)

// dump is a thread dump in the making, in the layout that HotSpot gives it.
type dump struct {
	bytes.Buffer
	t *vm.Thread
}

func (d *dump) printf(format string, args ...any) { fmt.Fprintf(&d.Buffer, format, args...) }

func printThreadDump(t *vm.Thread) {
	infos := slices.DeleteFunc(describe(t, t.PlatformThreads()...), func(info vm.ThreadInfo) bool { return info.Object == heap.Null })
	slices.SortFunc(infos, func(a, b vm.ThreadInfo) int { return cmp.Compare(a.ID, b.ID) })

	d := &dump{t: t}
	d.printf("%s\nFull thread dump:\n\n", time.Now().Format(time.DateTime))
	for _, info := range infos {
		d.thread(info)
	}
	cycles := vm.Deadlocks(infos, func(info vm.ThreadInfo) bool { return blockerTypeOf(info) != waitingOn })
	for _, cycle := range cycles {
		d.deadlock(cycle)
	}
	switch len(cycles) {
	case 0:
	case 1:
		d.WriteString("Found 1 deadlock.\n\n")
	default:
		d.printf("Found %d deadlocks.\n\n", len(cycles))
	}
	// There is no one to tell if standard output is gone.
	t.Blocking(func() { _, _ = d.WriteTo(t.Stdout) })
}

func stateName(status thread.Status) string {
	switch status {
	case thread.Sleeping:
		return "TIMED_WAITING (sleeping)"
	case thread.Waiting:
		return "WAITING (on object monitor)"
	case thread.TimedWaiting:
		return "TIMED_WAITING (on object monitor)"
	case thread.Parked:
		return "WAITING (parking)"
	case thread.TimedParked:
		return "TIMED_WAITING (parking)"
	case thread.Blocked:
		return "BLOCKED (on object monitor)"
	}
	return "RUNNABLE"
}

func (d *dump) thread(info vm.ThreadInfo) {
	daemon := ""
	if info.Daemon {
		daemon = " daemon"
	}
	d.printf("\"%s\" #%d%s prio=%d\n   java.lang.Thread.State: %s\n",
		info.Name, info.ID, daemon, info.Priority, stateName(thread.Status(info.Status)))
	d.frames(info)
	d.WriteByte('\n')
}

func (d *dump) frames(info vm.ThreadInfo) {
	for depth, frame := range info.Frames[:min(len(info.Frames), d.t.MaxTraceDepth())] {
		d.printf("\tat %v\n", frame)
		if depth == 0 && info.BlockedOn != heap.Null {
			verbs := [...]string{parkBlocker: "parking to wait for ", waitingToLock: "waiting to lock", waitingOn: "waiting on"}
			d.printf("\t- %s %s\n", verbs[blockerTypeOf(info)], d.object(info.BlockedOn))
		}
		for _, held := range info.Locks {
			if held.Depth == depth {
				d.printf("\t- locked %s\n", d.object(held.Object))
			}
		}
	}
}

func (d *dump) object(object heap.Ref) string {
	return fmt.Sprintf("<0x%016x> (a %s)", uint64(object)<<heap.RefShift, d.t.ClassOf(object).JavaName())
}

func (d *dump) deadlock(cycle []vm.ThreadInfo) {
	d.WriteString("Found one Java-level deadlock:\n=============================\n")
	for i, info := range cycle {
		verb := "waiting to lock monitor"
		if blockerTypeOf(info) == parkBlocker {
			verb = "waiting for ownable synchronizer"
		}
		d.printf("\"%s\":\n  %s %s,\n  which is held by \"%s\"\n\n",
			info.Name, verb, d.object(info.BlockedOn), cycle[(i+1)%len(cycle)].Name)
	}
	d.WriteString("Java stack information for the threads listed above:\n===================================================\n")
	for _, info := range cycle {
		d.printf("\"%s\":\n", info.Name)
		d.frames(info)
	}
	d.WriteByte('\n')
}
