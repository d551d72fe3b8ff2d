package threads

import (
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

func heapNatives(class string) []vm.Native {
	switch class {
	case "java/lang/Runtime":
		return []vm.Native{
			{Method: "gc", Func: vm.Void1(collect)},
			{Method: "maxMemory", Func: vm.Func1(maxMemory)},
			{Method: "totalMemory", Func: vm.Func1(totalMemory)},
			{Method: "freeMemory", Func: vm.Func1(freeMemory)},
		}
	case "java/lang/ref/Reference":
		return append(referentNatives(),
			vm.Native{Method: "getAndClearReferencePendingList", Func: vm.Func0(takePending)},
			vm.Native{Method: "hasReferencePendingList", Func: vm.Func0(hasPending)},
			vm.Native{Method: "waitForReferencePendingList", Func: vm.Void0(awaitPending)})
	case "java/lang/ref/PhantomReference":
		return referentNatives()
	case "java/lang/ref/Finalizer":
		return []vm.Native{
			{Method: "isFinalizationEnabled", Func: vm.Func0(func(t *vm.Thread) (bool, error) { return !t.NoFinalization, nil })},
			{Method: "reportComplete", Func: vm.Nothing()}, // it feeds only the flight recorder
		}
	case "sun/rmi/transport/GC":
		return []vm.Native{{Method: "maxObjectInspectionAge", Func: vm.Func0(millisSinceFull)}}
	}
	return nil
}

func collect(t *vm.Thread, _ heap.Ref) error {
	if !t.NoExplicitGC {
		t.Collect()
	}
	return nil
}

func maxMemory(t *vm.Thread, _ heap.Ref) (int64, error) { return t.HeapStats().Max, nil }

func totalMemory(t *vm.Thread, _ heap.Ref) (int64, error) { return t.HeapStats().Committed, nil }

func freeMemory(t *vm.Thread, _ heap.Ref) (int64, error) {
	stats := t.HeapStats()
	return stats.Committed - stats.Used, nil
}

func millisSinceFull(t *vm.Thread) (int64, error) {
	return t.Collector().SinceFull().Milliseconds(), nil
}

var referent = &vm.RefField{Class: "java/lang/ref/Reference", Name: "referent"}

func referentNatives() []vm.Native {
	return []vm.Native{
		{Method: "refersTo0", Func: vm.Func2(refersTo)},
		{Method: "clear0", Func: vm.Void1(clearReferent)},
	}
}

func refersTo(t *vm.Thread, reference, object heap.Ref) (bool, error) {
	return referent.Get(t, reference) == object, nil
}

func clearReferent(t *vm.Thread, reference heap.Ref) error {
	referent.Set(t, reference, heap.Null)
	return nil
}

func takePending(t *vm.Thread) (heap.Ref, error) { return t.Collector().TakePending(), nil }

func hasPending(t *vm.Thread) (bool, error) { return t.Collector().HasPending(), nil }

func awaitPending(t *vm.Thread) error {
	t.Blocking(func() {
		for !t.Collector().HasPending() && t.Exited() == nil {
			select {
			case <-t.Collector().PendingAdded():
			case <-t.Halted():
			}
		}
	})
	return t.Requested()
}
