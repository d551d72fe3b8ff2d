package vm

import (
	"sync"

	"jvm.example/jvm/classload"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

const initializerError = "java/lang/ExceptionInInitializerError"

var (
	wrapInitializerFailure = &MethodName{initializerError, "<init>", "(Ljava/lang/Throwable;)V"}

	getStackTrace = &MethodName{"java/lang/Throwable", "getStackTrace", "()[Ljava/lang/StackTraceElement;"}
	currentThread = &MethodName{"java/lang/Thread", "currentThread", "()Ljava/lang/Thread;"}
	nameOfThread  = &RefField{"java/lang/Thread", "name"}
)

// initializations holds the classes that are Initializing. Its mutex stands for the lock of each (JVMS §5.5).
type initializations struct {
	mu      sync.Mutex
	running map[*meta.Class]initialization
}

type initialization struct {
	thread  *Thread
	waiters []*Thread
}

// Initialize initialises a class (JVMS §5.5). It returns at once if this thread is doing so already.
func (t *Thread) Initialize(c *meta.Class) error {
	if c.State() == meta.Initialized {
		return nil
	}
	if err := t.Link(c); err != nil {
		return err
	}
	if mine, err := t.beginInitializing(c); !mine {
		return err
	}
	err := t.setConstantValues(c)
	if err == nil && !c.IsInterface() {
		err = t.initializeSupertypes(c)
	}
	var thrown error
	if m := c.DeclaredMethod("<clinit>", "()V"); err == nil && m != nil && m.Flags.IsStatic() {
		_, thrown = t.Call(m)
		err = thrown
	}
	if err == nil {
		t.endInitializing(c, meta.Initialized)
		return nil
	}
	t.recordInitError(c, err)
	t.endInitializing(c, meta.Failed)
	if e, ok := thrown.(*Exception); ok && !t.IsA(thrown, "java/lang/Error") {
		return t.ThrowNew(wrapInitializerFailure, Object(e.Object))
	}
	return err
}

// beginInitializing takes steps 1 to 6, and reports whether it falls to this thread to take the rest.
func (t *Thread) beginInitializing(c *meta.Class) (bool, error) {
	all := &t.initializations
	for {
		all.mu.Lock()
		state, current := c.State(), all.running[c]
		if state == meta.Linked {
			c.SetState(meta.Initializing)
			all.running[c] = initialization{thread: t}
		} else if state == meta.Initializing && current.thread != t {
			current.waiters = append(current.waiters, t)
			all.running[c] = current
		}
		all.mu.Unlock()

		switch {
		case state == meta.Failed:
			err := meta.Throw(meta.NoClassDefFoundError, "Could not initialize class "+c.JavaName())
			if c.InitError != heap.Null {
				err = t.WithCause(err, t.Thrown(c.InitError))
			}
			return false, err
		case state != meta.Initializing || current.thread == t:
			return state == meta.Linked, nil
		}
		t.Await(func() bool { return c.State() != meta.Initializing })
		if err := t.Requested(); err != nil {
			return false, err
		}
	}
}

func (t *Thread) endInitializing(c *meta.Class, state meta.State) {
	all := &t.initializations
	all.mu.Lock()
	defer all.mu.Unlock()
	c.SetState(state)
	for _, waiter := range all.running[c].waiters {
		waiter.Wake()
	}
	delete(all.running, c)
}

// setConstantValues gives static fields the values of their ConstantValue attributes (step 6).
func (t *Thread) setConstantValues(c *meta.Class) error {
	defer t.CloseScope(t.OpenScope())
	for i := range c.Fields {
		f := &c.Fields[i]
		if !f.Flags.IsStatic() || len(f.Attributes) == 0 {
			continue
		}
		if index := c.File.ConstantValue(f.Member); index != 0 {
			value, err := t.literal(&c.File.Pool, index)
			if err != nil {
				return err
			}
			if f.Type == bytecode.TBoolean {
				value &= 1
			}
			t.Store(c.Mirror, uintptr(f.Offset), f.Type, value)
		}
	}
	return nil
}

// initializeSupertypes initialises the superclass, and then the superinterfaces that have default methods (step 7).
func (t *Thread) initializeSupertypes(c *meta.Class) error {
	if c.Super != nil {
		if err := t.Initialize(c.Super); err != nil {
			return err
		}
	}
	for _, direct := range c.Interfaces {
		if !direct.HasDefaults {
			continue
		}
		above := direct.Superinterfaces()
		for _, i := range append(above[:len(above):len(above)], direct) {
			if i.State() != meta.Initialized && classload.DeclaresDefaults(i) {
				if err := t.Initialize(i); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// recordInitError notes why a class failed, for later users to see. As in HotSpot it keeps a description
// and not the exception, which could hold anything alive; and it keeps nothing if it cannot make one.
func (t *Thread) recordInitError(c *meta.Class, cause error) {
	e, ok := cause.(*Exception)
	if !ok {
		return
	}
	thread, err := currentThread.Call(t)
	if err != nil || thread.Ref() == heap.Null {
		return
	}
	message := "Exception " + e.Class.JavaName()
	if detail := throwableMessage.Get(t, e.Object); detail != heap.Null {
		message += ": " + t.Symbol(detail)
	}
	message += ` [in thread "` + t.Symbol(nameOfThread.Get(t, thread.Ref())) + `"]`
	record, err := t.Throwable(meta.Throw(initializerError, message))
	if err != nil || t.ClassOf(record).Name != initializerError {
		return
	}
	if trace, err := getStackTrace.Call(t, Object(e.Object)); err == nil {
		throwableTrace.Set(t, record, trace.Ref())
		throwableBacktrace.Set(t, record, heap.Null)
	}
	c.Keep(t.Memory, record)
	c.InitError = record
}
