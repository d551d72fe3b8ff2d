package trace

import (
	"cmp"
	"slices"

	"jvm.example/jvm/internal/bytecode"
)

// noOpcode comes before a thread's first bytecode.
const noOpcode = bytecode.NumStandard

// counts tallies the original opcodes, each under the one that its thread ran before it.
type counts struct {
	total int64
	after [noOpcode + 1][bytecode.NumStandard]int64
}

func (c *counts) add(previous, op bytecode.Op) {
	c.total++
	c.after[previous][op]++
}

// Bar is a row of a histogram.
type Bar struct {
	Name  string `json:"name"` // an opcode, or two with a space between
	Count int64  `json:"count"`
}

func (c *counts) histogram() (bars []Bar) {
	for op := range bytecode.Op(bytecode.NumStandard) {
		bar := Bar{Name: op.String()}
		for previous := range c.after {
			bar.Count += c.after[previous][op]
		}
		bars = append(bars, bar)
	}
	return ranked(bars)
}

func (c *counts) pairs() (bars []Bar) {
	for first := range bytecode.Op(bytecode.NumStandard) {
		for second, count := range c.after[first] {
			bars = append(bars, Bar{first.String() + " " + bytecode.Op(second).String(), count})
		}
	}
	return ranked(bars)
}

func ranked(bars []Bar) []Bar {
	bars = slices.DeleteFunc(bars, func(b Bar) bool { return b.Count == 0 })
	slices.SortFunc(bars, func(a, b Bar) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Name, b.Name)) })
	return bars
}
