// Package thread holds Java threads, with their monitors, safepoints and handles.
// It imports gc, zerostack and what lies below them, and runs no Java code.
package thread

import (
	"iter"
	"sync/atomic"
	"time"

	"jvm.example/jvm/internal/gc"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// Thread is a thread that runs Java code. Only its own goroutine may call its methods, unless they say otherwise.
type Thread struct {
	*Block
	// ScopedValueCache is a root that the library keeps for each thread.
	ScopedValueCache heap.Ref

	world   *World
	handles []heap.Ref
	locks   []heap.Ref // the storage of the lock stack
	buffer  gc.Buffer
	stack   []byte
	index   int // in World.threads

	blocking       atomic.Bool
	computing      atomic.Bool // blocking, but at work
	holdsSafepoint bool
	hasRun         bool // since the last collection

	// Every wait of the thread is a loop that checks its condition and sleeps on wake.
	wake     chan struct{}
	timer    *time.Timer
	permit   atomic.Bool // of park
	aborting atomic.Bool

	// These two point into the java.lang.Thread, if there is one.
	status      *Status
	interrupted *bool

	meter      meter
	handover   handover
	contention Contention
	queued     links
}

// Keep makes an object a root until the enclosing scope ends, and returns it.
func (t *Thread) Keep(object heap.Ref) heap.Ref {
	t.handles = append(t.handles, object)
	return object
}

// Scope marks a point in a thread's list of handles.
type Scope int

// OpenScope starts a scope for handles. Each message and each native method has one of its own already.
func (t *Thread) OpenScope() Scope { return Scope(len(t.handles)) }

// CloseScope drops the handles made since the scope was opened.
func (t *Thread) CloseScope(s Scope) { t.handles = t.handles[:s] }

// Allocate returns a zeroed object of the given size with its class set, kept as a handle, or null if the heap is full.
// For an array it sets the length too.
func (t *Thread) Allocate(class *meta.Class, size uintptr, length int32) heap.Ref {
	object := t.take(size)
	if object == heap.Null {
		// The class may be one that nothing else keeps from being unloaded.
		t.Keep(class.Mirror)
		if object = t.collectAndAllocate(size); object == heap.Null {
			return heap.Null
		}
	}
	*heap.Field[heap.Addr](t.world.memory, object, heap.ClassOffset) = class.Addr
	if class.IsArray() {
		*heap.Field[int32](t.world.memory, object, heap.LengthOffset) = length
	}
	return t.Keep(object)
}

func (t *Thread) collectAndAllocate(size uintptr) (object heap.Ref) {
	w := t.world
	for {
		epoch := w.Heap.Epoch()
		if object = t.take(size); object != heap.Null {
			return object
		}
		// Of the threads that run out together, only the first collects.
		if t.stopWorldIf(func() bool { return w.Heap.Epoch() == epoch }, func() {
			w.prepareCollection()
			if w.Heap.MakeRoom(size) {
				object = t.take(size)
			}
		}) {
			return object
		}
	}
}

// Collect runs a full collection.
func (t *Thread) Collect() {
	t.StopWorld(func() {
		t.world.prepareCollection()
		t.world.Heap.Collect()
	})
}

// LiveObjects runs a full collection, and returns the objects that are left. The thread has stopped the world.
func (t *Thread) LiveObjects() iter.Seq[heap.Ref] {
	t.world.prepareCollection()
	t.world.Heap.Collect()
	return t.world.Heap.Objects
}

func (t *Thread) visitRoots(space *meta.Space, visit func(heap.Ref)) {
	t.VisitRoots(space, visit)
	for _, roots := range [][]heap.Ref{t.handles, t.Locked(), {t.Carrier, t.Current, t.ScopedValueCache}} {
		for _, object := range roots {
			visit(object)
		}
	}
}
