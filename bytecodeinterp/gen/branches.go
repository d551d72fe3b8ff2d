package gen

import (
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
)

func branches() {
	switch step.action {
	case bytecode.FastIfeq:
		branchIf(pop[int32]() == 0)
	case bytecode.FastIfne:
		branchIf(pop[int32]() != 0)
	case bytecode.FastIflt:
		branchIf(pop[int32]() < 0)
	case bytecode.FastIfge:
		branchIf(pop[int32]() >= 0)
	case bytecode.FastIfgt:
		branchIf(pop[int32]() > 0)
	case bytecode.FastIfle:
		branchIf(pop[int32]() <= 0)
	case bytecode.FastIfIcmpeq:
		a, b := operands[int32]()
		branchIf(a == b)
	case bytecode.FastIfIcmpne:
		a, b := operands[int32]()
		branchIf(a != b)
	case bytecode.FastIfIcmplt:
		a, b := operands[int32]()
		branchIf(a < b)
	case bytecode.FastIfIcmpge:
		a, b := operands[int32]()
		branchIf(a >= b)
	case bytecode.FastIfIcmpgt:
		a, b := operands[int32]()
		branchIf(a > b)
	case bytecode.FastIfIcmple:
		a, b := operands[int32]()
		branchIf(a <= b)
	case bytecode.FastIfAcmpeq:
		a, b := operands[heap.Ref]()
		branchIf(a == b)
	case bytecode.FastIfAcmpne:
		a, b := operands[heap.Ref]()
		branchIf(a != b)
	case bytecode.FastIfnull:
		branchIf(pop[heap.Ref]() == heap.Null)
	case bytecode.FastIfnonnull:
		branchIf(pop[heap.Ref]() != heap.Null)
	case bytecode.FastGoto:
		jump(operand[int32](1))
	case bytecode.FastJsr:
		push(slot(half()))
		jump(operand[int32](1))
	case bytecode.FastRet:
		bcp = unsafe.Add(base, uint32(methodBlock(frame().Method).Code)+*local[uint32]()*bytecode.CellSize)
		tick()
		dispatch()
	case bytecode.FastTableswitch:
		jump(tableswitch(pop[int32]()))
	case bytecode.FastLookupswitch:
		jump(lookupswitch(pop[int32]()))
	}
}

func branchIf(taken bool) {
	if taken {
		jump(operand[int32](1))
	}
}

// jump goes on with the instruction at a distance, in bytes, from this one.
func jump(distance int32) {
	bcp = unsafe.Add(bcp, distance)
	if distance <= 0 {
		tick()
	}
	dispatch()
}

// tableswitch returns the distance to the target for a key.
func tableswitch(key int32) int32 {
	if i := uint32(key - operand[int32](3)); i < operand[uint32](2) {
		return operand[int32](4 + int(i))
	}
	return operand[int32](1)
}

// lookupswitch returns the distance to the target for a key, which it finds by binary search.
func lookupswitch(key int32) int32 {
	for low, high := 0, int(operand[uint32](2)); low < high; {
		i := (low + high) >> 1
		candidate := operand[int32](3 + 2*i)
		if key == candidate {
			return operand[int32](4 + 2*i)
		}
		if key < candidate {
			high = i
		} else {
			low = i + 1
		}
	}
	return operand[int32](1)
}
