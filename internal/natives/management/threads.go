package management

import (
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
	statusParked  = 0x200
	statusBlocked = 0x400
)

func threadNatives() []vm.Native {
	return []vm.Native{
		{Method: "getThreads", Func: vm.Func0(func(t *vm.Thread) (heap.Ref, error) { return threadObjects(t, snapshot(t)) })},
		{Method: "getThreadInfo1", Func: vm.Void3(getThreadInfo)},
		{Method: "dumpThreads0", Func: vm.Func4(dumpThreads)},
		{Method: "findMonitorDeadlockedThreads0", Func: findDeadlocked(statusBlocked)},
		{Method: "findDeadlockedThreads0", Func: findDeadlocked(statusBlocked | statusParked)},
		{Method: "resetPeakThreadCount0", Func: vm.Void0(func(t *vm.Thread) error { t.ResetPeakThreads(); return nil })},
	}
}

// snapshot describes all platform threads at one moment.
func snapshot(t *vm.Thread) (infos []vm.ThreadInfo) {
	t.AtSafepoint(func(threads []*vm.Thread) {
		for _, other := range threads {
			if info := t.Describe(other); info.Object != heap.Null && !info.Virtual {
				infos = append(infos, info)
			}
		}
	})
	return infos
}

func threadObjects(t *vm.Thread, infos []vm.ThreadInfo) (heap.Ref, error) {
	return vm.NewArrayFrom(t, "java/lang/Thread", infos, func(info vm.ThreadInfo) (heap.Ref, error) { return info.Object, nil })
}

func getThreadInfo(t *vm.Thread, ids heap.Ref, maxDepth int32, result heap.Ref) error {
	infos, err := dumpThreads(t, ids, false, false, maxDepth)
	for i := 0; err == nil && i < int(t.Length(result)); i++ {
		t.StoreElement(result, i, t.Element(infos, i))
	}
	return err
}

// dumpThreads returns a ThreadInfo, or null, for each id; with no ids, one for each thread. A negative depth is no limit.
func dumpThreads(t *vm.Thread, ids heap.Ref, monitors, synchronizers bool, maxDepth int32) (heap.Ref, error) {
	all := snapshot(t)
	chosen := all
	if ids != heap.Null {
		byID := make(map[int64]vm.ThreadInfo, len(all))
		for _, info := range all {
			byID[info.ID] = info
		}
		chosen = nil
		for _, id := range heap.Elements[int64](t.Memory, ids) {
			chosen = append(chosen, byID[id])
		}
	}
	var owned map[heap.Ref][]heap.Ref
	if synchronizers {
		owned = contendedSynchronizers(all)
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
		return newThreadInfo(t, info, owned[info.Object])
	})
}

// contendedSynchronizers returns the locks of java.util.concurrent that some thread waits for, by owner.
// Finding those that nobody waits for would take a walk of the whole heap.
func contendedSynchronizers(all []vm.ThreadInfo) map[heap.Ref][]heap.Ref {
	owned := map[heap.Ref][]heap.Ref{}
	for _, waiter := range all {
		if waiter.Status&statusParked != 0 && !slices.Contains(owned[waiter.Owner], waiter.BlockedOn) {
			owned[waiter.Owner] = append(owned[waiter.Owner], waiter.BlockedOn)
		}
	}
	return owned
}

func newThreadInfo(t *vm.Thread, info vm.ThreadInfo, synchronizers []heap.Ref) (heap.Ref, error) {
	var monitors []heap.Ref
	var depths []int32
	for _, lock := range info.Locks {
		if lock.Depth < len(info.Frames) {
			monitors, depths = append(monitors, lock.Object), append(depths, int32(lock.Depth))
		}
	}
	const untimed = -1
	args := []vm.Value{
		vm.Object(info.Object), vm.Int(info.Status), vm.Object(info.BlockedOn), vm.Object(info.Owner),
		vm.Long(info.BlockedCount), vm.Long(untimed), vm.Long(info.WaitedCount), vm.Long(untimed),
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
		if cycles := vm.Deadlocks(snapshot(t), func(info vm.ThreadInfo) bool { return info.Status&waiting != 0 }); cycles != nil {
			return threadObjects(t, slices.Concat(cycles...))
		}
		return heap.Null, nil
	})
}
