// Package thread holds Java threads, with their monitors, safepoints and handles.
package thread

import (
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// Thread is a thread that runs Java code. Only its own goroutine may call its methods, unless they say otherwise.
type Thread struct {
	*Block
	handles []heap.Ref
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

// Poll stops here while another thread holds a safepoint.
func (t *Thread) Poll() { panic("not written") }

// Blocking runs f, which may block, in a state in which the collector can run. It must not allocate Java objects
// or touch references; it may read and write the elements of primitive arrays that are roots.
func (t *Thread) Blocking(f func()) { panic("not written") }

// Allocate returns a zeroed object of the given size with its class set, kept as a handle, or null if the heap is full.
// For an array it sets the length too.
func (t *Thread) Allocate(class *meta.Class, size uintptr, length int32) heap.Ref {
	panic("not written")
}

// Lock enters an object's monitor, and pushes the object on the lock stack.
func (t *Thread) Lock(object heap.Ref) { panic("not written") }

// Unlock exits an object's monitor and removes its topmost entry from the lock stack. It reports false,
// and does nothing, if there is no such entry at depth base or above.
func (t *Thread) Unlock(object heap.Ref, base uint32) bool { panic("not written") }

// Locked returns the lock stack, in place.
func (t *Thread) Locked() []heap.Ref { panic("not written") }

// BeginBlocking starts the state that Blocking describes.
func (t *Thread) BeginBlocking() { panic("not written") }

// EndBlocking ends it, after any safepoint that is in progress. It may be called on another goroutine than
// BeginBlocking was, which then owns the thread.
func (t *Thread) EndBlocking() { panic("not written") }
