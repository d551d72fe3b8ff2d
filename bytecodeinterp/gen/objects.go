package gen

import (
	"sync/atomic"
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
)

func objects() {
	switch step.action {
	case bytecode.FastNew:
		push(allocate(uint64(operand[uint32](2))))
	case bytecode.FastNewarray:
		newarray()
	case bytecode.Multianewarray:
		send(thread.MsgExecute)
	case bytecode.FastCheckcast:
		checkcast()
	case bytecode.FastInstanceof:
		push(isInstance(pop[heap.Ref](), operand[heap.Addr](1), operand[uint32](2)))
	case bytecode.Athrow:
		exception := pop[heap.Ref]()
		checkNull(exception)
		t.A = uint32(exception)
		throw(thread.MsgThrow)
	}
}

// allocate takes an object of the instruction's class from the thread's buffer. The size is in words of 8 bytes.
func allocate(size uint64) heap.Ref {
	object := t.TLAB.Top
	if size > uint64(t.TLAB.End-object) {
		send(thread.MsgExecute)
	}
	t.TLAB.Top = object + heap.Ref(size)
	*field[heap.Addr](object, heap.ClassOffset) = operand[heap.Addr](1)
	return object
}

// Taken as unsigned, a negative length fits in no buffer, so the runtime sees it.
func newarray() {
	n := uint32(pop[int32]())
	array := allocate((heap.DataOffset + uint64(n)<<(half()&3) + 7) >> heap.RefShift)
	*field[uint32](array, heap.LengthOffset) = n
	push(array)
}

func checkcast() {
	object := peek[heap.Ref](0)
	if object != heap.Null {
		if !isSubtype(classOf(object), operand[heap.Addr](1), operand[uint32](2)) {
			t.A = uint32(object)
			throw(thread.MsgClassCast)
		}
	}
}

func isInstance(object heap.Ref, target heap.Addr, checkOffset uint32) int32 {
	if object == heap.Null {
		return 0
	}
	return bit(isSubtype(classOf(object), target, checkOffset))
}

// isSubtype asks the class's display if the target has a place in displays, and its lookup table if not.
func isSubtype(class, target heap.Addr, checkOffset uint32) bool {
	if checkOffset != 0 {
		return display(class, checkOffset) == target
	}
	return lookUp(class, target, thread.MsgSubtype) != 0
}

func display(class heap.Addr, offset uint32) heap.Addr {
	return *at[heap.Addr](unsafe.Add(base, offset), int(class))
}

// lookUp is meta.ClassBlock.Find. Where the key is missing, it sends the message that has it added.
func lookUp(class, key heap.Addr, missing thread.Message) uint32 {
	block := classBlock(class)
	for probe := uint32(key); ; probe += meta.LookupEntrySize {
		mask := acquire(&block.LookupMask)
		table := acquire((*uint32)(&block.Lookup))
		entry := atomic.LoadUint64(at[uint64](base, int(table+probe&mask)))
		if heap.Addr(entry) == key {
			return uint32(entry >> 32)
		}
		if entry == 0 {
			t.A, t.B = uint32(key), uint32(class)
			send(missing)
		}
	}
}
