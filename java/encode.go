package java

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	reflection "jvm.example/jvm/internal/natives/reflect"
	"jvm.example/jvm/internal/vm"
)

// Nothing here lets a reflect.Value escape, not even into an error: that is why a call allocates nothing for its arguments.

var errTooDeep = errors.New("it is nested too deep, or contains itself")

// encodePlain is a short cut past encode for the commonest arguments, and reports whether this is one.
func encodePlain(argument any, to bytecode.BasicType) (vm.Value, bool) {
	switch a := argument.(type) {
	case int:
		return vm.Int(int32(a)), to == bytecode.TInt && a == int(int32(a))
	case int32:
		return vm.Int(a), to == bytecode.TInt
	case int64:
		return vm.Long(a), to == bytecode.TLong
	case float64:
		return vm.Double(a), to == bytecode.TDouble
	}
	return 0, false
}

// encode converts a Go value to a Java type.
func (c codec) encode(v reflect.Value, to *meta.Class) (vm.Value, error) {
	if to.IsPrimitive() && primitiveOf(v.Kind()) != bytecode.TReference {
		return encodePrimitive(v, to.Type)
	}
	if c.depth++; c.depth > maxDepth {
		return 0, errTooDeep
	}
	var object heap.Ref
	var err error
	switch kind := v.Kind(); {
	case kind == reflect.Invalid:
	case primitiveOf(kind) != bytecode.TReference:
		object, err = c.encodeBoxed(v, to)
	case kind == reflect.String:
		object, err = c.t.NewString(v.String())
	case kind == reflect.Slice:
		object, err = c.encodeSlice(v, to)
	case v.Type() == objectType():
		object, err = (*Object)(v.UnsafePointer()).keep(c.t)
	case v.Type() == classType() && !v.IsNil():
		var m *members
		if m, err = (*Class)(v.UnsafePointer()).load(c.t); err == nil {
			object = m.mirror
		}
	case kind == reflect.Interface || kind == reflect.Pointer:
		return c.encode(v.Elem(), to)
	default:
		return 0, fmt.Errorf("the Go type %v has no counterpart in Java", v.Type())
	}
	if err != nil {
		return 0, err
	}
	return c.assign(object, to)
}

// assign checks an object against the type that is to hold it, and unboxes it if need be.
func (c codec) assign(object heap.Ref, to *meta.Class) (vm.Value, error) {
	if !to.IsPrimitive() && (object == heap.Null || c.t.ClassOf(object).IsSubtypeOf(to)) {
		return vm.Object(object), nil
	}
	value, of := reflection.Unbox(c.t, object)
	switch {
	case object == heap.Null:
		return 0, fmt.Errorf("cannot use nil as %s", sourceName(to))
	case primitiveFit(of, to.Type) == misfit:
		return 0, fmt.Errorf("cannot use %s as %s", sourceName(c.t.ClassOf(object)), sourceName(to))
	case of == bytecode.TBoolean:
		return value, nil
	case isFloating(of):
		return floatValue(floatOf(value, of), to.Type), nil
	}
	return integerValue(integerOf(value, of), to.Type)
}

func sourceName(class *meta.Class) string {
	if class.IsArray() {
		return sourceName(class.Component) + "[]"
	}
	return class.JavaName()
}

func encodePrimitive(v reflect.Value, to bytecode.BasicType) (vm.Value, error) {
	switch {
	case primitiveFit(primitiveOf(v.Kind()), to) == misfit:
		return 0, fmt.Errorf("cannot use Go's %v as %v", v.Type(), to)
	case v.CanInt():
		return integerValue(v.Int(), to)
	case v.CanFloat():
		return floatValue(v.Float(), to), nil
	case to == bytecode.TBoolean:
		return vm.Bool(v.Bool()), nil
	case to == bytecode.TByte && v.Kind() == reflect.Uint8: // both languages mean eight bits by it
		return vm.Int(int32(int8(v.Uint()))), nil
	case v.Uint() > math.MaxInt64:
		return 0, fmt.Errorf("%d overflows long", v.Uint())
	}
	return integerValue(int64(v.Uint()), to)
}

func integerValue(n int64, to bytecode.BasicType) (vm.Value, error) {
	var fits bool
	switch to {
	case bytecode.TByte:
		fits = n == int64(int8(n))
	case bytecode.TChar:
		fits = n == int64(uint16(n))
	case bytecode.TShort:
		fits = n == int64(int16(n))
	case bytecode.TInt:
		fits = n == int64(int32(n))
	case bytecode.TLong:
		return vm.Long(n), nil
	case bytecode.TFloat:
		return vm.Float(float32(n)), nil
	default:
		return vm.Double(float64(n)), nil
	}
	if !fits {
		return 0, fmt.Errorf("%d overflows %v", n, to)
	}
	return vm.Int(int32(n)), nil
}

func floatValue(f float64, to bytecode.BasicType) vm.Value {
	if to == bytecode.TFloat {
		return vm.Float(float32(f))
	}
	return vm.Double(f)
}

func (c codec) encodeBoxed(v reflect.Value, to *meta.Class) (heap.Ref, error) {
	of := boxed(to)
	if of == bytecode.TReference {
		of = primitiveOf(v.Kind())
	}
	value, err := encodePrimitive(v, of)
	if err != nil {
		return heap.Null, err
	}
	return c.box(value, of)
}

var valueOf = [...]vm.MethodName{
	bytecode.TBoolean: {Class: "java/lang/Boolean", Name: "valueOf", Descriptor: "(Z)Ljava/lang/Boolean;"},
	bytecode.TByte:    {Class: "java/lang/Byte", Name: "valueOf", Descriptor: "(B)Ljava/lang/Byte;"},
	bytecode.TChar:    {Class: "java/lang/Character", Name: "valueOf", Descriptor: "(C)Ljava/lang/Character;"},
	bytecode.TShort:   {Class: "java/lang/Short", Name: "valueOf", Descriptor: "(S)Ljava/lang/Short;"},
	bytecode.TInt:     {Class: "java/lang/Integer", Name: "valueOf", Descriptor: "(I)Ljava/lang/Integer;"},
	bytecode.TLong:    {Class: "java/lang/Long", Name: "valueOf", Descriptor: "(J)Ljava/lang/Long;"},
	bytecode.TFloat:   {Class: "java/lang/Float", Name: "valueOf", Descriptor: "(F)Ljava/lang/Float;"},
	bytecode.TDouble:  {Class: "java/lang/Double", Name: "valueOf", Descriptor: "(D)Ljava/lang/Double;"},
}

// box boxes as compiled code does, since programs rely on there being one Boolean.FALSE (JLS §5.1.7).
func (c codec) box(value vm.Value, of bytecode.BasicType) (heap.Ref, error) {
	box, err := valueOf[of].Call(c.t, value)
	return box.Ref(), err
}

func (c codec) encodeSlice(v reflect.Value, class *meta.Class) (array heap.Ref, err error) {
	if !class.IsArray() {
		if class, err = c.natural(v.Type()); err != nil {
			return heap.Null, err
		} else if class == nil {
			return heap.Null, fmt.Errorf("the Go type %v has no counterpart in Java", v.Type())
		}
	}
	if array, err = c.t.NewArrayOf(class.Component, v.Len()); err != nil {
		return heap.Null, err
	}
	if isCopyOf(v.Type().Elem(), class.Component.Type) {
		copy(c.contents(array), bytesOf(v))
		return array, nil
	}
	for i := 0; i < v.Len() && err == nil; i++ {
		err = c.encodeElement(v.Index(i), array, class, i)
	}
	return array, err
}

// gather makes the array for the last parameter of a method that takes any number of arguments.
func (c codec) gather(args []any, class *meta.Class) (vm.Value, error) {
	array, err := c.t.NewArrayOf(class.Component, len(args))
	for i := 0; i < len(args) && err == nil; i++ {
		err = c.encodeElement(reflect.ValueOf(args[i]), array, class, i)
	}
	return vm.Object(array), err
}

func (c codec) encodeElement(v reflect.Value, array heap.Ref, class *meta.Class, i int) error {
	scope := c.t.OpenScope()
	value, err := c.encode(v, class.Component)
	if err != nil {
		return inElement(i, err)
	}
	c.t.Store(array, elementOffset(class, i), class.Component.Type, value)
	c.t.CloseScope(scope)
	return nil
}

func inElement(i int, err error) error {
	if err == errTooDeep {
		return err
	}
	return within("element "+strconv.Itoa(i), err)
}

func elementOffset(array *meta.Class, i int) uintptr {
	return heap.DataOffset + uintptr(i)<<array.ElementShift
}

// contents returns the elements of a primitive array, in place.
func (c codec) contents(array heap.Ref) []byte {
	return unsafe.Slice(heap.Field[byte](c.t.Memory, array, heap.DataOffset), int(c.t.Length(array))<<c.t.ClassOf(array).ElementShift)
}

// bytesOf returns the elements of a slice of booleans or numbers, in place.
func bytesOf(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), slice.Len()*int(slice.Type().Elem().Size()))
}
