package trace

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"jvm.example/jvm/internal/tools/inspect"
	"jvm.example/jvm/internal/tools/style"
	"jvm.example/jvm/zerostack"
)

// Stop is the dump that StopAt asks for.
type Stop struct {
	N      int64           `json:"stoppedAt"`
	Thread string          `json:"thread"`
	Frames []inspect.Frame `json:"frames"` // from the top down
}

// Summary holds the counts that were asked for.
type Summary struct {
	Count     int64 `json:"count"`
	Histogram []Bar `json:"histogram,omitempty"`
	Pairs     []Bar `json:"pairs,omitempty"`
}

// printer writes text or JSON lines, and nothing more after an error.
type printer struct {
	Options
	w       io.Writer
	err     error
	heading string // of the last step
	locals  int    // the width of that column, which grows as it must under one heading
}

func (p *printer) write(text string) {
	if p.err == nil {
		_, p.err = io.WriteString(p.w, text)
	}
}

func writeJSON[T Step | Stop | Summary](p *printer, record T) {
	if p.err == nil {
		encoder := json.NewEncoder(p.w)
		encoder.SetEscapeHTML(false)
		p.err = encoder.Encode(record)
	}
}

// The widths of the columns, which a long entry overflows.
const (
	instructionWidth = 34
	localsWidth      = 24
	barWidth         = 30
)

func (p *printer) step(s Step) {
	if p.JSON {
		writeJSON(p, s)
		return
	}
	var text string
	if p.heading == "" {
		text = p.Style.Faint(fmt.Sprintf("%6s %4s  %-*s %-*s %s", "n", "bci", instructionWidth, "instruction", localsWidth, "locals", "stack")) + "\n"
	}
	heading := p.Style.Heading(s.Method) + p.Style.Faint(fmt.Sprintf("  depth %d", s.Depth))
	if s.Thread != "main" {
		heading += p.Style.Faint(", thread " + s.Thread)
	}
	if heading != p.heading {
		p.heading, p.locals = heading, localsWidth
		text += heading + "\n"
	}
	locals := inspect.List(s.Locals)
	p.locals = max(p.locals, style.Length(locals))
	p.write(fmt.Sprintf("%s%s %4d  %s %s %s\n", text, p.Style.Faint(fmt.Sprintf("%6d", s.N)), s.BCI,
		style.Pad(p.Style.Name(s.Instruction), instructionWidth), style.Pad(locals, p.locals),
		p.Style.Value(inspect.List(s.Stack))))
}

func (p *printer) stop(s Stop) {
	if p.JSON {
		writeJSON(p, s)
		return
	}
	p.write(fmt.Sprintf("Stopped before bytecode %d, in thread %s\n", s.N, s.Thread))
	for _, f := range s.Frames {
		if f.BCI == zerostack.NativeBCI {
			p.write(p.Style.Heading(f.Method) + "  native\n")
			continue
		}
		place := fmt.Sprintf("bci %d", f.BCI)
		if f.Line > 0 {
			place = fmt.Sprintf("line %d, %s", f.Line, place)
		}
		p.write(fmt.Sprintf("%s  %s: %s\n    locals %s\n    stack  %s\n", p.Style.Heading(f.Method), place,
			p.Style.Name(f.Instruction), inspect.List(f.Locals), p.Style.Value(inspect.List(f.Stack))))
	}
}

func (p *printer) summary(c *counts) {
	s := Summary{Count: c.total}
	if p.Histogram {
		s.Histogram = c.histogram()
	}
	if p.Pairs {
		s.Pairs = c.pairs()
	}
	switch {
	case !p.Count && !p.Histogram && !p.Pairs:
	case p.JSON:
		writeJSON(p, s)
	default:
		p.write(fmt.Sprintf("%d bytecodes executed\n", s.Count))
		p.bars("opcode", s.Histogram)
		p.bars("pair", s.Pairs)
	}
}

func (p *printer) bars(title string, bars []Bar) {
	if len(bars) == 0 {
		return
	}
	var total int64
	var width int
	for _, b := range bars {
		total, width = total+b.Count, max(width, len(b.Name))
	}
	p.write("\n" + p.Style.Faint(fmt.Sprintf("%12s %6s  %s", "count", "share", title)) + "\n")
	for _, b := range bars {
		line := fmt.Sprintf("%12d %5.1f%%  %s  %s", b.Count, 100*float64(b.Count)/float64(total),
			style.Pad(p.Style.Name(b.Name), width), strings.Repeat("█", int(barWidth*b.Count/bars[0].Count)))
		p.write(strings.TrimRight(line, " ") + "\n")
	}
}
