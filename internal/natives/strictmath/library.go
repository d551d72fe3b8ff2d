// Package strictmath supplies the methods of java.lang.StrictMath that are native
// on JDK 17. Later JDKs have them in Java, with the same results, and there these
// serve as intrinsics. It imports vm and fdlibm.
package strictmath

import (
	"math"

	"jvm.example/jvm/internal/fdlibm"
	"jvm.example/jvm/internal/vm"
)

// Library has no state.
type Library struct{}

// New returns a Library for one VM.
func New() *Library { return &Library{} }

// Natives implements vm.Library.
func (*Library) Natives(class string) []vm.Native {
	if class != "java/lang/StrictMath" {
		return nil
	}
	return []vm.Native{
		unary("sin", fdlibm.Sin),
		unary("cos", fdlibm.Cos),
		unary("tan", fdlibm.Tan),
		unary("asin", fdlibm.Asin),
		unary("acos", fdlibm.Acos),
		unary("atan", fdlibm.Atan),
		binary("atan2", fdlibm.Atan2),
		unary("log", fdlibm.Log),
		unary("log10", fdlibm.Log10),
		unary("log1p", fdlibm.Log1p),
		unary("exp", fdlibm.Exp),
		unary("expm1", fdlibm.Expm1),
		unary("sinh", fdlibm.Sinh),
		unary("cosh", fdlibm.Cosh),
		unary("tanh", fdlibm.Tanh),

		// IEEE 754 allows these only one result.
		unary("sqrt", math.Sqrt),
		binary("IEEEremainder", math.Remainder),
	}
}

func unary(name string, f func(float64) float64) vm.Native {
	return vm.Native{Method: name, Intrinsic: true, Func: vm.Func1(func(_ *vm.Thread, x float64) (float64, error) { return f(x), nil })}
}

func binary(name string, f func(x, y float64) float64) vm.Native {
	return vm.Native{Method: name, Intrinsic: true, Func: vm.Func2(func(_ *vm.Thread, x, y float64) (float64, error) { return f(x, y), nil })}
}
