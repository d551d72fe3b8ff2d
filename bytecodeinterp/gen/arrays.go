package gen

import (
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
)

func arrays() {
	switch step.action {
	case bytecode.Iaload:
		push(*element[int32](popIndex()))
	case bytecode.Laload:
		push(*element[int64](popIndex()))
	case bytecode.Faload:
		push(*element[float32](popIndex()))
	case bytecode.Daload:
		push(*element[float64](popIndex()))
	case bytecode.Aaload:
		push(*element[heap.Ref](popIndex()))
	case bytecode.Baload:
		push(int32(*element[int8](popIndex())))
	case bytecode.Caload:
		push(int32(*element[uint16](popIndex())))
	case bytecode.Saload:
		push(int32(*element[int16](popIndex())))
	case bytecode.Iastore:
		storeElement(pop[int32]())
	case bytecode.Lastore:
		storeElement(pop[int64]())
	case bytecode.Fastore:
		storeElement(pop[float32]())
	case bytecode.Dastore:
		storeElement(pop[float64]())
	case bytecode.Castore, bytecode.Sastore:
		storeElement(int16(pop[int32]()))
	case bytecode.Aastore:
		aastore()
	case bytecode.Bastore:
		bastore()
	case bytecode.Arraylength:
		array := pop[heap.Ref]()
		checkNull(array)
		push(int32(length(array)))
	}
}

func length(array heap.Ref) uint32 { return *field[uint32](array, heap.LengthOffset) }

func element[T stored](array heap.Ref, index uint32) *T {
	return at[T](unsafe.Add(address(array), uintptr(index)*unsafe.Sizeof(T(0))), heap.DataOffset)
}

// popIndex pops an array and an index, and checks them. Taken as unsigned, a negative index is too large.
func popIndex() (heap.Ref, uint32) {
	index, array := uint32(pop[int32]()), pop[heap.Ref]()
	checkNull(array)
	if index >= length(array) {
		t.A, t.B = index, uint32(array)
		throw(thread.MsgIndex)
	}
	return array, index
}

func storeElement[T stored](v T) { *element[T](popIndex()) = v }

// bastore serves arrays of booleans too, which keep only the lowest bit (JVMS §6.5).
func bastore() {
	v := pop[int32]()
	array, index := popIndex()
	if classBlock(classOf(array)).Element == env.BooleanClass {
		v &= 1
	}
	*element[int8](array, index) = int8(v)
}

func aastore() {
	object := pop[heap.Ref]()
	array, index := popIndex()
	if object != heap.Null {
		component := classBlock(classOf(array)).Element
		if !isSubtype(classOf(object), component, classBlock(component).CheckOffset) {
			t.A = uint32(object)
			throw(thread.MsgArrayStore)
		}
	}
	storeRef(element[heap.Ref](array, index), object)
	markCard(array, heap.DataOffset+int(index)*heap.RefSize)
}
