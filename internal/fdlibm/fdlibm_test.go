package fdlibm

import (
	"bytes"
	"encoding/binary"
	"flag"
	"maps"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"jvm.example/jvm/internal/jdk/jdktest"
)

var rounds = flag.Int("rounds", 5000, "how many random arguments of each kind to try")

// arguments returns pairs: of special values, and of random ones of every
// magnitude and next to the places where an algorithm changes its method.
func arguments() (pairs []float64) {
	special := []float64{0, 1, 0.5, 2, 22, math.Pi, math.Inf(1), math.NaN(), math.MaxFloat64, math.SmallestNonzeroFloat64,
		expOverflow, expUnderflow, 0x1.633ce8fb9f87dp9, 0x1.633ce8fb9f87ep9, 0x1.6ac5b262ca1ffp849}
	for _, x := range special {
		for _, y := range special {
			pairs = append(pairs, x, y, -x, y, x, -y, -x, -y)
		}
	}
	bounds := []float64{0.3, 0.78125, 0.6744, 0.975, 7.0 / 16, 11.0 / 16, 19.0 / 16, 39.0 / 16, 1.38, 1.42, math.Sqrt2, math.Sqrt2 - 1,
		1 - math.Sqrt2/2, math.Ln2 / 2, math.Ln2 * 1.5, math.Ln2 * 56, math.Pi / 4, math.Pi * 0.75, math.Pi * (1 << 19), 22, expOverflow}
	random := rand.New(rand.NewPCG(1, 2))
	nudge := func(x float64) float64 {
		return math.Float64frombits(math.Float64bits(x) + uint64(int64(random.Uint64())>>(28+random.IntN(36))))
	}
	for range *rounds {
		power := math.Ldexp(1, random.IntN(140)-70)
		for _, x := range []float64{
			math.Float64frombits(random.Uint64()), random.Float64(), random.Float64() * 50, random.Float64() * 800,
			random.Float64() * power, nudge(power), nudge(power - 1), nudge(bounds[random.IntN(len(bounds))]),
			nudge(float64(1+random.IntN(1<<random.IntN(30))) * math.Pi / 2),
		} {
			pairs = append(pairs, x, random.NormFloat64(), -x, nudge(-x*power))
		}
	}
	return pairs
}

func TestGivesTheBitsOfStrictMath(t *testing.T) {
	functions := map[string]func(x, y float64) float64{"atan2": Atan2, "IEEEremainder": math.Remainder}
	for name, f := range map[string]func(float64) float64{
		"sin": Sin, "cos": Cos, "tan": Tan, "asin": Asin, "acos": Acos, "atan": Atan, "log": Log, "log10": Log10,
		"log1p": Log1p, "exp": Exp, "expm1": Expm1, "sinh": Sinh, "cosh": Cosh, "tanh": Tanh,
	} {
		functions[name] = func(x, _ float64) float64 { return f(x) }
	}
	names, pairs := slices.Sorted(maps.Keys(functions)), arguments()
	input, _ := binary.Append(nil, binary.BigEndian, pairs)
	oracle := exec.Command(filepath.Join(jdktest.Newest(t).Home, "bin", "java"), append([]string{"testdata/Oracle.java"}, names...)...)
	oracle.Stdin = bytes.NewReader(input)
	output, err := oracle.Output()
	if err != nil || len(output) != len(names)*len(input)/2 {
		t.Fatalf("the oracle gave %d bytes: %v", len(output), err)
	}
	for _, name := range names {
		faults := 0
		for pair := range slices.Chunk(pairs, 2) {
			got, want := functions[name](pair[0], pair[1]), math.Float64frombits(binary.BigEndian.Uint64(output))
			if output = output[8:]; math.Float64bits(got) != math.Float64bits(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
				if faults++; faults <= 3 {
					t.Errorf("%s%x = %x, want %x", name, pair, got, want)
				}
			}
		}
	}
}
