package gen

import (
	"math"
	"sync/atomic"
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

func intrinsics() {
	switch step.action {
	case bytecode.FastObjectInit:
		popObject()
	case bytecode.FastGetClass:
		push(classBlock(classOf(popObject())).Mirror)
	case bytecode.FastIsInstance:
		object, class := pop[heap.Ref](), *field[heap.Addr](popObject(), int(env.MirrorClass))
		push(isInstance(object, class, classBlock(class).CheckOffset))
	case bytecode.FastFullFence:
		popObject()
		atomic.AddInt32(&t.Budget, 0)
	case bytecode.FastCompareAndSetInt:
		compareAndSet[int32](false)
	case bytecode.FastCompareAndSetLong:
		compareAndSet[int64](false)
	case bytecode.FastCompareAndSetReference:
		compareAndSet[heap.Ref](true)
	case bytecode.FastCompareAndExchangeInt:
		push(compareAndExchange[int32](false))
	case bytecode.FastCompareAndExchangeLong:
		push(compareAndExchange[int64](false))
	case bytecode.FastCompareAndExchangeReference:
		push(compareAndExchange[heap.Ref](true))
	case bytecode.FastIdentityHashCode:
		push(int32(uint32(pop[heap.Ref]()) * heap.HashMultiplier >> 1))
	case bytecode.FastCurrentThread:
		push(t.Current)
	case bytecode.FastCurrentCarrierThread:
		push(t.Carrier)
	case bytecode.FastArraycopy:
		arraycopy()
	case bytecode.FastSqrt:
		push(math.Sqrt(pop[float64]()))
	case bytecode.FastFloatToRawIntBits, bytecode.FastIntBitsToFloat, bytecode.FastDoubleToRawLongBits, bytecode.FastLongBitsToDouble:
		// A slot holds the same bits either way.
	default:
		fallBack()
	}
}

// fallBack makes the call that the intrinsic stands for.
func fallBack() {
	rewind()
	become(step.fallback)
}

// popObject pops an object that must not be null.
func popObject() heap.Ref {
	object := pop[heap.Ref]()
	if object == heap.Null {
		fallBack()
	}
	return object
}

// popExchange pops the arguments of a compare-and-set.
func popExchange[T value](isReference bool) (p unsafe.Pointer, expected, replacement T) {
	old, v := operands[T]()
	object, offset := popUnsafe()
	if isReference {
		markCard(object, 0)
		markCard(object, offset)
	}
	return unsafe.Add(address(object), offset), old, v
}

func compareAndSet[T value](isReference bool) {
	push(bit(compareAndSwap(popExchange[T](isReference))))
}

func compareAndExchange[T value](isReference bool) T {
	p, expected, replacement := popExchange[T](isReference)
	for {
		witness := T(loadVolatile(p, unsafe.Sizeof(expected)))
		if witness != expected {
			return witness
		}
		if compareAndSwap(p, expected, replacement) {
			return witness
		}
	}
}

func compareAndSwap[T value](p unsafe.Pointer, expected, replacement T) bool {
	if unsafe.Sizeof(expected) == 8 {
		return atomic.CompareAndSwapUint64((*uint64)(p), uint64(expected), uint64(replacement))
	}
	return atomic.CompareAndSwapUint32((*uint32)(p), uint32(expected), uint32(replacement))
}

// arraycopy copies where no element needs a check of its type.
func arraycopy() {
	n, toIndex, to := uint32(pop[int32]()), uint32(pop[int32]()), popObject()
	fromIndex, from := uint32(pop[int32]()), popObject()
	class := classBlock(classOf(to))
	if class.Element == 0 {
		fallBack()
	}
	if classOf(from) != classOf(to) {
		if class.CheckOffset == 0 || *at[heap.Addr](base, int(classOf(from))+int(class.CheckOffset)) != classOf(to) {
			fallBack()
		}
	}
	if int(fromIndex)+int(n) > int(length(from)) || int(toIndex)+int(n) > int(length(to)) {
		fallBack()
	}
	shift := class.ElementShift & 3
	start, size := heap.DataOffset+int(toIndex)<<shift, int(n)<<shift
	if class.Layout == meta.ReferenceArray {
		for offset := 0; offset < size; offset += 1 << heap.CardShift {
			markCard(to, start+offset)
		}
		markCard(to, start+size-1)
	}
	// This is the one call that a case makes. No register lives across it, or Go would spill them in every case.
	save()
	copy(unsafe.Slice(field[byte](to, start), size), unsafe.Slice(field[byte](from, heap.DataOffset+int(fromIndex)<<shift), size))
	restore()
	bcp = unsafe.Add(bcp, 3*bytecode.CellSize)
	dispatch()
}
