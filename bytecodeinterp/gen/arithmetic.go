package gen

import (
	"math"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/thread"
)

func arithmetic() {
	switch step.action {
	case bytecode.Iadd:
		add[int32]()
	case bytecode.Ladd:
		add[int64]()
	case bytecode.Fadd:
		add[float32]()
	case bytecode.Dadd:
		add[float64]()
	case bytecode.Isub:
		sub[int32]()
	case bytecode.Lsub:
		sub[int64]()
	case bytecode.Fsub:
		sub[float32]()
	case bytecode.Dsub:
		sub[float64]()
	case bytecode.Imul:
		mul[int32]()
	case bytecode.Lmul:
		mul[int64]()
	case bytecode.Fmul:
		mul[float32]()
	case bytecode.Dmul:
		mul[float64]()
	case bytecode.Idiv:
		div[int32]()
	case bytecode.Ldiv:
		div[int64]()
	case bytecode.Fdiv:
		fdiv[float32]()
	case bytecode.Ddiv:
		fdiv[float64]()
	case bytecode.Irem:
		rem[int32]()
	case bytecode.Lrem:
		rem[int64]()
	case bytecode.Frem:
		frem[float32]()
	case bytecode.Drem:
		frem[float64]()
	case bytecode.Ineg:
		neg[int32]()
	case bytecode.Lneg:
		neg[int64]()
	case bytecode.Fneg:
		neg[float32]()
	case bytecode.Dneg:
		neg[float64]()
	case bytecode.Ishl:
		shl[int32](31)
	case bytecode.Lshl:
		shl[int64](63)
	case bytecode.Ishr:
		shr[int32](31)
	case bytecode.Lshr:
		shr[int64](63)
	case bytecode.Iushr:
		ushr[int32, uint32](31)
	case bytecode.Lushr:
		ushr[int64, uint64](63)
	case bytecode.Iand:
		and[int32]()
	case bytecode.Land:
		and[int64]()
	case bytecode.Ior:
		or[int32]()
	case bytecode.Lor:
		or[int64]()
	case bytecode.Ixor:
		xor[int32]()
	case bytecode.Lxor:
		xor[int64]()
	case bytecode.Lcmp:
		a, b := operands[int64]()
		push(bit(a > b) - bit(a < b))
	case bytecode.Fcmpl:
		cmpl[float32]()
	case bytecode.Fcmpg:
		cmpg[float32]()
	case bytecode.Dcmpl:
		cmpl[float64]()
	case bytecode.Dcmpg:
		cmpg[float64]()
	}
}

func add[T number]() {
	a, b := operands[T]()
	push(a + b)
}

func sub[T number]() {
	a, b := operands[T]()
	push(a - b)
}

// The conversion rounds the product, so that Go cannot fuse it with a later sum.
func mul[T number]() {
	a, b := operands[T]()
	push(T(a * b))
}

func fdiv[T floating]() {
	a, b := operands[T]()
	push(a / b)
}

func and[T integer]() {
	a, b := operands[T]()
	push(a & b)
}

func or[T integer]() {
	a, b := operands[T]()
	push(a | b)
}

func xor[T integer]() {
	a, b := operands[T]()
	push(a ^ b)
}

func neg[T number]() { push(-pop[T]()) }

// Go, like Java, gives the most negative integer for that integer divided by -1.
func div[T integer]() {
	a, b := operands[T]()
	checkDivisor(b)
	push(a / b)
}

func rem[T integer]() {
	a, b := operands[T]()
	checkDivisor(b)
	push(a % b)
}

func checkDivisor[T integer](divisor T) {
	if divisor == 0 {
		throw(thread.MsgDivideByZero)
	}
}

func shl[T integer](mask int32) {
	distance := pop[int32]() & mask
	push(pop[T]() << distance)
}

func shr[T integer](mask int32) {
	distance := pop[int32]() & mask
	push(pop[T]() >> distance)
}

func ushr[T integer, U uint32 | uint64](mask int32) {
	distance := pop[int32]() & mask
	push(T(U(pop[T]()) >> distance))
}

// cmpl gives -1 where either operand is NaN.
func cmpl[T floating]() {
	a, b := operands[T]()
	push(bit(a > b) + bit(a >= b) - 1)
}

// cmpg gives 1 where either operand is NaN.
func cmpg[T floating]() {
	a, b := operands[T]()
	push(1 - bit(a < b) - bit(a <= b))
}

func bit(condition bool) int32 {
	var n int32
	if condition {
		n = 1
	}
	return n
}

func frem[T floating]() {
	a, b := operands[T]()
	push(T(fmod(float64(a), float64(b))))
}

// fmod returns the exact remainder of a division that truncates, by long division of the significands.
func fmod(x, y float64) float64 {
	absX, absY := math.Abs(x), math.Abs(y)
	if absX < absY {
		return x
	}
	if !(absX <= math.MaxFloat64 && absY > 0) {
		return x * y / (x * y) // NaN
	}
	remainder, high := unpack(absX)
	divisor, low := unpack(absY)
	for remainder %= divisor; high > low; remainder %= divisor {
		shift := min(high-low, 64-53)
		remainder <<= shift
		high -= shift
	}
	ulp := absY / float64(int64(divisor))
	return math.Float64frombits(math.Float64bits(float64(int64(remainder))*ulp) | math.Float64bits(x)>>63<<63)
}

// unpack returns the significand and the biased exponent of a finite number that is not negative.
func unpack(x float64) (significand, exponent uint64) {
	bits := math.Float64bits(x)
	e := max(bits>>52, 1)
	return bits - (e-1)<<52, e
}
