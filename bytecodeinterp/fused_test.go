package bytecodeinterp

import (
	"math/rand/v2"
	"slices"
	"testing"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/zerostack"
)

// Each slot, field and element holds one of these: null, an object that is also a valid index, and one that is not.
var samples = [...]uint32{0, 4, 4, 100}

const (
	objectWords = 20
	vtableEntry = uint32(meta.ClassBlockSize)
	checkOffset = 24
)

// fill gives the machine a state in which any instruction can run, and writes the steps as single forms.
func (m *machine) fill(steps []bytecode.Step, random *rand.Rand) {
	m.reset()
	sample := func() uint32 { return samples[random.IntN(len(samples))] }
	for _, object := range samples[2:] {
		words := heap.SliceAt[uint32](m.Memory, heap.Addr(object<<heap.RefShift), objectWords)
		for i := range words {
			words[i] = sample()
		}
		copy(words, []uint32{classAt, 0, 8})
	}
	class := heap.At[meta.ClassBlock](m.Memory, classAt)
	class.Element, class.Lookup = classAt, classAt+0x200
	*heap.At[uint32](m.Memory, classAt+checkOffset) = classAt
	*heap.At[uint32](m.Memory, classAt+heap.Addr(vtableEntry)) = methodAt
	for i := range numLocals {
		*m.FP.Locals(m.Memory).Next(i).Word() = uint64(sample())
	}
	for range 2 * bytecode.MaxSteps {
		m.Push(uint64(sample()), 1)
	}
	at := 0
	for _, step := range steps {
		if step.Length > 0 {
			half, operands := operandsOf(step, sample(), random)
			m.cells[at] = bytecode.MakeCell(bytecode.Forms().Single(step), half)
			copy(m.cells[at+1:at+int(step.Length)], operands)
			at += int(step.Length)
		}
	}
}

func operandsOf(step bytecode.Step, sample uint32, random *rand.Rand) (half uint16, operands []bytecode.Cell) {
	op := step.Action
	switch _, isAccess := op.Access(); {
	case op >= bytecode.FastInvokestatic && op <= bytecode.FastLinkToInterface, op.Fallback() != bytecode.Nop:
		site := uint16(bytecode.MakeCallSite(1, bytecode.Vtos, int(step.Length)))
		if op == bytecode.FastInvokevirtual {
			return site, []bytecode.Cell{bytecode.Cell(vtableEntry)}
		}
		return site, []bytecode.Cell{methodAt}
	case isAccess:
		return 0, []bytecode.Cell{heap.DataOffset, 4}
	case op >= bytecode.FastNew:
		return 0, []bytecode.Cell{classAt, bytecode.Cell(checkOffset * random.IntN(2))}
	case op >= bytecode.FastIfeq:
		return 0, []bytecode.Cell{bytecode.Cell(200 - 400*random.Int32N(2)), 0, 0}
	case op >= bytecode.FastIconst:
		return uint16(sample), []bytecode.Cell{bytecode.Cell(sample), 0}
	}
	// Values that are not references stay out of local 0, so that none is taken for one.
	if op == bytecode.FastAload || op == bytecode.FastAstore {
		return bytecode.LocalBias, nil
	}
	return uint16(bytecode.LocalBias - 1 - random.IntN(2)), []bytecode.Cell{1}
}

// outcome is all that the runtime can see once the engine has left.
type outcome struct {
	block   thread.Block
	objects []uint64
	stack   []uint64 // from the top down to the oldest frame
}

func (m *machine) outcome() outcome {
	if m.Message >= thread.MsgThrow {
		m.SP = m.FP.Bottom()
	}
	return outcome{m.Block, slices.Clone(heap.SliceAt[uint64](m.Memory, 8, classAt/8)), m.slots(m.SP)}
}

func (m *machine) slots(from zerostack.Slot) []uint64 {
	at := heap.Addr(from)
	return slices.Clone(heap.SliceAt[uint64](m.Memory, at, int(pages-at)/zerostack.SlotSize))
}

func TestFusedFormsDoWhatTheirStepsDo(t *testing.T) {
	m, forms := newMachine(t), bytecode.Forms()
	for op := range bytecode.Op(forms.Len()) {
		steps := forms.Steps(op)
		if len(steps) == 1 || steps[0].Length == 0 {
			continue
		}
		for seed := range uint64(20) {
			m.fill(steps, rand.New(rand.NewPCG(seed, 0)))
			m.run()
			want := m.outcome()

			m.fill(steps, rand.New(rand.NewPCG(seed, 0)))
			before := m.slots(want.block.SP)
			m.cells[0] = bytecode.MakeCell(op, m.cells[0].Half())
			m.run()
			got := m.outcome()
			for i := 1; i < min(len(got.stack), len(want.stack)); i++ {
				if got.stack[i] == before[i] && pushesWide(steps) { // the unused half of a long may keep what it held
					got.stack[i] = want.stack[i]
				}
			}
			if got.block != want.block || !slices.Equal(got.objects, want.objects) || !slices.Equal(got.stack, want.stack) {
				t.Errorf("%v, seed %d:\n got %+v %x\nwant %+v %x", op, seed, got.block, got.stack, want.block, want.stack)
				break
			}
		}
	}
}

func pushesWide(steps []bytecode.Step) bool {
	return slices.ContainsFunc(steps, func(s bytecode.Step) bool {
		if access, ok := s.Action.Access(); ok {
			return access.Type.Slots() == 2
		}
		if s.Action < bytecode.NumStandard {
			return s.Action.Info().Pushes == "J" || s.Action.Info().Pushes == "D"
		}
		return slices.Contains([]bytecode.Op{bytecode.FastLload, bytecode.FastDload, bytecode.FastLldc, bytecode.FastDldc}, s.Action)
	})
}

func TestChecksSendAStepBeforeEachInstruction(t *testing.T) {
	m := newMachine(t)
	m.reset()
	copy(m.cells, []bytecode.Cell{bytecode.Cell(bytecode.AconstNull), bytecode.Cell(bytecode.Arraylength)})
	for _, want := range []struct {
		message thread.Message
		cell    int
	}{{thread.MsgStep, 0}, {thread.MsgStep, 1}, {thread.MsgNullPointer, 1}} {
		if runWithChecks(&m.Block, m.Base(), &environment{Stepping: true}); m.Message != want.message || m.cell() != want.cell {
			t.Fatalf("got message %d at cell %d, want %+v", m.Message, m.cell(), want)
		}
		m.Resume, m.Op = thread.ResumeExecute, m.cells[m.cell()].Op()
	}
}
