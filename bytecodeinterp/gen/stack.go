package gen

import "jvm.example/jvm/internal/bytecode"

// In each case a is the top slot, b the one below it, and so on.
func stack() {
	switch step.action {
	case bytecode.Pop:
		pop[slot]()
	case bytecode.Pop2:
		operands[slot]()
	case bytecode.Dup:
		push(peek[slot](0))
	case bytecode.DupX1:
		b, a := operands[slot]()
		push(a)
		pushTwo(b, a)
	case bytecode.DupX2:
		b, a := operands[slot]()
		pushTwo(a, pop[slot]())
		pushTwo(b, a)
	case bytecode.Dup2:
		pushTwo(peek[slot](1), peek[slot](0))
	case bytecode.Dup2X1:
		b, a := operands[slot]()
		c := pop[slot]()
		pushTwo(b, a)
		push(c)
		pushTwo(b, a)
	case bytecode.Dup2X2:
		b, a := operands[slot]()
		d, c := operands[slot]()
		pushTwo(b, a)
		pushTwo(d, c)
		pushTwo(b, a)
	case bytecode.Swap:
		b, a := operands[slot]()
		pushTwo(a, b)
	}
}

// operands pops two values, and returns them in the order in which they were pushed.
func operands[T value]() (T, T) {
	right := pop[T]()
	return pop[T](), right
}

func pushTwo(first, second slot) {
	push(first)
	push(second)
}
