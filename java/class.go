package java

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf16"

	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// Class is a Java class or interface.
type Class struct {
	vm      *VM
	name    string
	members *atomic.Pointer[members] // holds nil until it has been loaded; apart, so that loading lets no argument escape
	mirror  *Object                  // keeps alive a class that has come from Java code, and so from any loader
}

// Class returns the class with a name such as "java.util.Map$Entry". The system class loader
// loads it when it is first used, which is also when a wrong name gives its error.
func (v *VM) Class(name string) *Class {
	c, known := v.classes.Load(name)
	if !known {
		c, _ = v.classes.LoadOrStore(name, &Class{vm: v, name: name, members: new(atomic.Pointer[members])})
	}
	return c.(*Class)
}

func (c *Class) load(t *vm.Thread) (*members, error) {
	if c.vm.machine != t.VM {
		return nil, errOtherVM
	}
	if m := c.members.Load(); m != nil {
		t.Keep(m.mirror)
		return m, nil
	}
	class, err := t.LookUpClass(c.vm.loader, symbol(strings.ReplaceAll(c.name, ".", "/")))
	if class == nil {
		if err == nil {
			err = meta.Throw(meta.ClassNotFoundException, symbol(c.name))
		}
		return nil, err
	}
	if err := t.Link(class); err != nil {
		return nil, err
	}
	c.members.Store(c.vm.membersOf(class))
	return c.members.Load(), nil
}

// symbol returns text in the encoding of the names in class files.
func symbol(text string) string { return classfile.EncodeUTF16(utf16.Encode([]rune(text))) }

// New constructs an instance.
func (c *Class) New(ctx context.Context, args ...any) (object *Object, err error) {
	err = c.vm.run(ctx, func(t *vm.Thread) error {
		m, err := c.load(t)
		if err != nil {
			return err
		}
		ref, err := m.construct(t, args)
		if err == nil {
			object = c.vm.hold(t, ref)
		}
		return err
	})
	return object, err
}

func (m *members) construct(t *vm.Thread, args []any) (heap.Ref, error) {
	if m.class.Flags.IsAbstract() || m.class.Layout == meta.MirrorObject {
		return heap.Null, fmt.Errorf("%s cannot be instantiated", m.name)
	}
	choice, err := m.choose(t, constructors, "<init>", args)
	if err != nil {
		return heap.Null, err
	}
	values, err := choice.appendArguments(m.vm.codec(t), nil, args)
	if err != nil {
		return heap.Null, err
	}
	return t.Construct(choice.method, values...)
}

// Main calls the main method on a thread named main. Unless that throws, it then waits, as java
// does, until the VM has no threads but daemons. The VM can be used again afterwards.
func (c *Class) Main(ctx context.Context, args ...string) error {
	err := c.vm.onNewThread(ctx, "main", false, func(ctx context.Context) error {
		return c.vm.run(ctx, func(t *vm.Thread) error { return c.callMain(t, args) })
	})
	if err != nil {
		return err
	}
	return c.vm.run(ctx, joinNonDaemons)
}

// callMain takes any of the forms of JLS §12.1.4.
func (c *Class) callMain(t *vm.Thread, args []string) error {
	m, err := c.load(t)
	if err != nil {
		return err
	}
	var values []vm.Value
	main := m.class.FindMethod("main", "([Ljava/lang/String;)V")
	if main != nil && !main.Flags.IsPrivate() {
		array, err := t.NewStrings(args)
		if err != nil {
			return err
		}
		values = append(values, vm.Object(array))
	} else if main = m.class.FindMethod("main", "()V"); main == nil || main.Flags.IsPrivate() {
		return fmt.Errorf("%s has no main method", m.name)
	}
	if err := t.Initialize(m.class); err != nil {
		return err
	}
	if !main.Flags.IsStatic() {
		instance, err := m.construct(t, nil)
		if err != nil {
			return err
		}
		values = slices.Insert(values, 0, vm.Object(instance))
	}
	_, err = t.Invoke(main, values...)
	return err
}

var (
	threadIsDaemon = &vm.MethodName{Class: "java/lang/Thread", Name: "isDaemon", Descriptor: "()Z"}
	threadJoin     = &vm.MethodName{Class: "java/lang/Thread", Name: "join", Descriptor: "()V"}
)

func joinNonDaemons(t *vm.Thread) error {
	for joined := true; joined; {
		joined = false
		scope := t.OpenScope()
		for _, thread := range t.PlatformThreads() {
			daemon, err := threadIsDaemon.Call(t, vm.Object(thread))
			if err == nil && !daemon.Bool() && thread != t.Carrier {
				_, err = threadJoin.Call(t, vm.Object(thread))
				joined = true
			}
			if err != nil {
				return err
			}
		}
		t.CloseScope(scope)
	}
	return nil
}

// Target is what has methods and fields: an [*Object], or a [*Class] for those that are static.
// The public ones can be used, and all of those in classes that are on the class path.
type Target interface {
	// owner returns nil for a nil pointer.
	owner() *VM
	// open returns the object too, as a handle, or null for a class.
	open(t *vm.Thread) (*members, heap.Ref, error)
}

func (o *Object) owner() *VM {
	if o == nil {
		return nil
	}
	return o.members.vm
}

func (o *Object) open(t *vm.Thread) (*members, heap.Ref, error) {
	ref, err := o.keep(t)
	return o.members, ref, err
}

func (c *Class) owner() *VM {
	if c == nil {
		return nil
	}
	return c.vm
}

func (c *Class) open(t *vm.Thread) (*members, heap.Ref, error) {
	m, err := c.load(t)
	return m, heap.Null, err
}

func ownerOf(target Target, member string) (*VM, error) {
	if target != nil {
		if v := target.owner(); v != nil {
			return v, nil
		}
	}
	return nil, errors.New("cannot use " + member + " of null")
}

// Call calls a method, and returns its result as an R.
//
//	size, err := java.Call[int](ctx, list, "size")
func Call[R any](ctx context.Context, target Target, method string, args ...any) (result R, err error) {
	err = call(ctx, target, method, args, &result)
	return result, err
}

// Do calls a method, and drops any result.
func Do(ctx context.Context, target Target, method string, args ...any) error {
	return call(ctx, target, method, args, nil)
}

// call stores the result where into points, unless that is nil.
func call(ctx context.Context, target Target, name string, args []any, into any) error {
	v, err := ownerOf(target, name)
	if err != nil {
		return err
	}
	return v.run(ctx, func(t *vm.Thread) error {
		m, receiver, err := target.open(t)
		if err != nil {
			return err
		}
		kind, values := staticMethods, make([]vm.Value, 0, 8)
		if receiver != heap.Null {
			kind, values = instanceMethods, append(values, vm.Object(receiver))
		}
		choice, err := m.choose(t, kind, name, args)
		if err != nil {
			return err
		}
		if into != nil && !decodePlain(0, choice.result, into) && !canDecode(choice.result, reflect.TypeOf(into).Elem()) {
			return fmt.Errorf("cannot return the result of %s as %v", vm.Signature(choice.method), reflect.TypeOf(into).Elem())
		}
		if values, err = choice.appendArguments(v.codec(t), values, args); err != nil {
			return err
		}
		if kind == staticMethods {
			if err := t.Initialize(choice.method.Class); err != nil {
				return err
			}
		}
		result, err := t.Call(choice.method, values...)
		if err != nil || into == nil || decodePlain(result, choice.result, into) {
			return err
		}
		if err := v.codec(t).decode(result, choice.result, reflect.ValueOf(into).Elem()); err != nil {
			return within("the result of "+vm.Signature(choice.method), err)
		}
		return nil
	})
}
