package reflect

import (
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

var (
	errIllegalArgument = meta.Throw(meta.IllegalArgumentException, "")
	errTypeMismatch    = meta.Throw(meta.IllegalArgumentException, "argument type mismatch")
)

// Unbox returns the value in a wrapper, and its type. Any other object comes back as it is, as a TReference.
func Unbox(t *vm.Thread, object heap.Ref) (vm.Value, bytecode.BasicType) {
	if object != heap.Null {
		c := t.ClassOf(object)
		for of := range bytecode.TReference {
			if c.Name == vm.Wrapper(of) { // only the boot loader can define a class of java.lang
				return t.Load(object, uintptr(c.DeclaredField("value", "").Offset), of), of
			}
		}
	}
	return vm.Object(object), bytecode.TReference
}

// unboxAs unboxes an argument for a primitive parameter.
func unboxAs(t *vm.Thread, object heap.Ref, to bytecode.BasicType) (vm.Value, error) {
	if object == heap.Null {
		return 0, errIllegalArgument
	}
	v, from := Unbox(t, object)
	return widen(v, from, to)
}

// widen makes an identity or widening primitive conversion (JLS §5.1.2).
func widen(v vm.Value, from, to bytecode.BasicType) (vm.Value, error) {
	switch {
	case from == to:
		return v, nil
	// The numeric types are numbered in the order in which they widen, but for char, which stands beside short.
	case from > to, from == bytecode.TBoolean, to == bytecode.TChar, from == bytecode.TChar && to == bytecode.TShort:
		return 0, errTypeMismatch
	case from == bytecode.TFloat:
		return vm.Double(float64(v.Float())), nil
	}
	n := v.Long()
	if from != bytecode.TLong {
		n = int64(v.Int())
	}
	switch to {
	case bytecode.TLong:
		return vm.Long(n), nil
	case bytecode.TFloat:
		return vm.Float(float32(n)), nil
	case bytecode.TDouble:
		return vm.Double(float64(n)), nil
	}
	return v, nil
}
