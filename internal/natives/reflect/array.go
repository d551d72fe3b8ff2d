package reflect

import (
	"slices"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
	"jvm.example/jvm/zerostack"
)

// maxDimensions is the most that an array type can have (JVMS §4.3.2).
const maxDimensions = 255

var (
	errNotArray          = meta.Throw(meta.IllegalArgumentException, "Argument is not an array")
	errNotPrimitiveArray = meta.Throw(meta.IllegalArgumentException, "Argument is not an array of primitive type")
	errElementMismatch   = meta.Throw(meta.IllegalArgumentException, "array element type mismatch")
	errIndex             = meta.Throw(meta.ArrayIndexOutOfBoundsException, "")
)

func arrayNatives() []vm.Native {
	natives := []vm.Native{
		{Method: "getLength", Func: vm.Func1(getLength)},
		{Method: "get", Func: vm.Func2(getElement)},
		{Method: "set", Func: vm.Void3(setElement)},
		{Method: "newArray", Func: vm.Func2(newArray)},
		{Method: "multiNewArray", Func: vm.Func2(multiNewArray)},
	}
	for of, name := range [...]string{"Boolean", "Byte", "Char", "Short", "Int", "Long", "Float", "Double"} {
		natives = append(natives,
			vm.Native{Method: "get" + name, Func: primitiveGetter(bytecode.BasicType(of))},
			vm.Native{Method: "set" + name, Func: primitiveSetter(bytecode.BasicType(of))})
	}
	return natives
}

// componentOf returns the class of the components of what should be an array.
func componentOf(t *vm.Thread, array heap.Ref) (*meta.Class, error) {
	if array == heap.Null {
		return nil, vm.ErrNull
	}
	if c := t.ClassOf(array); c.IsArray() {
		return c.Component, nil
	}
	return nil, errNotArray
}

// elementOffset checks an index, and returns where in the array its element is.
func elementOffset(t *vm.Thread, array heap.Ref, of bytecode.BasicType, index int32) (uintptr, error) {
	if uint32(index) >= uint32(t.Length(array)) {
		return 0, errIndex
	}
	return heap.DataOffset + uintptr(index)<<of.Shift(), nil
}

func getLength(t *vm.Thread, array heap.Ref) (int32, error) {
	if _, err := componentOf(t, array); err != nil {
		return 0, err
	}
	return t.Length(array), nil
}

func getElement(t *vm.Thread, array heap.Ref, index int32) (heap.Ref, error) {
	component, err := componentOf(t, array)
	if err != nil {
		return heap.Null, err
	}
	offset, err := elementOffset(t, array, component.Type, index)
	if err != nil {
		return heap.Null, err
	}
	return t.Box(t.Load(array, offset, component.Type), component.Type)
}

func setElement(t *vm.Thread, array heap.Ref, index int32, object heap.Ref) error {
	component, err := componentOf(t, array)
	if err != nil {
		return err
	}
	if component.IsPrimitive() {
		if object == heap.Null {
			return errIllegalArgument
		}
		v, from := Unbox(t, object)
		return storePrimitive(t, array, component.Type, index, v, from)
	}
	if _, err := elementOffset(t, array, component.Type, index); err != nil {
		return err
	}
	if object != heap.Null && !t.ClassOf(object).IsSubtypeOf(component) {
		return errElementMismatch
	}
	t.StoreElement(array, int(index), object)
	return nil
}

func storePrimitive(t *vm.Thread, array heap.Ref, of bytecode.BasicType, index int32, v vm.Value, from bytecode.BasicType) error {
	offset, err := elementOffset(t, array, of, index)
	if err != nil {
		return err
	}
	if v, err = widen(v, from, of); err == nil {
		t.Store(array, offset, of, v)
	}
	return err
}

// primitiveElement decodes the array and the index that the typed getters and setters take first.
func primitiveElement(t *vm.Thread, args zerostack.Slot) (array heap.Ref, of bytecode.BasicType, index int32, err error) {
	component, err := componentOf(t, args.Ref())
	if err != nil {
		return heap.Null, 0, 0, err
	}
	if !component.IsPrimitive() {
		return heap.Null, 0, 0, errNotPrimitiveArray
	}
	return args.Ref(), component.Type, int32(*args.Next(1).Word()), nil
}

func primitiveGetter(to bytecode.BasicType) vm.Func {
	return vm.Any(func(t *vm.Thread, args zerostack.Slot) (vm.Value, error) {
		array, of, index, err := primitiveElement(t, args)
		if err != nil {
			return 0, err
		}
		offset, err := elementOffset(t, array, of, index)
		if err != nil {
			return 0, err
		}
		return widen(t.Load(array, offset, of), of, to)
	})
}

func primitiveSetter(from bytecode.BasicType) vm.Func {
	return vm.Any(func(t *vm.Thread, args zerostack.Slot) (vm.Value, error) {
		array, of, index, err := primitiveElement(t, args)
		if err != nil {
			return 0, err
		}
		return 0, storePrimitive(t, array, of, index, vm.Value(*args.Next(1 + from.Slots()).Word()), from)
	})
}

func newArray(t *vm.Thread, component heap.Ref, length int32) (heap.Ref, error) {
	return newNested(t, component, []int32{length})
}

func multiNewArray(t *vm.Thread, component, dimensions heap.Ref) (heap.Ref, error) {
	if dimensions == heap.Null || component == heap.Null {
		return heap.Null, vm.ErrNull
	}
	if n := t.Length(dimensions); n == 0 || n > maxDimensions {
		return heap.Null, errIllegalArgument
	}
	return newNested(t, component, slices.Clone(heap.Elements[int32](t.Memory, dimensions)))
}

func newNested(t *vm.Thread, component heap.Ref, lengths []int32) (heap.Ref, error) {
	if component == heap.Null {
		return heap.Null, vm.ErrNull
	}
	for _, length := range lengths {
		if length < 0 {
			return heap.Null, meta.Errorf(meta.NegativeArraySizeException, "%d", length)
		}
	}
	c, dimensions := t.ClassOfMirror(component), len(lengths)
	for element := c; element.IsArray(); element = element.Component {
		dimensions++
	}
	if c.Type == bytecode.TVoid || dimensions > maxDimensions {
		return heap.Null, errIllegalArgument
	}
	for range lengths {
		var err error
		if c, err = t.ArrayOf(c); err != nil {
			return heap.Null, err
		}
	}
	return t.NewMultiArray(c, lengths)
}
