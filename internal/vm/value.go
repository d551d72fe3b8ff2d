package vm

import (
	"math"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
)

// Value is an argument or a result of any Java type, as the bits that a frame holds.
type Value uint64

// Int returns the Value of an int, or of a byte, char or short.
func Int(i int32) Value { return Value(uint32(i)) }

// Long returns the Value of a long.
func Long(l int64) Value { return Value(l) }

// Float returns the Value of a float.
func Float(f float32) Value { return Value(math.Float32bits(f)) }

// Double returns the Value of a double.
func Double(d float64) Value { return Value(math.Float64bits(d)) }

// Object returns the Value of a reference.
func Object(r heap.Ref) Value { return Value(r) }

// Bool returns the Value of a boolean.
func Bool(b bool) Value {
	if b {
		return 1
	}
	return 0
}

// Int returns v as an int.
func (v Value) Int() int32 { return int32(v) }

// Long returns v as a long.
func (v Value) Long() int64 { return int64(v) }

// Float returns v as a float.
func (v Value) Float() float32 { return math.Float32frombits(uint32(v)) }

// Double returns v as a double.
func (v Value) Double() float64 { return math.Float64frombits(uint64(v)) }

// Ref returns v as a reference.
func (v Value) Ref() heap.Ref { return heap.Ref(v) }

// Bool returns v as a boolean.
func (v Value) Bool() bool { return int32(v) != 0 }

// Load reads a field or element of any type. A reference is kept as a handle.
func (t *Thread) Load(object heap.Ref, offset uintptr, of bytecode.BasicType) Value {
	switch of {
	case bytecode.TBoolean, bytecode.TByte:
		return Int(int32(*heap.Field[int8](t.Memory, object, offset)))
	case bytecode.TChar:
		return Value(*heap.Field[uint16](t.Memory, object, offset))
	case bytecode.TShort:
		return Int(int32(*heap.Field[int16](t.Memory, object, offset)))
	case bytecode.TLong, bytecode.TDouble:
		return *heap.Field[Value](t.Memory, object, offset)
	case bytecode.TReference:
		return Object(t.Keep(t.LoadRef(object, offset)))
	}
	return Value(*heap.Field[uint32](t.Memory, object, offset))
}

// Store writes a field or element of any type.
func (t *Thread) Store(object heap.Ref, offset uintptr, of bytecode.BasicType, v Value) {
	if of == bytecode.TReference {
		heap.Publish(heap.Field[heap.Ref](t.Memory, object, offset), v.Ref())
		t.MarkAnyCard(object, offset)
		return
	}
	switch of.Shift() {
	case 0:
		*heap.Field[uint8](t.Memory, object, offset) = uint8(v)
	case 1:
		*heap.Field[uint16](t.Memory, object, offset) = uint16(v)
	case 2:
		*heap.Field[uint32](t.Memory, object, offset) = uint32(v)
	default:
		*heap.Field[Value](t.Memory, object, offset) = v
	}
}

// MarkAnyCard dirties the right card for a reference that was stored at an offset, in an array or not.
func (t *Thread) MarkAnyCard(object heap.Ref, offset uintptr) {
	t.MarkCard(object, 0)
	t.MarkCard(object, offset)
}
