package gen

import (
	"math"

	"jvm.example/jvm/internal/bytecode"
)

func conversions() {
	switch step.action {
	case bytecode.I2l:
		push(int64(pop[int32]()))
	case bytecode.I2f:
		push(float32(pop[int32]()))
	case bytecode.I2d:
		push(float64(pop[int32]()))
	case bytecode.L2i:
		push(int32(pop[int64]()))
	case bytecode.L2f:
		push(float32(pop[int64]()))
	case bytecode.L2d:
		push(float64(pop[int64]()))
	case bytecode.F2i:
		push(saturate[int32](pop[float32](), math.MinInt32))
	case bytecode.F2l:
		push(saturate[int64](pop[float32](), math.MinInt64))
	case bytecode.F2d:
		push(float64(pop[float32]()))
	case bytecode.D2i:
		push(saturate[int32](pop[float64](), math.MinInt32))
	case bytecode.D2l:
		push(saturate[int64](pop[float64](), math.MinInt64))
	case bytecode.D2f:
		push(float32(pop[float64]()))
	case bytecode.I2b:
		push(int32(int8(pop[int32]())))
	case bytecode.I2c:
		push(int32(uint16(pop[int32]())))
	case bytecode.I2s:
		push(int32(int16(pop[int32]())))
	}
}

// saturate converts as Java does (JVMS §2.8). Go leaves the result to the processor where x is out of range.
func saturate[I integer, F floating](x F, least I) I {
	n := I(x)
	if inRange := x > F(least) && x < -F(least); !inRange { // as NaN is not
		n = 0
		if x < 0 {
			n = least
		} else if x > 0 {
			n = ^least
		}
	}
	return n
}
