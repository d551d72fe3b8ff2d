package fdlibm

import "math"

// The high words of π/4, π/2, 3π/4 and 2**19 π.
const (
	highQuarterPi      = 0x3FE921FB
	highHalfPi         = 0x3FF921FB
	highThreeQuarterPi = 0x4002D97C
	highModerate       = 0x413921FB
)

// halfPiParts holds π/2 in heads of 33 bits, whose multiples are exact, each with
// all that follows it.
var halfPiParts = [...]struct{ head, tail float64 }{
	{0x1.921fb544p0, 0x1.0b4611a626331p-34},
	{0x1.0b4611a6p-34, 0x1.3198a2e037073p-69},
	{0x1.3198a2ep-69, 0x1.b839a252049c1p-104},
}

// reduce writes a finite x beyond π/4 as n quarter turns plus r + tail. Only the
// low bits of n are right.
func reduce(x float64) (n int, r, tail float64) {
	switch h := high(x); {
	case x < 0:
		n, r, tail = reduce(-x)
		return -n, -r, -tail
	case h < highThreeQuarterPi:
		x -= halfPiParts[0].head
		rest := halfPiParts[0].tail
		if h == highHalfPi {
			x, rest = x-halfPiParts[1].head, halfPiParts[1].tail
		}
		return 1, x - rest, x - (x - rest) - rest
	case h <= highModerate:
		return reduceModerate(x)
	}
	return reduceHuge(x)
}

// reduceModerate subtracts a multiple of π/2, with a further part of it each time
// that too many bits cancel.
func reduceModerate(x float64) (n int, r, tail float64) {
	n = int(mul(x, 0x1.45f306dc9c883p-1) + 0.5) // 2/π
	turns := float64(n)
	left, rest := x-mul(turns, halfPiParts[0].head), mul(turns, halfPiParts[0].tail)
	if n >= 32 || high(x) == high(turns*halfPi) {
		for i, tolerable := range [...]int{16, 49} {
			if high(x)>>exponentShift-high(left-rest)>>exponentShift <= tolerable {
				break
			}
			part := mul(turns, halfPiParts[i+1].head)
			next := left - part
			left, rest = next, mul(turns, halfPiParts[i+1].tail)-(left-next-part)
		}
	}
	return n, left - rest, left - (left - rest) - rest
}

// Huge arguments are multiplied by 2/π in digits of 24 bits (Payne and Hanek).
const (
	digitBits   = 24
	digitMask   = 1<<digitBits - 1
	guardDigits = 4 // how many must follow the first digit of the fraction that is not zero
)

var twoOverPi = [...]int32{
	0xA2F983, 0x6E4E44, 0x1529FC, 0x2757D1, 0xF534DD, 0xC0DB62, 0x95993C, 0x439041, 0xFE5163, 0xABDEBB, 0xC561B7,
	0x246E3A, 0x424DD2, 0xE00649, 0x2EEA09, 0xD1921C, 0xFE1DEB, 0x1CB129, 0xA73EE8, 0x8235F5, 0x2EBB44, 0x84E99C,
	0x7026B4, 0x5F7E41, 0x3991D6, 0x398353, 0x39F49C, 0x845F8B, 0xBDF928, 0x3B1FF8, 0x97FFDE, 0x05980F, 0xEF2F11,
	0x8B5A0A, 0x6D1F6D, 0x367ECF, 0x27CB09, 0xB74F46, 0x3F669E, 0x5FEA2D, 0x7527BA, 0xC7EBE5, 0xF17B3D, 0x0739F7,
	0x8A5292, 0xEA6BFB, 0x5FB11F, 0x8D5D08, 0x560330, 0x46FC7B, 0x6BABF0, 0xCFBC20, 0x9AF436, 0x1DA9E3, 0x91615E,
}

var halfPiDigits = [guardDigits + 1]float64{0x1.921fb4p0, 0x1.4442dp-24, 0x1.846988p-48, 0x1.8cc516p-72, 0x1.01b838p-96}

// maxDigits is more than any product has: no float64 is within 2**-62 of a multiple of π/2.
const maxDigits = 16

// wide is a number in digits, the least significant first.
type wide [maxDigits]int64

// carry brings each digit into range, which gives a negative number its two's complement.
func (w *wide) carry() {
	var over int64
	for i, digit := range w {
		w[i], over = (digit+over)&digitMask, (digit+over)>>digitBits
	}
}

func (w *wide) bit(i int) int { return int(w[i/digitBits] >> (i % digitBits) & 1) }

// truncate drops all but the lowest bits, and returns how many digits are left without leading zeros.
func (w *wide) truncate(bits int) (size int) {
	size = bits/digitBits + 1
	w[size-1] &= 1<<(bits%digitBits) - 1
	for size > 0 && w[size-1] == 0 {
		size--
	}
	return size
}

// quarterTurns returns x·2/π as product·2**-point, from the given number of columns of the
// long multiplication. It starts at the first column that can contribute less than a multiple of 8.
func quarterTurns(x float64, columns int) (product wide, point int) {
	mantissa := int64(math.Float64bits(x)&(1<<52-1) | 1<<52)
	digits := [...]int64{mantissa >> 29, mantissa >> 5 & digitMask, mantissa << 19 & digitMask}
	exponent := high(x)>>exponentShift - exponentBias - (digitBits - 1) // of the first digit's unit
	first := max((exponent-3)/digitBits, 0)
	for column := first; column < first+columns; column++ {
		for i, digit := range digits[:min(column+1, len(digits))] {
			product[first+columns-1-column] += digit * int64(twoOverPi[column-i])
		}
	}
	product.carry()
	return product, digitBits*(first+columns) - exponent
}

func reduceHuge(x float64) (n int, r, tail float64) {
	// The fraction is the distance to the nearest integer. Each leading digit that cancels calls for another column.
	var fraction wide
	var point, size, roundsUp int
	for columns := guardDigits + 1; size <= guardDigits; columns += guardDigits + 1 - size {
		fraction, point = quarterTurns(x, columns)
		roundsUp = fraction.bit(point - 1)
		n = fraction.bit(point+1)<<1 + fraction.bit(point) + roundsUp
		if roundsUp == 1 {
			for i := range fraction {
				fraction[i] = -fraction[i]
			}
			fraction.carry()
		}
		size = fraction.truncate(point)
	}

	// Multiply by π/2, again by columns, the largest first.
	var columns, digits [maxDigits]float64
	unit := math.Ldexp(1, digitBits*(size-1)-point)
	for i := range size {
		digits[i], unit = float64(fraction[size-1-i])*unit, unit/(1<<digitBits)
		for k, factor := range halfPiDigits[:min(i, guardDigits)+1] {
			columns[i] += mul(factor, digits[i-k])
		}
	}
	for i := range size {
		r += columns[size-1-i]
	}
	tail = -r
	for _, column := range columns[:size] {
		tail += column
	}
	sign := float64(1 - 2*roundsUp)
	return n, mul(sign, r), mul(sign, tail)
}
