package gen

import (
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
)

// fields has the forms that bytecode.Access describes: getfield, putstatic, Unsafe.getInt and their kind.
func fields() {
	switch step.access.Type {
	case bytecode.TBoolean:
		access[uint8, int32]()
	case bytecode.TByte:
		access[int8, int32]()
	case bytecode.TChar:
		access[uint16, int32]()
	case bytecode.TShort:
		access[int16, int32]()
	case bytecode.TInt, bytecode.TFloat:
		access[int32, int32]()
	case bytecode.TLong:
		access[int64, int64]()
	case bytecode.TDouble:
		if step.access.Volatile {
			access[int64, int64]()
		} else {
			access[float64, float64]()
		}
	case bytecode.TReference:
		access[heap.Ref, heap.Ref]()
	}
}

// access loads or stores a field of type F, which the expression stack holds as a V.
func access[F stored, V value]() {
	if step.access.Put {
		put(F(pop[V]()))
	} else {
		push(V(get[F]()))
	}
}

func get[F stored]() F {
	v := load(field[F](popHolder()))
	if step.access.Type == bytecode.TBoolean && step.access.Holder == bytecode.OfUnsafe {
		return F(bit(v != 0))
	}
	return v
}

func load[F stored](p *F) F {
	if step.access.Volatile {
		return F(loadVolatile(unsafe.Pointer(p), unsafe.Sizeof(*p)))
	}
	return *p
}

func put[F stored](v F) {
	object, offset := popHolder()
	p := field[F](object, offset)
	if step.access.Type == bytecode.TBoolean {
		v = F(uint8(v) & 1)
	}
	switch {
	case step.access.Volatile:
		storeVolatile(unsafe.Pointer(p), unsafe.Sizeof(v), uint64(v))
	case step.access.Type == bytecode.TReference:
		storeRef((*heap.Ref)(unsafe.Pointer(p)), heap.Ref(v))
	default:
		*p = v
	}
	if step.access.Type == bytecode.TReference {
		markCard(object, 0)
		if step.access.Holder == bytecode.OfUnsafe { // the object may be an array
			markCard(object, offset)
		}
	}
}

// popHolder returns the object that holds the field, and the field's offset in it.
func popHolder() (heap.Ref, int) {
	switch step.access.Holder {
	case bytecode.OfClass:
		return operand[heap.Ref](2), int(operand[uint32](1))
	case bytecode.OfUnsafe:
		return popUnsafe()
	}
	object := pop[heap.Ref]()
	checkNull(object)
	return object, int(operand[uint32](1))
}

// popUnsafe pops the receiver, the object and the offset that a method of Unsafe takes. With no object
// the offset is a raw address, which may fault, and that is left to the native method.
func popUnsafe() (heap.Ref, int) {
	offset, object, receiver := pop[int64](), pop[heap.Ref](), pop[heap.Ref]()
	if object == heap.Null || receiver == heap.Null {
		fallBack()
	}
	return object, int(offset)
}
