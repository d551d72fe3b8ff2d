package tests

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/tools/conform/random"
	"jvm.example/jvm/internal/tools/inspect"
	"jvm.example/jvm/internal/vm"
)

var mutants = flag.Int("mutants", 1500, "how many damaged classes to try")

// A mutant is a random program, with copies of Inputs and Sink before it, in which the code of one class is damaged.
// Those two come from javac and have stack maps, and the program has none, so both verifiers decide.
func TestWhatTheVerifierAcceptsRunsAlikeOnEveryEngine(t *testing.T) {
	t.Parallel()
	requireTemplateEngine(t)
	support := compileSupport(t)
	read := func(name string) []byte { return must(os.ReadFile(filepath.Join(support, name)))(t) }
	helpers := [][]byte{read("Inputs.class"), read("Sink.class")}
	start := func(assembled func(*vm.VM), options string) func([][]byte) string {
		// The stack is so large that a mutant runs out of steps before it runs out of that.
		m := boot(t, assembled, append(strings.Fields(options), "-Xss256m", "-cp", support, "Driver")...)
		return func(files [][]byte) (outcome string) {
			if err := m.Main.Do(func(t *vm.Thread) error { outcome = runMutant(t, files); return nil }); err != nil {
				t.Fatalf("%s: %v", options, err)
			}
			return outcome
		}
	}
	// A mutant may well not end, so it is first tried on a VM that counts its steps.
	const maxSteps = 200_000
	steps := 0
	limited := start(func(v *vm.VM) {
		v.Step = func(t *vm.Thread) error {
			if inspect.Top(t).Method.Class.Loader.Permanent { // the mutant's own is not
				return nil
			}
			if steps++; steps > maxSteps {
				return &vm.Exit{}
			}
			return nil
		}
	}, "--engine=zero")
	others := map[string]func([][]byte) string{}
	for _, options := range []string{"--engine=zero", "-Xint", "-Xcomp", "--stitch-after=3 --gc-stress=3000"} {
		others[options] = start(nil, options)
	}

	accepted := 0
	var files [][]byte
	for i := range uint64(*mutants) {
		if i%10 == 0 {
			files = slices.Concat(helpers, portableProgram(i))
		}
		mutant := mutate(rand.New(rand.NewPCG(1, i)), files)
		steps = 0
		want := limited(mutant)
		if want == "" || steps > maxSteps {
			continue
		}
		accepted++
		for options, run := range others {
			if got := run(mutant); got != want {
				t.Errorf("mutant %d gives %s with %s, want %s", i, got, options, want)
			}
		}
	}
	if t.Logf("%d of %d mutants were accepted and came to an end", accepted, *mutants); accepted < *mutants/20 {
		t.Error("that is too few to tell much")
	}
}

// portableProgram returns a program in which damage can reach neither Unsafe nor what the engines may differ in.
func portableProgram(seed uint64) [][]byte {
	for index := uint64(0); ; index++ {
		files := assemble(random.Generate(seed, index).Classes())
		if !slices.ContainsFunc([]string{"Unsafe", "ToRaw", "hashCode"}, func(name string) bool { return bytes.Contains(files[len(files)-1], []byte(name)) }) {
			return files
		}
	}
}

// mutate returns the files with a few changes to one method.
func mutate(r *rand.Rand, files [][]byte) [][]byte {
	files = slices.Clone(files)
	victim := []int{0, 1, len(files) - 1, len(files) - 1}[r.IntN(4)]
	files[victim] = slices.Clone(files[victim])
	file, _ := classfile.Parse(files[victim]) // it is whole so far, and its code lies in place
	method := &file.Methods[r.IntN(len(file.Methods))]
	attribute, code := file.Attribute(method.Attributes, "Code"), file.Code(method).Bytecode
	var starts []int
	for bci := 0; bci < len(code); bci += bytecode.Length(code, bci) {
		starts = append(starts, bci)
	}
	starts = append(starts, len(code))
	for range 1 + r.IntN(2) {
		i, j := r.IntN(len(starts)-1), r.IntN(len(starts)-1)
		in, other := code[starts[i]:starts[i+1]], code[starts[j]:starts[j+1]]
		switch r.IntN(6) {
		case 0: // the limits, the handlers and the stack maps too
			attribute[r.IntN(len(attribute))] ^= 1 << r.IntN(8)
		case 1:
			in[0] += byte(r.IntN(9) - 4)
		case 2:
			in[len(in)-1] += byte(r.IntN(9) - 4)
		case 3:
			clear(in) // to nops
		case 4:
			clear(in[copy(in, other):])
		default:
			if both := code[starts[i]:starts[min(i+2, len(starts)-1)]]; len(both) > len(in) {
				copy(both, slices.Concat(both[len(in):], in))
			}
		}
	}
	return files
}

// runMutant returns how a mutant has ended, or nothing if it is refused.
func runMutant(t *vm.Thread, files [][]byte) string {
	classes, err := defineAll(t, files)
	for i := 0; i < len(classes) && err == nil; i++ {
		err = t.Link(classes[i])
	}
	if err != nil {
		return ""
	}
	inputs, sink, program := classes[0], classes[1], classes[len(classes)-1]
	err = errors.Join(t.Initialize(inputs), t.Initialize(sink), t.Initialize(program))
	for round := int32(0); round < 24 && err == nil && static(t, program, "self") != 0; round++ {
		setRound(t, inputs, round)
		err = runRound(t, program, sink)
	}
	return fmt.Sprintf("hash %x, failed: %v", static(t, sink, "hash"), err != nil)
}
