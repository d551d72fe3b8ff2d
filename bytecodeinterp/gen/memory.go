package gen

import (
	"sync/atomic"
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/zerostack"
)

func at[T any](p unsafe.Pointer, offset int) *T { return (*T)(unsafe.Add(p, offset)) }

// half returns the operand in the instruction's first cell.
func half() uint16 { return *at[uint16](bcp, 2) }

// operand returns the n-th cell after the instruction's first.
func operand[T any](n int) T { return *at[T](bcp, n*bytecode.CellSize) }

func frame() *zerostack.Fixed { return at[zerostack.Fixed](fp, zerostack.FixedOffset) }

// localsSkew is how far above local 0 the variable locals points. Without it sp would equal locals after some returns,
// and to have both values at that point Go would spill locals at every dispatch.
const localsSkew = 2 * zerostack.SlotSize

// localsOf returns the value of locals for the top frame, given its method.
func localsOf(m *meta.MethodBlock) unsafe.Pointer {
	return unsafe.Add(fp, zerostack.ReturnOffset+localsSkew+int(m.LocalsSize))
}

func methodBlock(m heap.Addr) *meta.MethodBlock { return at[meta.MethodBlock](base, int(m)) }

func classBlock(c heap.Addr) *meta.ClassBlock { return at[meta.ClassBlock](base, int(c)) }

func address(object heap.Ref) unsafe.Pointer { return unsafe.Add(base, int(object)<<heap.RefShift) }

func field[T any](object heap.Ref, offset int) *T { return at[T](address(object), offset) }

func classOf(object heap.Ref) heap.Addr { return *field[heap.Addr](object, heap.ClassOffset) }

// storeRef stores a reference. The store is a release, since it may publish the object's class and final fields.
func storeRef(p *heap.Ref, object heap.Ref) {
	if weakOrder {
		atomic.StoreUint32((*uint32)(p), uint32(object))
	} else {
		*p = object
	}
}

// markCard dirties the card that holds an offset in an object.
func markCard(object heap.Ref, offset int) {
	*at[byte](base, heap.CardsStart+(int(object)<<heap.RefShift+offset)>>heap.CardShift) = heap.Dirty
}

// Go has atomics only for 32 and 64 bits, so a narrower volatile is reached through the word that holds it.
func enclosingWord(p unsafe.Pointer) (word *uint32, shift uintptr) {
	return at[uint32](p, -int(uintptr(p)%4)), uintptr(p) % 4 * 8
}

func loadVolatile(p unsafe.Pointer, size uintptr) uint64 {
	switch size {
	case 8:
		return atomic.LoadUint64((*uint64)(p))
	case 4:
		return uint64(atomic.LoadUint32((*uint32)(p)))
	}
	word, shift := enclosingWord(p)
	return uint64(atomic.LoadUint32(word) >> shift)
}

func storeVolatile(p unsafe.Pointer, size uintptr, bits uint64) {
	switch size {
	case 8:
		atomic.StoreUint64((*uint64)(p), bits)
	case 4:
		atomic.StoreUint32((*uint32)(p), uint32(bits))
	default:
		word, shift := enclosingWord(p)
		mask := uint32(1<<(8*size)-1) << shift
		keep, set := ^mask, uint32(bits)<<shift&mask
		for done := false; !done; {
			old := atomic.LoadUint32(word)
			done = atomic.CompareAndSwapUint32(word, old, old&keep|set)
		}
	}
}
