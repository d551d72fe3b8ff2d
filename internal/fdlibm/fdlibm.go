// Package fdlibm computes elementary functions to the very bits that the
// specification of java.lang.StrictMath demands: those of the algorithms of the
// Freely Distributable Math Library, version 5.3. Package math is as accurate, but
// rounds differently. This package imports no other package of the VM.
//
// Every rounding counts, so the order of operations must not change, and neither
// may the bounds between ranges, most of which are on the high word of a number.
// Go may fuse a product into a sum, so any product that is added goes through mul.
package fdlibm

import "math"

// mul returns the rounded product: the conversion forbids fusing it.
func mul(a, b float64) float64 { return float64(a * b) }

// poly evaluates c[0] + x*(c[1] + x*(c[2] + ...)).
func poly(x float64, c ...float64) float64 {
	sum := c[len(c)-1]
	for i := len(c) - 2; i >= 0; i-- {
		sum = c[i] + mul(x, sum)
	}
	return sum
}

const (
	exponentShift = 20 // within the high word
	exponentBias  = 1023
	fractionMask  = 1<<exponentShift - 1
)

// high returns the high word of |x|: its exponent and 20 bits of its fraction.
func high(x float64) int { return int(math.Float64bits(x) << 1 >> 33) }

// fromHigh returns the number with that high word, and a low word of zero.
func fromHigh(word int) float64 { return math.Float64frombits(uint64(word) << 32) }

// head returns x without its low word, which leaves few enough bits to square exactly.
func head(x float64) float64 { return math.Float64frombits(math.Float64bits(x) >> 32 << 32) }

// scale multiplies x by 2**k, if both x and the result are normal.
func scale(x float64, k int) float64 {
	return math.Float64frombits(math.Float64bits(x) + uint64(k)<<52)
}

// withSignOf negates y if x is negative.
func withSignOf(x, y float64) float64 {
	if math.Signbit(x) {
		return -y
	}
	return y
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Constants in two parts, whose sum has more precision than a float64.
const (
	halfPi, halfPiTail = 0x1.921fb54442d18p0, 0x1.1a62633145c07p-54
	ln2Head, ln2Tail   = 0x1.62e42feep-1, 0x1.a39ef35793c76p-33
)
