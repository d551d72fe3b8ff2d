package gen

import (
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/zerostack"
)

func returns() {
	switch step.action {
	case bytecode.FastIreturn, bytecode.FastFreturn:
		returnValue(pop[int32]())
	case bytecode.FastLreturn, bytecode.FastDreturn:
		returnValue(pop[int64]())
	case bytecode.FastAreturn:
		returnValue(pop[heap.Ref]())
	case bytecode.FastZreturn:
		returnValue(pop[int32]() & 1)
	case bytecode.FastBreturn:
		returnValue(int32(int8(pop[int32]())))
	case bytecode.FastCreturn:
		returnValue(int32(uint16(pop[int32]())))
	case bytecode.FastSreturn:
		returnValue(int32(int16(pop[int32]())))
	case bytecode.FastReturn:
		popFrame()
		dispatch()
	case bytecode.FastReturnToHost:
		send(thread.MsgReturn)
	}
}

func returnValue[T value](result T) {
	popFrame()
	push(result)
	dispatch()
}

// popFrame drops the top frame with its arguments, and steps past the caller's invoke.
func popFrame() {
	sp = unsafe.Add(locals, zerostack.SlotSize-localsSkew)
	fp = unsafe.Add(nil, frame().Sender)
	publishFrame()
	locals = localsOf(methodBlock(frame().Method))
	invoke := unsafe.Add(base, frame().BCP)
	length := int(*at[uint8](invoke, 3) >> bytecode.CallSiteLengthShift) // from the high byte of the CallSite
	bcp = unsafe.Add(invoke, length*bytecode.CellSize)
}
