package thread

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"jvm.example/jvm/internal/heap"
)

func lockWord(m heap.Memory, object heap.Ref) *atomic.Uint32 {
	return heap.Field[atomic.Uint32](m, object, heap.LockOffset)
}

// Lock enters an object's monitor, and pushes the object on the lock stack.
// A thread that is aborting may get only the latter, and must then unwind.
func (t *Thread) Lock(object heap.Ref) {
	word := lockWord(t.world.memory, object)
	if !t.tryThinLock(word) {
		spinUntil(func() bool { w := word.Load(); return w == 0 || w&LockInflated != 0 })
		if !t.tryThinLock(word) {
			t.world.inflate(object).enter(t)
		}
	}
	if t.LockDepth == t.LockCapacity {
		t.growLockStack()
	}
	t.locks[t.LockDepth] = object
	t.LockDepth++
}

func (t *Thread) tryThinLock(word *atomic.Uint32) bool {
	old := word.Load()
	if old == 0 {
		return word.CompareAndSwap(0, t.Owner+LockCountStep)
	}
	return old&LockOwnerMask == t.Owner && old+LockCountStep > old && word.CompareAndSwap(old, old+LockCountStep)
}

// Unlock exits an object's monitor and removes its topmost entry from the lock stack. It reports false,
// and does nothing, if there is no such entry at depth base or above.
func (t *Thread) Unlock(object heap.Ref, base uint32) bool {
	i := int(t.LockDepth) - 1
	for i >= int(base) && t.locks[i] != object {
		i--
	}
	if i < int(base) {
		return false
	}
	copy(t.locks[i:], t.locks[i+1:t.LockDepth])
	t.LockDepth--

	for word := lockWord(t.world.memory, object); ; {
		old := word.Load()
		if old&LockInflated != 0 {
			t.world.monitors.of(old).exit(t)
			return true
		}
		next := old - LockCountStep
		if next == t.Owner {
			next = 0
		}
		if old&LockOwnerMask != t.Owner || word.CompareAndSwap(old, next) {
			return true
		}
	}
}

// LockOwner returns the ID of the thread that holds an object's monitor, or 0.
func (w *World) LockOwner(object heap.Ref) uint32 {
	word := lockWord(w.memory, object).Load()
	if word&LockInflated != 0 {
		return w.monitors.of(word).owner.Load() >> 1
	}
	return word & LockOwnerMask >> 1
}

// HoldsLock reports whether the thread holds an object's monitor.
func (t *Thread) HoldsLock(object heap.Ref) bool { return t.world.LockOwner(object) == t.ID() }

// Wait gives up a monitor that the thread holds until it is notified or interrupted, or the timeout has passed.
// It reports whether it was notified.
func (t *Thread) Wait(object heap.Ref, timeout time.Duration) bool {
	return t.world.inflate(object).wait(t, timeout)
}

// Notify wakes one or all of the threads that wait on a monitor that this thread holds.
func (t *Thread) Notify(object heap.Ref, all bool) {
	// Waiting inflates, so nothing waits on a thin lock.
	if word := lockWord(t.world.memory, object).Load(); word&LockInflated != 0 {
		t.world.monitors.of(word).notify(all)
	}
}

// monitorTable holds the monitors of inflated locks.
type monitorTable struct {
	Table[monitor]
	mu         sync.Mutex // guards the rest; never held across anything that blocks
	used, idle []*monitor
}

func (mt *monitorTable) of(word uint32) *monitor { return mt.Get(word >> 1) }

// inflate returns an object's monitor. If it has none, the new one takes over the state of its thin lock.
// The monitor stays the object's until the next safepoint, and beyond while it has an owner or users.
func (w *World) inflate(object heap.Ref) *monitor {
	word, mt := lockWord(w.memory, object), &w.monitors
	if old := word.Load(); old&LockInflated != 0 {
		return mt.of(old)
	}
	mt.mu.Lock()
	defer mt.mu.Unlock()
	if len(mt.idle) == 0 {
		m := &monitor{index: uint32(len(mt.used))}
		mt.Set(m.index, m)
		mt.idle = append(mt.idle, m)
	}
	m := mt.idle[len(mt.idle)-1]
	for {
		old := word.Load()
		if old&LockInflated != 0 {
			return mt.of(old)
		}
		m.object, m.reentries = object, max(old/LockCountStep, 1)-1
		m.owner.Store(old & LockOwnerMask)
		if word.CompareAndSwap(old, m.index<<1|LockInflated) {
			mt.used, mt.idle = append(mt.used, m), mt.idle[:len(mt.idle)-1]
			return m
		}
	}
}

// deflateIdle frees the monitors that no thread needs. It runs before each collection, so the object
// of a monitor that stays is a root of some thread.
func (mt *monitorTable) deflateIdle(memory heap.Memory) {
	mt.used = slices.DeleteFunc(mt.used, func(m *monitor) bool {
		if m.owner.Load() != 0 || m.users.Load() != 0 {
			return false
		}
		lockWord(memory, m.object).Store(0)
		mt.idle = append(mt.idle, m)
		return true
	})
}
