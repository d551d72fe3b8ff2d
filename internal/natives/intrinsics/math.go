package intrinsics

import (
	"math"
	"math/bits"

	"jvm.example/jvm/internal/vm"
)

// mathRows has the methods whose results IEEE 754 fixes. Package strictmath has the elementary functions.
func mathRows() []vm.Native {
	return []vm.Native{
		brief("floor", rounding(math.Floor)),
		brief("ceil", rounding(math.Ceil)),
		brief("rint", rounding(math.RoundToEven)),
		brief("multiplyHigh", vm.Func2(multiplyHigh)),
		row("fma", vm.Func3(fmaDouble)),
		row("fma", vm.Func3(fmaFloat)),
	}
}

// The bits of a NaN that comes out depend on how it was computed, so those are left to the bytecode.
func unlessNaN[F float32 | float64](result F) (F, error) {
	if math.IsNaN(float64(result)) {
		return 0, vm.ErrDeclined
	}
	return result, nil
}

func rounding(round func(float64) float64) vm.Func {
	return vm.Func1(func(_ *vm.Thread, x float64) (float64, error) { return unlessNaN(round(x)) })
}

func multiplyHigh(_ *vm.Thread, x, y int64) (int64, error) {
	high, _ := bits.Mul64(uint64(x), uint64(y))
	return int64(high) - x>>63&y - y>>63&x, nil
}

func fmaDouble(_ *vm.Thread, a, b, c float64) (float64, error) { return unlessNaN(math.FMA(a, b, c)) }

// fmaFloat works in doubles, in which the product is exact. It rounds the sum to odd, so that to round again does no harm.
func fmaFloat(_ *vm.Thread, a, b, c float32) (float32, error) {
	product, addend := float64(float64(a)*float64(b)), float64(c)
	sum := product + addend
	share := sum - product
	lost := (product - (sum - share)) + (addend - share)
	if lost != 0 && !math.IsInf(sum, 0) && math.Float64bits(sum)&1 == 0 {
		sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return unlessNaN(float32(sum))
}
