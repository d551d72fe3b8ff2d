package bytecodeinterp

import (
	"math"
	"math/rand/v2"
	"testing"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/thread"
)

func i32(v int32) uint64   { return uint64(uint32(v)) }
func i64(v int64) uint64   { return uint64(v) }
func f32(v float32) uint64 { return uint64(math.Float32bits(v)) }
func f64(v float64) uint64 { return math.Float64bits(v) }

// apply runs one instruction that has no operands but those on the stack.
func (m *machine) apply(op bytecode.Op, args ...uint64) uint64 {
	m.reset()
	for i, arg := range args {
		m.Push(arg, bytecode.TypeOf(op.Info().Pops[i:]).Slots())
	}
	m.cells[0] = bytecode.Cell(op)
	m.run()
	return *m.SP.Word()
}

func TestArithmeticFollowsJavaAtTheEdges(t *testing.T) {
	nan, inf, minusZero := math.NaN(), math.Inf(1), math.Copysign(0, -1)
	m := newMachine(t)
	for _, c := range []struct {
		op   bytecode.Op
		args []uint64
		want uint64
	}{
		{bytecode.Iadd, []uint64{i32(math.MaxInt32), 1}, i32(math.MinInt32)},
		{bytecode.Idiv, []uint64{i32(math.MinInt32), i32(-1)}, i32(math.MinInt32)},
		{bytecode.Irem, []uint64{i32(math.MinInt32), i32(-1)}, 0},
		{bytecode.Ldiv, []uint64{i64(math.MinInt64), i64(-1)}, i64(math.MinInt64)},
		{bytecode.Lrem, []uint64{i64(-7), 2}, i64(-1)},
		{bytecode.Ishl, []uint64{1, 33}, 2},
		{bytecode.Ishr, []uint64{i32(-8), i32(-31)}, i32(-4)},
		{bytecode.Iushr, []uint64{i32(-1), 28}, 15},
		{bytecode.Lushr, []uint64{i64(-1), 124}, 15},
		{bytecode.I2b, []uint64{0x180}, i32(-128)},
		{bytecode.I2c, []uint64{i32(-1)}, 0xffff},
		{bytecode.L2i, []uint64{i64(-1)}, i32(-1)},
		{bytecode.D2i, []uint64{f64(nan)}, 0},
		{bytecode.D2i, []uint64{f64(1 << 31)}, math.MaxInt32},
		{bytecode.D2i, []uint64{f64(-inf)}, i32(math.MinInt32)},
		{bytecode.D2i, []uint64{f64(-2.9)}, i32(-2)},
		{bytecode.D2l, []uint64{f64(1 << 63)}, math.MaxInt64},
		{bytecode.F2i, []uint64{f32(1 << 31)}, math.MaxInt32},
		{bytecode.F2l, []uint64{f32(-1 << 63)}, i64(math.MinInt64)},
		{bytecode.Dneg, []uint64{0}, f64(minusZero)},
		{bytecode.Drem, []uint64{f64(-4), f64(2)}, f64(minusZero)},
		{bytecode.Drem, []uint64{f64(3), f64(inf)}, f64(3)},
		{bytecode.Frem, []uint64{f32(5.5), f32(-2)}, f32(1.5)},
		{bytecode.Dcmpl, []uint64{f64(nan), 0}, i32(-1)},
		{bytecode.Dcmpg, []uint64{0, f64(nan)}, 1},
		{bytecode.Dcmpg, []uint64{0, f64(minusZero)}, 0},
		{bytecode.Fcmpl, []uint64{f32(2), f32(1)}, 1},
		{bytecode.Fcmpg, []uint64{f32(1), f32(2)}, i32(-1)},
		{bytecode.Lcmp, []uint64{i64(math.MinInt64), 1}, i32(-1)},
	} {
		if got := m.apply(c.op, c.args...); got != c.want || m.cell() != 1 {
			t.Errorf("%v of %#x gave %#x at cell %d, want %#x", c.op, c.args, got, m.cell(), c.want)
		}
	}
}

func TestDivisionByZeroThrows(t *testing.T) {
	m := newMachine(t)
	for _, op := range []bytecode.Op{bytecode.Idiv, bytecode.Irem, bytecode.Ldiv, bytecode.Lrem} {
		if m.apply(op, 1, 0); m.Message != thread.MsgDivideByZero || m.cell() != 0 {
			t.Errorf("%v sent message %d at cell %d", op, m.Message, m.cell())
		}
	}
}

func TestRemainderOfDoublesIsExact(t *testing.T) {
	m, random := newMachine(t), rand.New(rand.NewPCG(1, 2))
	special := []uint64{0, 1, 1 << 52, f64(1), f64(math.MaxFloat64), f64(math.Inf(-1)), f64(math.NaN())}
	draw := func() uint64 {
		if random.IntN(4) == 0 {
			return special[random.IntN(len(special))]
		}
		return random.Uint64() >> (random.IntN(2) * random.IntN(20))
	}
	for range 2000 {
		x, y := math.Float64frombits(draw()), math.Float64frombits(draw())
		got, want := math.Float64frombits(m.apply(bytecode.Drem, f64(x), f64(y))), math.Mod(x, y)
		if f64(got) != f64(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
			t.Errorf("%v %% %v gave %v, want %v", x, y, got, want)
		}
	}
}
