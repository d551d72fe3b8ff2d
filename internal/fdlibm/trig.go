package fdlibm

import "math"

// Sin returns the sine of x.
func Sin(x float64) float64 {
	if high(x) <= highQuarterPi {
		return sinNearZero(x, 0, false)
	}
	return shiftedSine(x, 0)
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	if high(x) <= highQuarterPi {
		return cosNearZero(x, 0)
	}
	return shiftedSine(x, 1)
}

// shiftedSine returns the sine of x plus some quarter turns.
func shiftedSine(x float64, quarters int) float64 {
	if !isFinite(x) {
		return math.NaN()
	}
	n, r, tail := reduce(x)
	switch (n + quarters) & 3 {
	case 0:
		return sinNearZero(r, tail, true)
	case 1:
		return cosNearZero(r, tail)
	case 2:
		return -sinNearZero(r, tail, true)
	}
	return -cosNearZero(r, tail)
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	if high(x) <= highQuarterPi {
		return tanNearZero(x, 0, false)
	} else if !isFinite(x) {
		return math.NaN()
	}
	n, r, tail := reduce(x)
	return tanNearZero(r, tail, n&1 != 0)
}

// The functions below take x + tail, which is at most about π/4.

func sinNearZero(x, tail float64, reduced bool) float64 {
	if math.Abs(x) < 0x1p-27 {
		return x
	}
	const first = -0x1.5555555555549p-3
	square := x * x
	cube := square * x
	rest := poly(square, 0x1.111111110f8a6p-7, -0x1.a01a019c161d5p-13, 0x1.71de357b1fe7dp-19,
		-0x1.ae5e68a2b9cebp-26, 0x1.5d93a5acfd57cp-33)
	if !reduced {
		return x + mul(cube, poly(square, first, rest))
	}
	return x - (mul(square, mul(0.5, tail)-mul(cube, rest)) - tail - mul(cube, first))
}

func cosNearZero(x, tail float64) float64 {
	if math.Abs(x) < 0x1p-27 {
		return 1
	}
	square := x * x
	rest := square * poly(square, 0x1.555555555554cp-5, -0x1.6c16c16c15177p-10, 0x1.a01a019cb159p-16,
		-0x1.27e4f809c52adp-22, 0x1.1ee9ebdb4b1c4p-29, -0x1.8fae9be8838d4p-37)

	// Taking the same short number from both 1 and x²/2 is exact, and keeps bits in their difference.
	var offset float64
	if h := high(x); h > 0x3FE90000 { // 0.78125
		offset = 0.28125
	} else if h >= 0x3FD33333 { // 0.3
		offset = mul(fromHigh(h), 0.25)
	}
	return 1 - offset - (mul(0.5, square) - offset - (mul(square, rest) - mul(x, tail)))
}

// tanNearZero returns the tangent, or if turned that of a quarter turn more: -1/tan.
func tanNearZero(x, tail float64, turned bool) float64 {
	if math.Abs(x) < 0x1p-28 {
		if turned {
			return negativeReciprocal(x, tail)
		}
		return x
	}
	// Near π/4 the series converges slowly, so work with the distance from there.
	original, reflected := x, high(x) >= 0x3FE59428 // 0.6744
	if reflected {
		x, tail = (halfPi/2-math.Abs(x))+(halfPiTail/2-withSignOf(x, tail)), 0
	}
	square := x * x
	cube, fourth := square*x, square*square
	odd := poly(fourth, 0x1.111111110fe7ap-3, 0x1.664f48406d637p-6, 0x1.d6d22c9560328p-9,
		0x1.344d8f2f26501p-11, 0x1.47e88a03792a6p-14, -0x1.375cbdb605373p-16)
	even := mul(square, poly(fourth, 0x1.ba1ba1bb341fep-5, 0x1.226e3e96e8493p-7, 0x1.7dbc8fee08315p-10,
		0x1.026f71a8d1068p-12, 0x1.2b80f32f0a7e9p-14, 0x1.b2a7074bf7ad4p-16))
	rest := tail + mul(square, mul(cube, odd+even)+tail) + mul(0x1.5555555555563p-2, cube)

	switch tan := x + rest; {
	case reflected:
		unit := 1.0
		if turned {
			unit = -1
		}
		return withSignOf(original, unit-mul(2, x-(tan*tan/(tan+unit)-rest)))
	case turned:
		return negativeReciprocal(x, rest)
	default:
		return tan
	}
}

// negativeReciprocal returns -1/(a+b), refined by a step of Newton's method.
func negativeReciprocal(a, b float64) float64 {
	sum := a + b
	estimate := -1 / sum
	sumTail, short := b-(head(sum)-a), head(estimate)
	return short + mul(estimate, 1+mul(short, head(sum))+mul(short, sumTail))
}
