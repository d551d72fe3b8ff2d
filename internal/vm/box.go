package vm

import (
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
)

// Wrapper returns the name of the class that boxes a primitive type.
func Wrapper(of bytecode.BasicType) string {
	return [...]string{
		"java/lang/Boolean", "java/lang/Byte", "java/lang/Character", "java/lang/Short",
		"java/lang/Integer", "java/lang/Long", "java/lang/Float", "java/lang/Double",
	}[of]
}

// Box returns a primitive value in a new box, which it keeps as a handle. A reference stays as it is, and void gives null.
func (t *Thread) Box(v Value, of bytecode.BasicType) (heap.Ref, error) {
	switch of {
	case bytecode.TReference:
		return v.Ref(), nil
	case bytecode.TVoid:
		return heap.Null, nil
	}
	wrapper, err := t.BootClass(Wrapper(of))
	if err != nil {
		return heap.Null, err
	}
	box, err := t.NewObject(wrapper)
	if err == nil {
		t.Store(box, uintptr(wrapper.DeclaredField("value", "").Offset), of, v)
	}
	return box, err
}
