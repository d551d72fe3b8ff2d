package reflect

import (
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

var newInvocationTargetException = &vm.MethodName{
	Class: "java/lang/reflect/InvocationTargetException", Name: "<init>", Descriptor: "(Ljava/lang/Throwable;)V",
}

var (
	errArgumentCount = meta.Throw(meta.IllegalArgumentException, "wrong number of arguments")
	errWrongReceiver = meta.Throw(meta.IllegalArgumentException, "object is not an instance of declaring class")
)

// invokeMethod is Method.invoke, after its access check.
func invokeMethod(t *vm.Thread, method, receiver, args heap.Ref) (heap.Ref, error) {
	m := MethodOf(t, method)
	if err := t.Initialize(m.Class); err != nil {
		return heap.Null, err
	}
	values := make([]vm.Value, 0, 8)
	if !m.Flags.IsStatic() {
		if receiver == heap.Null {
			return heap.Null, vm.ErrNull
		}
		if !t.ClassOf(receiver).IsSubtypeOf(m.Class) {
			return heap.Null, errWrongReceiver
		}
		values = append(values, vm.Object(receiver))
	}
	values, err := appendArguments(t, values, ofMethod.parameterTypes.Get(t, method), args)
	if err != nil {
		return heap.Null, err
	}
	result, err := t.Invoke(m, values...)
	if err != nil {
		return heap.Null, thrownByTarget(t, err)
	}
	return t.Box(result, m.Body().Result)
}

// newInstance is Constructor.newInstance, after its access check.
func newInstance(t *vm.Thread, constructor, args heap.Ref) (heap.Ref, error) {
	m := MethodOf(t, constructor)
	if err := t.Initialize(m.Class); err != nil {
		return heap.Null, err
	}
	if m.Class.Flags.IsAbstract() {
		return heap.Null, meta.Throw(meta.InstantiationException, m.Class.JavaName())
	}
	if m.Class.Layout == meta.MirrorObject {
		return heap.Null, meta.Throw("java/lang/IllegalAccessException", m.Class.JavaName())
	}
	object, err := t.NewObject(m.Class)
	if err != nil {
		return heap.Null, err
	}
	values := append(make([]vm.Value, 0, 8), vm.Object(object))
	if values, err = appendArguments(t, values, ofConstructor.parameterTypes.Get(t, constructor), args); err != nil {
		return heap.Null, err
	}
	if _, err := t.Call(m, values...); err != nil {
		return heap.Null, thrownByTarget(t, err)
	}
	return object, nil
}

// appendArguments checks an Object[] against a Class[], and unboxes it. Null stands for no arguments.
func appendArguments(t *vm.Thread, values []vm.Value, types, args heap.Ref) ([]vm.Value, error) {
	given, expected := 0, int(t.Length(types))
	if args != heap.Null {
		given = int(t.Length(args))
	}
	if given != expected {
		return nil, errArgumentCount
	}
	for i, mirror := range heap.Elements[heap.Ref](t.Memory, types) {
		arg, parameter := t.Element(args, i), t.ClassOfMirror(mirror)
		value := vm.Object(arg)
		if parameter.IsPrimitive() {
			var err error
			if value, err = unboxAs(t, arg, parameter.Type); err != nil {
				return nil, err
			}
		} else if arg != heap.Null && !t.ClassOf(arg).IsSubtypeOf(parameter) {
			return nil, errTypeMismatch
		}
		values = append(values, value)
	}
	return values, nil
}

func thrownByTarget(t *vm.Thread, err error) error {
	thrown, err := t.Throwable(err)
	if err != nil {
		return err
	}
	return t.ThrowNew(newInvocationTargetException, vm.Object(thrown))
}
