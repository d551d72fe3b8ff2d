package asm

// What a disassembler needs to know. These are for code that has been linked.

// Span is a range of offsets in the memory given to Link.
type Span struct{ Start, End int }

// Between returns where the code that was added between two marks has come to lie: in line, and out of line.
func (a *Assembler) Between(from, to Mark) (hot Span, cold []Span) {
	for i, start := range a.starts {
		if span := (Span{start + from.lengths[i], start + to.lengths[i]}); i == 0 {
			hot = span
		} else if span.Start < span.End {
			cold = append(cold, span)
		}
	}
	return hot, cold
}

// Distances returns the offset that each field from Distance leads to, by the offset of the field.
// Where an instruction would start at such a field, it is data instead: an entry of a jump table.
func (a *Assembler) Distances() map[int]int {
	targets := make(map[int]int, len(a.fixups))
	for _, f := range a.fixups {
		targets[a.offset(f.at)] = a.Offset(f.label)
	}
	return targets
}
