package threads

import (
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/internal/vm"
)

const (
	snapshotClass = "jdk/internal/vm/ThreadSnapshot"
	lockClass     = snapshotClass + "$ThreadLock"
)

var (
	newSnapshot         = &vm.MethodName{Class: snapshotClass, Name: "<init>", Descriptor: "()V"}
	snapshotName        = &vm.RefField{Class: snapshotClass, Name: "name"}
	snapshotStatus      = &vm.Field[int32]{Class: snapshotClass, Name: "threadStatus"}
	snapshotTrace       = &vm.RefField{Class: snapshotClass, Name: "stackTrace"}
	snapshotLocks       = &vm.RefField{Class: snapshotClass, Name: "locks"}
	snapshotBlocker     = &vm.RefField{Class: snapshotClass, Name: "blockerObject"}
	snapshotBlockerType = &vm.Field[int32]{Class: snapshotClass, Name: "blockerTypeOrdinal"}

	newLock    = &vm.MethodName{Class: lockClass, Name: "<init>", Descriptor: "()V"}
	lockDepth  = &vm.Field[int32]{Class: lockClass, Name: "depth"}
	lockObject = &vm.RefField{Class: lockClass, Name: "obj"}
)

// blockerType is an ordinal of ThreadSnapshot.BlockerLockType.
type blockerType int32

const (
	parkBlocker blockerType = iota
	waitingToLock
	waitingOn
)

func blockerTypeOf(info vm.ThreadInfo) blockerType {
	switch thread.Status(info.Status) {
	case thread.Blocked:
		return waitingToLock
	case thread.Waiting, thread.TimedWaiting:
		return waitingOn
	}
	return parkBlocker
}

// createSnapshot describes a thread for JDK 25's thread dumps, or returns null if it is not alive.
func createSnapshot(t *vm.Thread, object heap.Ref) (heap.Ref, error) {
	info := describe(t, object)[0]
	trace, err := stackTrace(t, info)
	if trace == heap.Null || err != nil {
		return heap.Null, err
	}
	locks, err := vm.NewArrayFrom(t, lockClass, info.Locks, func(held vm.HeldLock) (heap.Ref, error) {
		lock, err := newLock.New(t)
		if err == nil {
			lockDepth.Set(t, lock, int32(held.Depth))
			lockObject.Set(t, lock, held.Object)
		}
		return lock, err
	})
	if err != nil {
		return heap.Null, err
	}
	name, err := t.NewString(info.Name)
	if err != nil {
		return heap.Null, err
	}
	snapshot, err := newSnapshot.New(t)
	if err != nil {
		return heap.Null, err
	}
	snapshotName.Set(t, snapshot, name)
	snapshotStatus.Set(t, snapshot, info.Status)
	snapshotTrace.Set(t, snapshot, trace)
	snapshotLocks.Set(t, snapshot, locks)
	snapshotBlocker.Set(t, snapshot, info.BlockedOn)
	snapshotBlockerType.Set(t, snapshot, int32(blockerTypeOf(info)))
	return snapshot, nil
}
