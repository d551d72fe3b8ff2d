package gen

import (
	"math"
	"sync/atomic"
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/zerostack"
)

func intrinsics() {
	switch step.action {
	case bytecode.FastObjectInit:
		if classBlock(classOf(popObject())).HasFinalizer {
			fallBack()
		}
	case bytecode.FastGetClass:
		push(classBlock(classOf(popObject())).Mirror)
	case bytecode.FastIsInstance:
		object, class := pop[heap.Ref](), *field[heap.Addr](popObject(), int(env.MirrorClass))
		push(isInstance(object, class, classBlock(class).CheckOffset))
	case bytecode.FastStringLength:
		stringLength()
	case bytecode.FastStringCharAt:
		stringCharAt()
	case bytecode.FastFullFence:
		popObject()
		atomic.AddInt32(&t.Budget, 0)
		if weakOrder { // see heap.Fence
			atomic.LoadInt32(&t.Budget)
		}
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

// arraycopy is the one case that calls a function. No register may live across that, or Go would spill it in every case.
func arraycopy() {
	save()
	copied := copyElements(peek[heap.Ref](4), uint32(peek[int32](3)), peek[heap.Ref](2), uint32(peek[int32](1)), uint32(peek[int32](0)))
	restore()
	if !copied {
		fallBack()
	}
	sp = unsafe.Add(sp, 5*zerostack.SlotSize)
}

// copyElements copies where nothing is to be thrown, and no element needs a check of its type.
func copyElements(from heap.Ref, fromIndex uint32, to heap.Ref, toIndex, n uint32) bool {
	if from == heap.Null || to == heap.Null {
		return false
	}
	source, target := classOf(from), classOf(to)
	class := classBlock(target)
	if class.Element == 0 || source != target && (class.CheckOffset == 0 || display(source, class.CheckOffset) != target) {
		return false
	}
	if int(fromIndex)+int(n) > int(length(from)) || int(toIndex)+int(n) > int(length(to)) {
		return false
	}
	if weakOrder && (class.Layout == meta.ReferenceArray || heap.CopyTears && class.ElementShift > 0) {
		fallBack() // the native takes the care that these need
	}
	shift := class.ElementShift & 3
	start, size := heap.DataOffset+int(toIndex)<<shift, int(n)<<shift
	if class.Layout == meta.ReferenceArray {
		for offset := 0; offset < size; offset += 1 << heap.CardShift {
			markCard(to, start+offset)
		}
		markCard(to, start+size-1)
	}
	copy(unsafe.Slice(field[byte](to, start), size), unsafe.Slice(field[byte](from, heap.DataOffset+int(fromIndex)<<shift), size))
	return true
}
