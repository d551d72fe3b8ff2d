package verify_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"jvm.example/jvm/classload/verify"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/bytecode/flow"
	"jvm.example/jvm/internal/classfile"
	asm "jvm.example/jvm/internal/classfile/classasm"
)

// randomSubroutines grows a method with nested subroutines, by keeping each random statement that
// leaves it verifiable.
func randomSubroutines(t *testing.T, r *rand.Rand) (*classfile.File, string) {
	statements := []string{
		"jsr s1", "jsr s1", "return",
		"s1: astore 5", "jsr s2", "jsr s2", "ret 5",
		"s2: astore 6", "jsr s3", "ret 6",
		"s3: astore 7", "ret 7", "h: pop", "return",
	}
	var file *classfile.File
	l := library()
	for step := range 60 {
		local, label := r.IntN(3), fmt.Sprint("a", step)
		if r.IntN(8) == 0 {
			local += 5
		}
		choices := [][]string{
			{fmt.Sprint("aconst_null, astore ", local)},
			{fmt.Sprint("iconst_0, istore ", local)},
			{fmt.Sprint("aload ", local, ", pop")},
			{fmt.Sprint("aload ", local, ", pop")},
			{fmt.Sprint("jsr s", 1+r.IntN(3))},
			{fmt.Sprint("aconst_null, astore ", local, ", jsr s", 1+r.IntN(3), ", aload ", local, ", pop")},
			{"iconst_0, ifeq " + label, label + ":"},
			{fmt.Sprint("iconst_0, ifeq ", label, ", ret ", 5+r.IntN(3), ", ", label, ":")},
			{fmt.Sprintf(".catch %s e%[1]s h, %[1]s:", label), "e" + label + ":"},
		}
		grown := slices.Clone(statements)
		for _, s := range choices[r.IntN(len(choices))] {
			grown = slices.Insert(grown, r.IntN(len(grown)), s)
		}
		if at := r.IntN(len(grown)); r.IntN(4) == 0 && !strings.Contains(grown[at], ":") {
			grown[at] = "nop"
		}
		candidate := asm.Static(classfile.Java5, "()V", strings.Join(grown, ", ")).File()
		if candidate.Check(classfile.Java17, false) == nil && verify.Verify(candidate.Name, candidate, l) == nil {
			statements, file = grown, candidate
		}
	}
	if file == nil {
		t.Fatal("nothing verified")
	}
	return file, strings.Join(statements, ", ")
}

// What a simulated slot holds. Any other value is a return address.
const (
	notReference = 1 << (32 + iota)
	reference
	freed
)

// TestRootsAreExactInWhateverVerifies runs random paths with a collection at every instruction.
func TestRootsAreExactInWhateverVerifies(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		file, source := randomSubroutines(t, r)
		analysis := flow.Analyze(file, &file.Methods[0])
		for range 20 {
			if err := simulate(r, file.Code(&file.Methods[0]), analysis); err != nil {
				t.Fatalf("%v in %s", err, source)
			}
		}
	}
}

func simulate(r *rand.Rand, code *classfile.Code, analysis *flow.Analysis) error {
	slots := slices.Repeat([]uint64{notReference}, code.MaxLocals)
	for bci, steps := 0, 0; steps < 200; steps++ {
		var roots []int
		analysis.Roots(bci, func(i int) uint64 { return slots[i] }, func(i int) { roots = append(roots, i) })
		for i, value := range slots {
			if isRoot := slices.Contains(roots, i); isRoot && value != reference {
				return fmt.Errorf("at %d, root %d holds %#x", bci, i, value)
			} else if !isRoot && value == reference {
				slots[i] = freed
			}
		}
		if r.IntN(20) == 0 && slices.ContainsFunc(code.Handlers, func(h classfile.Handler) bool { return h.Covers(bci) }) {
			slots, bci = append(slots[:code.MaxLocals], reference), int(code.Handlers[0].Target)
			continue
		}
		in, top := bytecode.Decode(code.Bytecode, bci), len(slots)-1
		switch bci = in.Next(); in.Op {
		case bytecode.AconstNull:
			slots = append(slots, reference)
		case bytecode.Iconst0:
			slots = append(slots, notReference)
		case bytecode.Aload:
			if slots = append(slots, slots[in.Index]); slots[in.Index] != reference {
				return fmt.Errorf("at %d, aload finds %#x", in.BCI, slots[in.Index])
			}
		case bytecode.Astore, bytecode.Istore:
			slots[in.Index], slots = slots[top], slots[:top]
		case bytecode.Pop:
			slots = slots[:top]
		case bytecode.Ifeq:
			if slots = slots[:top]; r.IntN(2) == 0 {
				bci = in.Target
			}
		case bytecode.Jsr:
			slots, bci = append(slots, uint64(bci)), in.Target
		case bytecode.Ret:
			bci = int(slots[in.Index])
		case bytecode.Return:
			return nil
		}
	}
	return nil
}
