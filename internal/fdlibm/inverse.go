package fdlibm

import "math"

// arcsineExcess returns asin(x)/x - 1, given the square of an x up to 1/2.
func arcsineExcess(square float64) float64 {
	return square * poly(square, 0x1.5555555555555p-3, -0x1.4d61203eb6f7dp-2, 0x1.9c1550e884455p-3,
		-0x1.48228b5688f3bp-5, 0x1.9efe07501b288p-11, 0x1.23de10dfdf709p-15) /
		poly(square, 1, -0x1.33a271c8a2d4bp1, 0x1.02ae59c598ac8p1, -0x1.6066c1b8d0159p-1, 0x1.3b8c5b12e9282p-4)
}

// halfAngle returns the sine of half of acos(|x|), what head(sine) lacks of its
// exact value, and the excess of the arcsine there.
func halfAngle(x float64) (sine, sineTail, excess float64) {
	square := mul(1-math.Abs(x), 0.5)
	sine = math.Sqrt(square)
	return sine, (square - mul(head(sine), head(sine))) / (sine + head(sine)), arcsineExcess(square)
}

// Asin returns the arcsine of x.
func Asin(x float64) float64 {
	switch size := math.Abs(x); {
	case size == 1:
		return x * halfPi
	case size < 0x1p-27:
		return x
	case size < 0.5:
		return x + mul(x, arcsineExcess(x*x))
	}
	sine, sineTail, excess := halfAngle(x) // NaN beyond 1
	if high(x) >= 0x3FEF3333 {             // 0.975
		return withSignOf(x, halfPi-(mul(2, sine+mul(sine, excess))-halfPiTail))
	}
	small := mul(2*sine, excess) - (halfPiTail - mul(2, sineTail))
	return withSignOf(x, halfPi/2-(small-(halfPi/2-mul(2, head(sine)))))
}

// Acos returns the arccosine of x.
func Acos(x float64) float64 {
	switch {
	case x == 1:
		return 0
	case x == -1:
		return math.Pi
	case math.Abs(x) < 0.5:
		return halfPi - (x - (halfPiTail - mul(x, arcsineExcess(x*x))))
	}
	sine, sineTail, excess := halfAngle(x)
	if x < 0 {
		return math.Pi - mul(2, sine+(mul(excess, sine)-halfPiTail))
	}
	return 2 * (head(sine) + (mul(excess, sine) + sineTail))
}

// Atan returns the arctangent of x.
func Atan(x float64) float64 {
	// Beyond 7/16, measure from the arctangent of 1/2, 1, 3/2 or infinity.
	var t, base, baseTail float64
	switch size := math.Abs(x); {
	case size < 0x1p-29:
		return x
	case size >= 0x1p66:
		return withSignOf(x, halfPi)
	case size < 7.0/16:
		t = size
	case size < 11.0/16:
		t, base, baseTail = (mul(2, size)-1)/(2+size), 0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56
	case size < 19.0/16:
		t, base, baseTail = (size-1)/(size+1), halfPi/2, halfPiTail/2
	case size < 39.0/16:
		t, base, baseTail = (size-1.5)/(1+mul(1.5, size)), 0x1.f730bd281f69bp-1, 0x1.007887af0cbbdp-56
	default:
		t, base, baseTail = -1/size, halfPi, halfPiTail
	}
	square := t * t
	fourth := square * square
	odd := mul(square, poly(fourth, 0x1.555555555550dp-2, 0x1.24924920083ffp-3, 0x1.745cdc54c206ep-4,
		0x1.10d66a0d03d51p-4, 0x1.97b4b24760debp-5, 0x1.0ad3ae322da11p-6))
	even := mul(fourth, poly(fourth, -0x1.999999998ebc4p-3, -0x1.c71c6fe231671p-4, -0x1.3b0f2af749a6dp-4,
		-0x1.dde2d52defd9ap-5, -0x1.2b4442c6a6c2fp-5))
	return withSignOf(x, base-(mul(t, odd+even)-baseTail-t))
}

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	if x == 0 || y == 0 || !isFinite(x) || !isFinite(y) {
		return math.Atan2(y, x) // NaN or a multiple of π/4, as IEEE 754 lays down
	} else if x == 1 {
		return Atan(y)
	}
	var angle float64
	if steepness := (high(y) - high(x)) >> exponentShift; steepness > 60 {
		angle = halfPi
	} else if x > 0 || steepness >= -60 {
		angle = Atan(math.Abs(y / x))
	}
	if x < 0 {
		angle = math.Pi - (angle - 2*halfPiTail)
	}
	return withSignOf(y, angle)
}
