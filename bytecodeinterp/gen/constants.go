package gen

import (
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
)

func constants() {
	switch step.action {
	case bytecode.Nop:
	case bytecode.AconstNull:
		push(heap.Null)
	case bytecode.FastIconst:
		push(int32(int16(half())))
	case bytecode.Lconst0, bytecode.Lconst1:
		push(int64(step.action - bytecode.Lconst0))
	case bytecode.Fconst0, bytecode.Fconst1, bytecode.Fconst2:
		push(float32(step.action - bytecode.Fconst0))
	case bytecode.Dconst0, bytecode.Dconst1:
		push(float64(step.action - bytecode.Dconst0))
	case bytecode.FastIldc:
		push(operand[int32](1))
	case bytecode.FastLldc:
		push(operand[int64](1))
	case bytecode.FastFldc:
		push(operand[float32](1))
	case bytecode.FastDldc:
		push(operand[float64](1))
	case bytecode.FastAldc:
		push(operand[heap.Ref](1))
	}
}
