package amd64

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"jvm.example/jvm/amd64/asm"
)

// disassembler turns linked code into lines in which nothing depends on where the code or the heap lies.
type disassembler struct {
	symbols
	code      []byte
	distances map[int]int
	shared    map[int]string // the names of places outside the pieces that are listed
}

func newDisassembler(a *asm.Assembler, at int, names symbols) disassembler {
	code := make([]byte, at+a.Size())
	a.Link(code, at)
	return disassembler{names, code, a.Distances(), map[int]string{}}
}

// decoded is an instruction, or where Op is 0 an entry of a jump table.
type decoded struct {
	x86asm.Inst
	at     int
	target int // the offset that it refers to, or -1
}

func (d *disassembler) decode(spans ...asm.Span) (all []decoded) {
	for _, span := range spans {
		for at := span.Start; at < span.End; at += all[len(all)-1].Len {
			if target, isData := d.distances[at]; isData {
				all = append(all, decoded{x86asm.Inst{Len: 4}, at, target})
				continue
			}
			inst, err := x86asm.Decode(d.code[at:span.End], 64)
			if err != nil || inst.Op == 0 {
				panic(fmt.Sprintf("x86asm cannot decode % x", d.code[at:min(at+15, span.End)]))
			}
			in := decoded{inst, at, -1}
			for _, arg := range inst.Args {
				if rel, ok := arg.(x86asm.Rel); ok {
					in.target = at + inst.Len + int(rel)
				} else if mem, ok := arg.(x86asm.Mem); ok && mem.Base == x86asm.RIP {
					in.target = at + inst.Len + int(int32(mem.Disp))
				}
			}
			all = append(all, in)
		}
	}
	return all
}

func (d *disassembler) list(a *asm.Assembler, p piece) Listing {
	hotSpan, coldSpans := a.Between(p.from, p.to)
	hot, cold := d.decode(hotSpan), d.decode(coldSpans...)
	labels, notes, targets := map[int][]string{}, map[int][]string{}, map[int]bool{}
	for _, l := range p.labels {
		labels[a.Offset(l.label)] = append(labels[a.Offset(l.label)], l.name)
	}
	for _, n := range p.notes {
		notes[a.Offset(n.label)] = append(notes[a.Offset(n.label)], n.name)
	}
	for _, in := range slices.Concat(hot, cold) {
		targets[in.target] = true
	}
	nameTargets(hot, "L", targets, labels)
	nameTargets(cold, "cold", targets, labels)

	if d.methodIn = asm.None; p.isEntry {
		d.methodIn = rmethod
	}
	lines := func(code []decoded) (lines []Line) {
		var line Line
		for _, in := range code {
			line.Notes, line.Labels = append(line.Notes, notes[in.at]...), append(line.Labels, labels[in.at]...)
			if in.Op == x86asm.NOP { // alignment
				continue
			}
			target := d.shared[in.target]
			if own := labels[in.target]; own != nil {
				target = own[len(own)-1]
			}
			line.Mnemonic, line.Operands = d.spell(in.Inst, target)
			lines, line = append(lines, line), Line{}
		}
		return lines
	}
	return Listing{lines(hot), lines(cold)}
}

// nameTargets numbers the places that are jumped to. One that is an entry too keeps a name that is short enough.
func nameTargets(code []decoded, prefix string, targets map[int]bool, labels map[int][]string) {
	n := 0
	for _, in := range code {
		if own := labels[in.at]; targets[in.at] && (own == nil || !strings.HasSuffix(own[0], "tos")) {
			n++
			labels[in.at] = append(own, fmt.Sprint(prefix, n))
		}
	}
}

// spell returns an instruction in Intel's syntax.
func (d *disassembler) spell(in x86asm.Inst, target string) (mnemonic, operands string) {
	if in.Op == 0 {
		return "offset", target
	}
	mnemonic = strings.TrimSuffix(strings.ToLower(in.Op.String()), "_xmm")
	if slices.ContainsFunc(in.Prefix[:], func(p x86asm.Prefix) bool { return p&0xff == x86asm.PrefixLOCK }) {
		mnemonic = "lock " + mnemonic
	}
	var args []string
	for _, arg := range in.Args {
		switch arg := arg.(type) {
		case x86asm.Rel:
			args = append(args, target)
		case x86asm.Reg:
			args = append(args, d.register(arg))
		case x86asm.Imm:
			args = append(args, d.immediate(in, int64(arg)))
		case x86asm.Mem:
			if arg.Base == x86asm.RIP {
				args = append(args, "["+target+"]")
			} else {
				args = append(args, sizeOf(in)+"["+d.memory(in, arg)+"]")
			}
		}
	}
	d.follow(in)
	return mnemonic, strings.Join(args, ", ")
}

// sizeOf names the size of an instruction's operand in memory, where no register tells it.
func sizeOf(in x86asm.Inst) string {
	_, isImmediate := in.Args[1].(x86asm.Imm)
	if !isImmediate && !slices.Contains([]x86asm.Op{x86asm.MOVZX, x86asm.MOVSX, x86asm.MOVSXD, x86asm.FLD, x86asm.FSTP}, in.Op) {
		return ""
	}
	return map[int]string{1: "byte ", 2: "word ", 4: "dword ", 8: "qword "}[in.MemBytes]
}
