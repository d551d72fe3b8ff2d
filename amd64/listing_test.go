package amd64

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/jdk/jdktest"
	"jvm.example/jvm/internal/vm"
)

// TestListingsAreTheCodeThatRuns follows each entry of the real dispatch tables, and compares what it finds there.
func TestListingsAreTheCodeThatRuns(t *testing.T) {
	if err := Supported(); err != nil {
		t.Skip(err)
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	machine, err := vm.New(vm.Config{JDK: jdktest.Newest(t), MaxHeap: 16 << 20})
	check(err)
	e, err := New(machine, Options{Stitch: true, Baseline: true})
	check(err)
	thread, err := machine.Attach(0)
	check(err)
	check(thread.Genesis())
	e.Generate(thread)
	code, err := ListInterpreter(thread)
	check(err)

	for op := range bytecode.Op(bytecode.Forms().Len()) {
		listing, in := code.Form(op), code.Template(op).In
		if steps := bytecode.Forms().Steps(op); len(steps) == 1 && steps[0].Length == 0 {
			continue // never in a cell
		}
		start := slices.IndexFunc(listing.Hot, func(l Line) bool { return slices.Contains(l.Labels, in.String()) })
		if start < 0 {
			t.Fatalf("%v has no entry for %v, its own state", op, in)
		}
		running := e.cache.writable[e.tables.table(machine.Memory, in)[op]-e.cache.address(0):]
		for _, line := range listing.Hot[start:] {
			inst, err := x86asm.Decode(running, 64)
			check(err)
			if mnemonic, _ := code.spell(inst, ""); mnemonic != line.Mnemonic {
				t.Fatalf("%v is listed with %s where it runs %v (% x)", op, line.Mnemonic, inst, running[:inst.Len])
			}
			running = running[inst.Len:]
		}
		for _, line := range slices.Concat(listing.Hot, listing.Cold) {
			if strings.HasPrefix(line.Mnemonic, "j") && line.Operands == "" {
				t.Errorf("%v jumps to a place that has no name", op)
			}
		}
	}
}
