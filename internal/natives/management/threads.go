package management

import (
	"maps"
	"slices"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/lang"
	"jvm.example/jvm/internal/natives/reflect"
	"jvm.example/jvm/internal/vm"
)

const infoClass = "java/lang/management/ThreadInfo"

var newInfo = &vm.MethodName{Class: infoClass, Name: "<init>", Descriptor: "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ" +
	"[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V"}

// The bits of a thread's status, as JVMTI defines them.
const (
	statusParked    = 0x200
	statusBlocked   = 0x400
	statusSuspended = 0x100000
)

func (l *Library) threadNatives() []vm.Native {
	return []vm.Native{
		{Method: "getThreads", Func: vm.Func0(func(t *vm.Thread) (heap.Ref, error) {
			return vm.NewArrayFrom(t, "java/lang/Thread", t.PlatformThreads(), func(object heap.Ref) (heap.Ref, error) { return object, nil })
		})},
		{Method: "getThreadInfo1", Func: vm.Void3(l.getThreadInfo)},
		{Method: "dumpThreads0", Func: vm.Func4(l.dumpThreads)},
		{Method: "findMonitorDeadlockedThreads0", Func: findDeadlocked(statusBlocked)},
		{Method: "findDeadlockedThreads0", Func: findDeadlocked(statusBlocked | statusParked)},
		{Method: "resetPeakThreadCount0", Func: vm.Void0(func(t *vm.Thread) error { t.ResetPeakThreads(); return nil })},
		{Method: "resetContentionTimes0", Func: vm.Void1(resetContentionTimes)},
		{Method: "setThreadContentionMonitoringEnabled0", Func: vm.Void1(func(_ *vm.Thread, on bool) error {
			l.contentionOn.Store(on)
			return nil
		})},
	}
}

// describe returns what the platform threads with the given ids are doing, with the zero value for
// one that is not alive. With no ids, it describes all, oldest first. The world is stopped.
func describe(t *vm.Thread, threads []*vm.Thread, ids heap.Ref) []vm.ThreadInfo {
	byID := make(map[int64]*vm.Thread, len(threads))
	for _, other := range threads {
		byID[t.JavaID(other)] = other
	}
	delete(byID, 0)
	var chosen []int64
	if ids != heap.Null {
		chosen = heap.Elements[int64](t.Memory, ids)
	} else {
		chosen = slices.Sorted(maps.Keys(byID))
	}
	infos := make([]vm.ThreadInfo, len(chosen))
	for i, id := range chosen {
		if other := byID[id]; other != nil {
			infos[i] = t.Describe(other)
		}
	}
	return infos
}

// resetContentionTimes resets those of one thread, or with an id of 0, of all.
func resetContentionTimes(t *vm.Thread, id int64) error {
	t.AtSafepoint(func(threads []*vm.Thread) {
		for _, other := range threads {
			if id == 0 || id == t.JavaID(other) {
				other.ResetContentionTimes()
			}
		}
	})
	return nil
}

func threadObjects(t *vm.Thread, infos []vm.ThreadInfo) (heap.Ref, error) {
	return vm.NewArrayFrom(t, "java/lang/Thread", infos, func(info vm.ThreadInfo) (heap.Ref, error) { return info.Object, nil })
}

func (l *Library) getThreadInfo(t *vm.Thread, ids heap.Ref, maxDepth int32, result heap.Ref) error {
	infos, err := l.dumpThreads(t, ids, false, false, maxDepth)
	for i := 0; err == nil && i < int(t.Length(result)); i++ {
		t.StoreElement(result, i, t.Element(infos, i))
	}
	return err
}

// dumpThreads returns a ThreadInfo, or null, for each id; with no ids, one for each thread. A negative depth is no limit.
func (l *Library) dumpThreads(t *vm.Thread, ids heap.Ref, monitors, synchronizers bool, maxDepth int32) (heap.Ref, error) {
	var chosen []vm.ThreadInfo
	var owned map[heap.Ref][]heap.Ref
	if choose := func(threads []*vm.Thread) { chosen = describe(t, threads, ids) }; synchronizers {
		owned = t.OwnedSynchronizers(choose)
	} else {
		t.AtSafepoint(choose)
	}
	return vm.NewArrayFrom(t, infoClass, chosen, func(info vm.ThreadInfo) (heap.Ref, error) {
		if info.Object == heap.Null {
			return heap.Null, nil
		}
		if maxDepth >= 0 {
			info.Frames = info.Frames[:min(len(info.Frames), int(maxDepth))]
		}
		if !monitors {
			info.Locks = nil
		}
		return l.newThreadInfo(t, info, owned[info.Object])
	})
}

func (l *Library) newThreadInfo(t *vm.Thread, info vm.ThreadInfo, synchronizers []heap.Ref) (heap.Ref, error) {
	var monitors []heap.Ref
	var depths []int32
	for _, lock := range info.Locks {
		if lock.Depth < len(info.Frames) {
			monitors, depths = append(monitors, lock.Object), append(depths, int32(lock.Depth))
		}
	}
	if info.Suspended {
		info.Status |= statusSuspended
	}
	blockedTime, waitedTime := int64(unknown), int64(unknown)
	if l.contentionOn.Load() {
		blockedTime, waitedTime = info.Contention.BlockedTime.Milliseconds(), info.Contention.WaitedTime.Milliseconds()
	}
	args := []vm.Value{
		vm.Object(info.Object), vm.Int(info.Status), vm.Object(info.BlockedOn), vm.Object(info.Owner),
		vm.Long(info.Contention.Blocked), vm.Long(blockedTime), vm.Long(info.Contention.Waited), vm.Long(waitedTime),
	}
	for _, build := range []func() (heap.Ref, error){
		func() (heap.Ref, error) { return lang.StackTrace(t, info.Frames) },
		func() (heap.Ref, error) { return reflect.NewObjects(t, monitors...) },
		func() (heap.Ref, error) { return vm.NewPrimitives(t, bytecode.TInt, depths) },
		func() (heap.Ref, error) { return reflect.NewObjects(t, synchronizers...) },
	} {
		array, err := build()
		if err != nil {
			return heap.Null, err
		}
		args = append(args, vm.Object(array))
	}
	return newInfo.New(t, args...)
}

// findDeadlocked counts a thread as stuck if its status has one of the given bits.
func findDeadlocked(waiting int32) vm.Func {
	return vm.Func0(func(t *vm.Thread) (heap.Ref, error) {
		var all []vm.ThreadInfo
		t.AtSafepoint(func(threads []*vm.Thread) { all = describe(t, threads, heap.Null) })
		if cycles := vm.Deadlocks(all, func(info vm.ThreadInfo) bool { return info.Status&waiting != 0 }); cycles != nil {
			return threadObjects(t, slices.Concat(cycles...))
		}
		return heap.Null, nil
	})
}
