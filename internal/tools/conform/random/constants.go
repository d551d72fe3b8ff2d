package random

import (
	"fmt"
	"math"
	"strconv"
)

// constant returns an instruction that pushes a value which the stitcher knows.
func (g *generator) constant(k kind) string {
	switch {
	case k == "I" || k == "J":
		return g.integerConstant(k, g.integer())
	case k.isReference() && g.oneIn(24):
		return "aconst_null"
	case k == object && g.oneIn(2):
		return g.ldc(pick(g, []string{"string:text", "string:", "class:Node"}))
	case k == node && g.oneIn(2): // only its class is known
		return fmt.Sprintf("new %s, dup, iconst_2, invokespecial %[1]s.<init>:(I)V", pick(g, nodeClasses))
	case k == node && g.oneIn(2):
		return self.input()
	case k.isReference():
		return "getstatic R." + constantField + ":" + k.descriptor()
	case g.oneIn(3):
		return k.prefix() + "const_" + strconv.Itoa(g.IntN(4-k.slots()))
	case k == "F":
		return g.ldc(g.realConstant(k))
	}
	return "ldc2_w " + g.realConstant(k)
}

// integer returns a number that is small, or near a power of two, or any.
func (g *generator) integer() int64 {
	switch g.IntN(8) {
	case 0, 1, 2:
		return g.Int64N(8) - 2
	case 3:
		return g.Int64() >> g.IntN(64) * pick(g, []int64{1, -1})
	case 4:
		return 1 << g.IntN(64)
	}
	return pick(g, []int64{1, 1, -1})<<pick(g, []int{3, 5, 6, 7, 8, 15, 16, 24, 31, 31, 32, 63}) + g.Int64N(3) - 1
}

func (g *generator) divisor() int64 {
	for {
		if n := g.integer(); int32(n) != 0 {
			return n
		}
	}
}

func (g *generator) integerConstant(k kind, n int64) string {
	if k == "J" {
		if n == 0 || n == 1 {
			return fmt.Sprint("lconst_", n)
		}
		return fmt.Sprint("ldc2_w long:", n)
	}
	switch n = int64(int32(n)); {
	case n == -1:
		return "iconst_m1"
	case n >= 0 && n <= 5:
		return fmt.Sprint("iconst_", n)
	case n == int64(int8(n)):
		return fmt.Sprint("bipush ", n)
	case n == int64(int16(n)):
		return fmt.Sprint("sipush ", n)
	}
	return g.ldc(fmt.Sprint("int:", n))
}

// realConstant returns a constant of the pool.
func (g *generator) realConstant(k kind) string {
	x := float64(g.integer()) / pick(g, []float64{1, 1, 2, 10})
	if g.oneIn(3) {
		x = pick(g, []float64{math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1),
			math.MaxFloat32, math.SmallestNonzeroFloat32, math.MaxFloat64, math.SmallestNonzeroFloat64})
	}
	if k == "F" {
		if math.Abs(x) > math.MaxFloat32 {
			x = math.Copysign(math.Inf(1), x)
		}
		return fmt.Sprint("float:", float32(x))
	}
	return fmt.Sprint("double:", x)
}

func (g *generator) ldc(constant string) string {
	const room = 100 // a string takes two of the 255 indexes that ldc reaches
	if g.shorts++; g.shorts > room || g.oneIn(8) {
		return "ldc_w " + constant
	}
	return "ldc " + constant
}
