package java

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"weak"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// Object is a reference to a Java object, and nil is null. It keeps the object alive until
// it is released, or else until some time after Go's collector has found it unreachable.
type Object struct {
	members *members
	ref     atomic.Uint32 // null once released
}

// Release lets go of the object, after which o cannot be used. Releasing again, or releasing nil, does nothing.
func (o *Object) Release() {
	if o != nil && o.ref.Swap(0) != 0 {
		o.members.vm.handles.remove(o)
	}
}

// ClassName returns the name of the object's class, such as "java.util.ArrayList", or "null".
func (o *Object) ClassName() string {
	if o == nil {
		return "null"
	}
	return o.members.name
}

// Convert returns a Go value as a Java object. That is how to pass an array that Java is to
// fill, and how to call the methods of a string.
func (v *VM) Convert(ctx context.Context, value any) (object *Object, err error) {
	err = v.run(ctx, func(t *vm.Thread) error {
		class, err := t.BootClass(objectClass)
		if err != nil {
			return err
		}
		converted, err := v.codec(t).encode(reflect.ValueOf(value), class)
		if err == nil {
			object = v.hold(t, converted.Ref())
		}
		return err
	})
	return object, err
}

// As returns an object as a Go value, converted as a result of type T would be.
func As[T any](ctx context.Context, object *Object) (value T, err error) {
	into := reflect.ValueOf(&value).Elem()
	if object == nil {
		return value, decodeNull(into)
	}
	v := object.members.vm
	err = v.run(ctx, func(t *vm.Thread) error {
		ref, err := object.keep(t)
		if err != nil {
			return err
		}
		return v.codec(t).decodeObject(ref, into)
	})
	return value, err
}

var errOtherVM = errors.New("the object or class belongs to another VM")

// keep returns the object as a handle of a thread that is running, so that no collection can come in between.
func (o *Object) keep(t *vm.Thread) (heap.Ref, error) {
	if o == nil {
		return heap.Null, nil
	}
	if o.members.vm.machine != t.VM {
		return heap.Null, errOtherVM
	}
	ref := heap.Ref(o.ref.Load())
	if ref == heap.Null {
		return heap.Null, ErrReleased
	}
	return t.Keep(ref), nil
}

func (o *Object) class() *meta.Class {
	if o == nil {
		return nil
	}
	return o.members.class
}

// hold returns an Object for a root of the thread.
func (v *VM) hold(t *vm.Thread, ref heap.Ref) *Object {
	if ref == heap.Null {
		return nil
	}
	o := &Object{members: v.membersOf(t.ClassOf(ref))}
	o.ref.Store(uint32(ref))
	v.handles.add(o, ref)
	return o
}

// handles pins the objects that Go holds. It sees the Objects through weak pointers, so that
// one that is dropped and not released is no leak.
type handles struct {
	machine *vm.VM

	mu       sync.Mutex // guards the rest; never held across anything that blocks
	pinned   map[weak.Pointer[Object]]heap.Ref
	sweepAt  int  // a size of pinned
	anySwept bool // since the last reclaim
}

func (h *handles) add(o *Object, ref heap.Ref) {
	h.machine.Pin(ref)
	key := weak.Make(o)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.pinned == nil {
		h.pinned = map[weak.Pointer[Object]]heap.Ref{}
	}
	if h.pinned[key] = ref; len(h.pinned) > h.sweepAt {
		h.sweepLocked()
	}
}

func (h *handles) remove(o *Object) {
	key := weak.Make(o)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.machine.Unpin(h.pinned[key])
	delete(h.pinned, key)
	runtime.KeepAlive(o) // or a sweep could unpin it too
}

func (h *handles) sweep() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.sweepLocked()
}

func (h *handles) sweepLocked() {
	const fewest = 1024
	maps.DeleteFunc(h.pinned, func(o weak.Pointer[Object], ref heap.Ref) bool {
		if o.Value() != nil {
			return false
		}
		h.machine.Unpin(ref)
		h.anySwept = true
		return true
	})
	h.sweepAt = max(2*len(h.pinned), fewest)
}

// reclaim is the last resort of a Java heap that is full. An Object is so small that Go's collector
// may have no reason to run, however much the dropped ones are keeping alive.
func (h *handles) reclaim() bool {
	h.mu.Lock()
	holding := len(h.pinned) > 0
	h.mu.Unlock()
	if holding {
		runtime.GC()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.sweepLocked()
	swept := h.anySwept
	h.anySwept = false
	return swept
}

// attachment is what Go knows about an object that it has given to Java.
type attachment struct {
	functions []*function // of an implementation of an interface: one for each method
	err       error       // of an exception: its cause in Go

	// Of an exception that Go has passed on: its stack, and the StackTraceElement[] that it had then.
	stack []Frame
	trace heap.Ref
}

// attachments holds each attachment for as long as its object lives. Objects never move.
type attachments struct {
	mu       sync.RWMutex // never held across anything that blocks
	byObject map[heap.Ref]attachment
}

func (a *attachments) set(object heap.Ref, value attachment) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.byObject == nil {
		a.byObject = map[heap.Ref]attachment{}
	}
	a.byObject[object] = value
}

func (a *attachments) get(object heap.Ref) attachment {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return a.byObject[object]
}

func (a *attachments) sweep(isLive func(heap.Ref) bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.byObject, func(object heap.Ref, _ attachment) bool { return !isLive(object) })
}
