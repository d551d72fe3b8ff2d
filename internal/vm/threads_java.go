package vm

import (
	"fmt"
	"sync/atomic"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
)

const (
	threadClass = "java/lang/Thread"
	groupClass  = "java/lang/ThreadGroup"

	normalPriority = 5
)

var (
	// threadEETop holds the ID of the thread that runs a java.lang.Thread, and 0 unless that is alive.
	threadEETop       = &Field[int64]{threadClass, "eetop"}
	threadInterrupted = &Field[bool]{threadClass, "interrupted"}
	threadStillborn   = &Field[bool]{threadClass, "stillborn"}
	threadHolder      = &RefField{threadClass, "holder"}
	groupParent       = &RefField{groupClass, "parent"}

	newSystemGroup   = &MethodName{groupClass, "<init>", "()V"}
	newGroup         = &MethodName{groupClass, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"}
	groupAdd         = &MethodName{groupClass, "add", "(Ljava/lang/Thread;)V"}
	threadInit       = &MethodName{threadClass, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"}
	nextThreadID     = &MethodName{threadClass + "$ThreadIdentifiers", "next", "()J"}
	threadRun        = &MethodName{threadClass, "run", "()V"}
	threadExit       = &MethodName{threadClass, "exit", "()V"}
	dispatchUncaught = &MethodName{threadClass, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V"}
)

// threadFields are the fields that JDK 17 has in Thread, and later ones in its holder.
type threadFields struct {
	status, priority Field[int32]
	daemon           Field[bool]
	stackSize        Field[int64]
}

func threadFieldsIn(class string) threadFields {
	return threadFields{
		Field[int32]{class, "threadStatus"}, Field[int32]{class, "priority"},
		Field[bool]{class, "daemon"}, Field[int64]{class, "stackSize"},
	}
}

var fieldsInThread, fieldsInHolder = threadFieldsIn(threadClass), threadFieldsIn(threadClass + "$FieldHolder")

// fieldsOf returns the names of a java.lang.Thread's fields, and the object that has them.
func (t *Thread) fieldsOf(object heap.Ref) (*threadFields, heap.Ref) {
	if threadHolder.Exists(t) {
		return &fieldsInHolder, threadHolder.Get(t, object)
	}
	return &fieldsInThread, object
}

// AdoptMain makes the system and main thread groups, and the java.lang.Thread of the first thread.
func (t *Thread) AdoptMain() error {
	system, err := newSystemGroup.New(t)
	if err != nil {
		return err
	}
	name, err := t.NewString("main")
	if err != nil {
		return err
	}
	if t.mainGroup, err = newGroup.New(t, Object(system), Object(name)); err != nil {
		return err
	}
	t.Pin(t.mainGroup)
	return t.construct(t.mainGroup, "main", false)
}

// Adopt makes a java.lang.Thread, in the main group, for a thread from Attach.
func (t *Thread) Adopt(name string, daemon bool) error { return t.adopt(t.mainGroup, name, daemon) }

func (t *Thread) adopt(group heap.Ref, name string, daemon bool) error {
	defer t.CloseScope(t.OpenScope())
	err := t.construct(group, name, daemon)
	// The groups of JDK 17 list their threads. The library adds the first one itself.
	if err == nil && !threadHolder.Exists(t) {
		_, err = groupAdd.Call(t, Object(group), Object(t.Carrier))
	}
	return err
}

// construct makes the java.lang.Thread of a thread that is already running.
func (t *Thread) construct(group heap.Ref, name string, daemon bool) error {
	constructor, err := threadInit.Resolve(t)
	if err != nil {
		return err
	}
	text, err := t.NewString(name)
	if err != nil {
		return err
	}
	object, err := t.NewObject(constructor.Class)
	if err != nil {
		return err
	}
	// The constructor takes the current thread for its parent.
	t.Carrier, t.Current = object, object
	if fields, holder := t.fieldsOf(object); holder != heap.Null {
		fields.priority.Set(t, holder, normalPriority)
	}
	if _, err = t.Call(constructor, Object(object), Object(group), Object(text)); err == nil {
		err = t.makeIDUnique(object)
	}
	if err != nil {
		t.Carrier, t.Current = heap.Null, heap.Null
		return err
	}
	fields, holder := t.fieldsOf(object)
	fields.daemon.Set(t, holder, daemon)
	t.bindThread(t, object)
	return nil
}

// makeIDUnique is for JDK 21 and later, which give the first thread's ID to any that attaches early in their start-up.
func (t *Thread) makeIDUnique(object heap.Ref) error {
	switch id := threadTID.Get(t, object); t.mainID {
	case 0:
		t.mainID = id
	case id:
		next, err := nextThreadID.Call(t)
		if err != nil {
			return err
		}
		threadTID.Set(t, object, next.Long())
	}
	return nil
}

func (t *Thread) isVirtual(object heap.Ref) bool {
	return t.ClassOf(object).Name == "java/lang/ThreadBuilders$BoundVirtualThread"
}

// bindThread makes a java.lang.Thread alive, as that of runner, which is the caller or has not run yet.
func (t *Thread) bindThread(runner *Thread, object heap.Ref) {
	fields, holder := t.fieldsOf(object)
	role := userThread
	if t.isVirtual(object) {
		role = virtualThread
	} else if fields.daemon.Get(t, holder) {
		role = daemonThread
	}
	runner.Bind((*thread.Status)(fields.status.At(t, holder)), threadInterrupted.At(t, object))
	runner.Carrier, runner.Current = object, object
	runner.SetStatus(thread.Runnable)
	runner.setRole(role)
	atomic.StoreInt64(threadEETop.At(t, object), int64(runner.ID()))
}

// StartThread runs a java.lang.Thread on a new goroutine.
func (t *Thread) StartThread(object heap.Ref) error {
	fields, holder := t.fieldsOf(object)
	if fields.status.Get(t, holder) != int32(thread.New) {
		return meta.Throw("java/lang/IllegalThreadStateException", "")
	}
	if !t.hasRoomForThread(t.isVirtual(object)) {
		return errNoThread
	}
	child, err := t.newThread(fields.stackSize.Get(t, holder))
	if err != nil {
		return err
	}
	t.bindThread(child, object)
	child.run(func(t *Thread) error {
		if threadStillborn.Exists(t) && threadStillborn.Get(t, object) {
			return nil
		}
		_, err := threadRun.Call(t, Object(object))
		return err
	})
	return nil
}

// ThreadOf returns the thread that runs a java.lang.Thread, or nil. Unless the world is stopped, it may end at any time.
func (t *Thread) ThreadOf(object heap.Ref) *Thread {
	eetop := threadEETop.At(t, object)
	id := atomic.LoadInt64(eetop)
	// An ID is given to another thread only after eetop has been cleared.
	if runner := t.byID.Get(uint32(id)); runner != nil && atomic.LoadInt64(eetop) == id {
		return runner
	}
	return nil
}

// Uncaught hands an exception to the thread's handler for uncaught ones.
func (t *Thread) Uncaught(err error) {
	exception, fatal := t.Throwable(err)
	if fatal != nil || t.Carrier == heap.Null {
		return
	}
	_, err = dispatchUncaught.Call(t, Object(t.Carrier), Object(exception))
	if thrown, ok := err.(*Exception); ok {
		_, _ = fmt.Fprintf(t.Stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
			thrown.Class.JavaName(), t.Text(threadName.Get(t, t.Carrier)))
	}
}

// End ends the thread's java.lang.Thread. The thread may Adopt another.
func (t *Thread) End() {
	object := t.Carrier
	if object == heap.Null {
		return
	}
	defer t.CloseScope(t.OpenScope())
	if t.Exited() == nil {
		_, _ = threadExit.Call(t, Object(object)) // what it throws is ignored, as in HotSpot
	}
	t.setRole(noRole)

	t.Lock(object)
	t.SetStatus(thread.Terminated)
	atomic.StoreInt64(threadEETop.At(t, object), 0)
	t.Notify(object, true)
	t.Unlock(object, 0)

	t.Bind(nil, nil)
	t.Carrier, t.Current, t.ScopedValueCache = heap.Null, heap.Null, heap.Null
}

// ForgetScopedValues makes the library search the stack for the thread's scoped values, as it must after
// an error that can strike in the very code that would restore them.
func (t *Thread) ForgetScopedValues() {
	if t.Current != heap.Null && scopedValueBindings.Exists(t) {
		scopedValueBindings.Set(t, t.Current, heap.Null)
		t.ScopedValueCache = heap.Null
	}
}

var scopedValueBindings = &RefField{threadClass, "scopedValueBindings"}

// SetPriority sets the priority of a java.lang.Thread, which has no effect on scheduling.
func (t *Thread) SetPriority(object heap.Ref, priority int32) {
	fields, holder := t.fieldsOf(object)
	fields.priority.Set(t, holder, priority)
}
