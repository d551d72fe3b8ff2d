package gen

import (
	"math"
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/zerostack"
)

func localVariables() {
	switch step.action {
	case bytecode.FastIload:
		push(*local[int32]())
	case bytecode.FastLload:
		push(*wideLocal[int64]())
	case bytecode.FastFload:
		push(*local[float32]())
	case bytecode.FastDload:
		push(*wideLocal[float64]())
	case bytecode.FastAload:
		push(*local[heap.Ref]())
	case bytecode.FastIstore:
		*local[slot]() = slot(uint32(pop[int32]()))
	case bytecode.FastLstore:
		*wideLocal[int64]() = pop[int64]()
	case bytecode.FastFstore:
		*local[slot]() = slot(math.Float32bits(pop[float32]()))
	case bytecode.FastDstore:
		*wideLocal[float64]() = pop[float64]()
	case bytecode.FastAstore:
		*local[slot]() = slot(pop[heap.Ref]())
	case bytecode.FastIinc:
		*local[slot]() = slot(*local[uint32]() + operand[uint32](1))
	}
}

// local returns the local that the instruction names.
func local[T any]() *T {
	return at[T](unsafe.Add(locals, int(half())*zerostack.SlotSize), -bytecode.LocalBias*zerostack.SlotSize-localsSkew)
}

// wideLocal is local for a long or a double, which lies in the second of its slots.
func wideLocal[T any]() *T { return at[T](unsafe.Pointer(local[T]()), -zerostack.SlotSize) }
