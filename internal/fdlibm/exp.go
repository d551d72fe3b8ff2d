package fdlibm

import "math"

// The arguments beyond which the exponential overflows, and rounds to zero.
const (
	expOverflow  = 0x1.62e42fefa39efp9
	expUnderflow = -0x1.74910d52d3051p9
)

// halvings writes x as k·ln 2 + r - excess, with r at most about ½ ln 2.
func halvings(x float64) (k int, r, excess float64) {
	if h := high(x); h >= 0x3FF0A2B2 { // 1.5 ln 2
		k = int(mul(0x1.71547652b82fep0, x) + math.Copysign(0.5, x))
	} else if h > 0x3FD62E42 { // 0.5 ln 2
		k = int(math.Copysign(1, x))
	}
	return k, x - mul(float64(k), ln2Head), mul(float64(k), ln2Tail)
}

// Exp returns e**x.
func Exp(x float64) float64 {
	switch {
	case x > expOverflow || math.IsNaN(x):
		return x * math.MaxFloat64
	case x < expUnderflow:
		return 0
	case math.Abs(x) < 0x1p-28:
		return 1 + x
	}
	k, rough, excess := halvings(x)
	r := rough - excess
	c := r - mul(r*r, poly(r*r, 0x1.555555555553ep-3, -0x1.6c16c16bebd93p-9, 0x1.1566aaf25de2cp-14,
		-0x1.bbd41c5d26bf1p-20, 0x1.6376972bea4d0p-25))
	y := 1 - (excess - r*c/(2-c) - rough)
	if k < -1021 {
		return mul(scale(y, k+1000), 0x1p-1000)
	}
	return scale(y, k)
}

// Expm1 returns e**x - 1.
func Expm1(x float64) float64 {
	switch {
	case x > expOverflow || math.IsNaN(x):
		return x * math.MaxFloat64
	case x < 0 && high(x) >= 0x4043687A: // 56 ln 2
		return -1
	case math.Abs(x) < 0x1p-54:
		return x
	}
	k, rough, excess := halvings(x)
	r := rough - excess
	half := 0.5 * r
	halfSquare := mul(r, half)
	series := poly(halfSquare, 1, -0x1.11111111110f4p-5, 0x1.a01a019fe5585p-10, -0x1.4ce199eaadbb7p-14,
		0x1.0cfca86e65239p-18, -0x1.afdb76e09c32dp-23)
	t := 3 - mul(series, half)
	lost := rough - r - excess

	// e**r - 1 is r - shortfall. Scale that so as to lose the fewest bits to the 1.
	shortfall := mul(r, mul(halfSquare, (series-t)/(6-mul(r, t)))-lost) - lost - halfSquare
	switch {
	case k == 0:
		return r - shortfall
	case k == -1:
		return mul(0.5, r-shortfall) - 0.5
	case k == 1 && r < -0.25:
		return mul(-2, shortfall-(r+0.5))
	case k == 1:
		return 1 + mul(2, r-shortfall)
	case k < 0 || k > 56:
		return scale(1-(shortfall-r), k) - 1
	case k < 20:
		return scale(1-scale(1, -k)-(shortfall-r), k)
	}
	return scale(r-(shortfall+scale(1, -k))+1, k)
}

// halfExp returns e**x / 2 for an x of 22 or more, even where e**x overflows.
func halfExp(x float64) float64 {
	if high(x) < 0x40862E42 {
		return 0.5 * Exp(x)
	} else if x > 0x1.633ce8fb9f87dp9 {
		return math.Inf(1)
	}
	root := Exp(0.5 * x)
	return 0.5 * root * root
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	size := math.Abs(x)
	if size < 0x1p-28 {
		return x
	} else if size >= 22 {
		return withSignOf(x, halfExp(size))
	}
	t := Expm1(size)
	if size < 1 {
		return math.Copysign(0.5, x) * (mul(2, t) - t*t/(t+1))
	}
	return math.Copysign(0.5, x) * (t + t/(t+1))
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	size := math.Abs(x)
	if high(x) < 0x3FD62E43 { // 0.5 ln 2
		t := Expm1(size)
		return 1 + t*t/mul(2, 1+t)
	} else if size >= 22 {
		return halfExp(size)
	}
	t := Exp(size)
	return mul(0.5, t) + 0.5/t
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < 0x1p-55:
		return x
	case size >= 22:
		return math.Copysign(1, x)
	case size >= 1:
		return withSignOf(x, 1-2/(Expm1(mul(2, size))+2))
	default:
		t := Expm1(mul(-2, size))
		return withSignOf(x, -t/(t+2))
	}
}
