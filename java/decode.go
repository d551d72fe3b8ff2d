package java

import (
	"fmt"
	"reflect"
	"sync/atomic"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	reflection "jvm.example/jvm/internal/natives/reflect"
	"jvm.example/jvm/internal/vm"
)

// decodePlain is a short cut past decode for the commonest results, and reports whether this is one. If not, it stores nothing.
func decodePlain(value vm.Value, from bytecode.BasicType, pointer any) bool {
	switch p := pointer.(type) {
	case *int:
		return from == bytecode.TInt && assign(p, int(value.Int()))
	case *int32:
		return from == bytecode.TInt && assign(p, value.Int())
	case *int64:
		return from == bytecode.TLong && assign(p, value.Long())
	case *float64:
		return from == bytecode.TDouble && assign(p, value.Double())
	case *bool:
		return from == bytecode.TBoolean && assign(p, value.Bool())
	}
	return false
}

func assign[T any](p *T, value T) bool {
	*p = value
	return true
}

// decode converts a Java value, and stores it in a Go variable.
func (c codec) decode(value vm.Value, from bytecode.BasicType, into reflect.Value) error {
	switch {
	case from == bytecode.TReference:
		return c.decodeObject(value.Ref(), into)
	case primitiveOf(into.Kind()) != bytecode.TReference:
		return decodePrimitive(value, from, into)
	}
	box, err := c.box(value, from)
	if err != nil {
		return err
	}
	return c.decodeObject(box, into)
}

func integerOf(value vm.Value, of bytecode.BasicType) int64 {
	if of == bytecode.TLong {
		return value.Long()
	}
	return int64(value.Int())
}

func floatOf(value vm.Value, of bytecode.BasicType) float64 {
	switch of {
	case bytecode.TFloat:
		return float64(value.Float())
	case bytecode.TDouble:
		return value.Double()
	}
	return float64(integerOf(value, of))
}

func decodePrimitive(value vm.Value, from bytecode.BasicType, into reflect.Value) error {
	switch n := integerOf(value, from); {
	case primitiveFit(from, primitiveOf(into.Kind())) == misfit:
		return fmt.Errorf("cannot use %v as Go's %v", from, into.Type())
	case into.CanInt() && !into.OverflowInt(n):
		into.SetInt(n)
	case from == bytecode.TBoolean:
		into.SetBool(value.Bool())
	case into.CanFloat():
		into.SetFloat(floatOf(value, from))
	case from == bytecode.TByte && into.Kind() == reflect.Uint8:
		into.SetUint(uint64(uint8(n)))
	case into.CanUint() && n >= 0 && !into.OverflowUint(uint64(n)):
		into.SetUint(uint64(n))
	default:
		return fmt.Errorf("%d overflows Go's %v", n, into.Type())
	}
	return nil
}

func decodeNull(into reflect.Value) error {
	if kind := into.Kind(); kind != reflect.Pointer && kind != reflect.Slice && kind != reflect.Interface {
		return fmt.Errorf("it is null, which a %v cannot hold and a *%[1]v can", into.Type())
	}
	into.SetZero()
	return nil
}

func (c codec) decodeObject(object heap.Ref, into reflect.Value) error {
	if object == heap.Null {
		return decodeNull(into)
	}
	if c.depth++; c.depth > maxDepth {
		return errTooDeep
	}
	class, to := c.t.ClassOf(object), into.Type()
	switch kind := to.Kind(); {
	case to == objectType():
		store(into, c.vm.hold(c.t, object))
		return nil
	case to == classType():
		if class.Name == classClass {
			store(into, c.classFor(object))
			return nil
		}
	case kind == reflect.String && class.Name == stringClass:
		into.SetString(c.t.Text(object))
		return nil
	case primitiveOf(kind) != bytecode.TReference && boxed(class) != bytecode.TReference:
		value, of := reflection.Unbox(c.t, object)
		return decodePrimitive(value, of, into)
	case kind == reflect.Slice && class.IsArray():
		return c.decodeArray(object, class, into)
	case kind == reflect.Pointer:
		pointer := reflect.New(to.Elem())
		store(into, pointer.UnsafePointer())
		return c.decodeObject(object, pointer.Elem())
	case isDynamic(to):
		value := reflect.New(goTypeOf(class)).Elem()
		err := c.decodeObject(object, value)
		store(into, value.Interface())
		return err
	}
	return fmt.Errorf("cannot use %s as Go's %v", sourceName(class), to)
}

// store is into.Set, which would let the variable escape, and so make every call allocate its result.
func store[T any](into reflect.Value, value T) { *(*T)(into.Addr().UnsafePointer()) = value }

func (c codec) classFor(mirror heap.Ref) *Class {
	m := c.vm.membersOf(c.t.ClassOfMirror(mirror))
	class := &Class{vm: c.vm, name: m.name, members: new(atomic.Pointer[members]), mirror: c.vm.hold(c.t, mirror)}
	class.members.Store(m)
	return class
}

// goTypeOf returns the Go type for the objects of a class where nothing asks for another.
func goTypeOf(class *meta.Class) reflect.Type {
	primitives := [...]reflect.Type{
		reflect.TypeFor[bool](), reflect.TypeFor[byte](), reflect.TypeFor[uint16](), reflect.TypeFor[int16](),
		reflect.TypeFor[int32](), reflect.TypeFor[int64](), reflect.TypeFor[float32](), reflect.TypeFor[float64](),
	}
	switch of := boxed(class); {
	case of == bytecode.TByte:
		return reflect.TypeFor[int8]() // alone it is a number, and in an array it is data
	case of != bytecode.TReference:
		return primitives[of]
	case class.Name == stringClass:
		return reflect.TypeFor[string]()
	case !class.IsArray():
		return objectType()
	case class.Component.IsPrimitive():
		return reflect.SliceOf(primitives[class.Component.Type])
	}
	return reflect.TypeFor[[]any]()
}

func (c codec) decodeArray(array heap.Ref, class *meta.Class, into reflect.Value) error {
	length, of := int(c.t.Length(array)), class.Component.Type
	into.Grow(max(length, 1)) // so that only null gives nil
	into.SetLen(length)
	if isCopyOf(into.Type().Elem(), of) {
		copy(bytesOf(into), c.contents(array))
		return nil
	}
	for i := range length {
		scope := c.t.OpenScope()
		if err := c.decode(c.t.Load(array, elementOffset(class, i), of), of, into.Index(i)); err != nil {
			return inElement(i, err)
		}
		c.t.CloseScope(scope)
	}
	return nil
}
