package fdlibm

import "math"

// split writes a positive, finite x as m·2**k, with m in [1, 2).
func split(x float64) (m float64, k int) {
	m, k = math.Frexp(x)
	return mul(2, m), k - 1
}

// logSeries returns s = f/(2+f), and r such that log(1+f) = 2s + s·r.
func logSeries(f float64) (s, r float64) {
	s = f / (2 + f)
	square, c := s*s, &logCoefficients
	fourth := square * square
	return s, mul(square, poly(fourth, c[0], c[2], c[4], c[6])) + mul(fourth, poly(fourth, c[1], c[3], c[5]))
}

var logCoefficients = [...]float64{
	0x1.5555555555593p-1, 0x1.999999997fa04p-2, 0x1.2492494229359p-2, 0x1.c71c51d8e78afp-3,
	0x1.7466496cb03dep-3, 0x1.39a09d078c69fp-3, 0x1.2f112df3e5244p-3,
}

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if x <= 0 || !isFinite(x) {
		return math.Log(x)
	}
	m, k := split(x)
	fraction := high(m) & fractionMask
	if fraction >= 0x6A09C { // √2
		m, k = mul(m, 0.5), k+1
	}
	f, whole, wholeTail := m-1, mul(float64(k), ln2Head), mul(float64(k), ln2Tail)
	if f == 0 {
		return whole + wholeTail
	} else if (fraction+2)&fractionMask < 3 { // f is below 2**-20
		return whole - (mul(f*f, 0.5-mul(1.0/3, f)) - wholeTail - f)
	}
	s, r := logSeries(f)
	if 0x6147A <= fraction && fraction <= 0x6B851 { // f is at its largest
		halfSquare := mul(0.5*f, f)
		return whole - (halfSquare - (mul(s, halfSquare+r) + wholeTail) - f)
	}
	return whole - (mul(s, f-r) - wholeTail - f)
}

// Log10 returns the decimal logarithm of x.
func Log10(x float64) float64 {
	if x <= 0 || !isFinite(x) {
		return math.Log(x)
	}
	m, k := split(x)
	if k < 0 {
		m, k = mul(m, 0.5), k+1
	}
	const log2Head, log2Tail, logE = 0x1.34413509f6p-2, 0x1.9fef311f12b36p-42, 0x1.bcb7b1526e50ep-2
	return mul(float64(k), log2Tail) + mul(logE, Log(m)) + mul(float64(k), log2Head)
}

// Log1p returns the natural logarithm of 1 + x.
func Log1p(x float64) float64 {
	switch size := math.Abs(x); {
	case x <= -1 || !isFinite(x):
		return math.Log(1 + x)
	case size < 0x1p-54:
		return x
	case size < 0x1p-29:
		return x - mul(x*x, 0.5)
	}
	// Write 1+x as (1+f)·2**k, with 1+f between √½ and √2.
	f, k, lost, tiny := x, 0, 0.0, false
	if h := high(x); x > 0 && h >= 0x3FDA827A || x < 0 && h > 0x3FD2BEC3 {
		sum := x
		if x < 0x1p53 {
			if sum = 1 + x; sum >= 2 {
				lost = (1 - (sum - x)) / sum
			} else {
				lost = (x - (sum - 1)) / sum
			}
		}
		var m float64
		m, k = split(sum)
		fraction := high(m) & fractionMask
		if fraction >= 0x6A09E {
			m, k = mul(m, 0.5), k+1
		}
		f, tiny = m-1, fraction == 0 || fraction > fractionMask-3
	}
	whole, wholeTail := mul(float64(k), ln2Head), mul(float64(k), ln2Tail)+lost
	if k == 0 {
		wholeTail = 0
	}
	halfSquare := mul(0.5*f, f)
	if tiny {
		return whole - (mul(halfSquare, 1-mul(2.0/3, f)) - wholeTail - f)
	}
	s := f / (2 + f)
	r := mul(s*s, poly(s*s, logCoefficients[:]...))
	return whole - (halfSquare - (mul(s, halfSquare+r) + wholeTail) - f)
}
