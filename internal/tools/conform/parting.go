package conform

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"jvm.example/jvm/internal/tools/inspect"
	"jvm.example/jvm/internal/tools/trace"
)

// Parting is the first bytecode after which two interpreters no longer hold the same.
type Parting struct {
	At    inspect.Frame     `json:"at"` // as it was on both before the bytecode
	Modes [2]string         `json:"modes"`
	Next  [2]*inspect.Frame `json:"next"` // what each came to; nil if it ended there

	anchor anchor
}

// anchor names a point in a trace that does not depend on which other methods are traced: the n-th step of a method.
type anchor struct {
	method string
	n      int
}

func (p *Parting) String() string {
	text := "The interpreters part at\n" + describe("", &p.At)
	for i, mode := range p.Modes {
		text += describe(mode+" comes to ", p.Next[i])
	}
	return text
}

func describe(prefix string, f *inspect.Frame) string {
	if f == nil {
		return "  " + prefix + "its end\n"
	}
	place := fmt.Sprint("bci ", f.BCI)
	if f.Line > 0 {
		place = fmt.Sprint("line ", f.Line, ", ", place)
	}
	return fmt.Sprintf("  %s%s, %s: %s\n    locals %s\n    stack  %s\n",
		prefix, f.Method, place, f.Instruction, inspect.List(f.Locals), inspect.List(f.Stack))
}

// maxCallsFollowed bounds how often part runs a program.
const maxCallsFollowed = 8

// part traces the program's own classes on two interpreters. The library is left out at first, since its start-up
// sees which engine it is on. If the traces part at a call, they are made again with the callee in them.
func (ch *Checker) part(ctx context.Context, c *Case, modes [2]Mode) (*Parting, error) {
	found, err := ch.compareTraces(ctx, c, modes, nil, anchor{})
	if err != nil {
		return nil, err
	}
	from, methods := found.anchor, []string{found.anchor.method}
	for range maxCallsFollowed {
		callee := found.At.Instruction[strings.LastIndexAny(found.At.Instruction, ". ")+1:]
		if !strings.HasPrefix(found.At.Instruction, "invoke") || slices.Contains(methods, callee) {
			break
		}
		methods = append(methods, callee)
		closer, err := ch.compareTraces(ctx, c, modes, methods, from)
		if err != nil {
			break
		}
		found = closer
	}
	return found, nil
}

// compareTraces traces some methods, or by default the program's own, and compares the steps after an anchor.
func (ch *Checker) compareTraces(ctx context.Context, c *Case, modes [2]Mode, methods []string, from anchor) (p *Parting, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, ch.Limit, fmt.Errorf("the traces still agree after %v", ch.Limit))
	defer cancel()
	err = c.traced(ctx, modes[0], methods, func(a *bufio.Scanner) error {
		return c.traced(ctx, modes[1], methods, func(b *bufio.Scanner) (err error) {
			p, err = firstDifference([2]*bufio.Scanner{a, b}, from)
			return err
		})
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, err
	}
	p.Modes = [2]string{modes[0].Name, modes[1].Name}
	return p, nil
}

// traced runs the case under jvm trace for as long as read takes its lines.
func (c *Case) traced(ctx context.Context, m Mode, methods []string, read func(*bufio.Scanner) error) error {
	line := []string{"trace", "--json", "--output=/dev/fd/3"}
	for _, pattern := range methods {
		line = append(line, "--method="+pattern)
	}
	return c.inScratch(func(args []string) error {
		r, w, err := os.Pipe()
		if err != nil {
			return err
		}
		ctx, cancel := context.WithCancel(ctx)
		process := command(ctx, c.Folder, slices.Concat(m.tool(line...), args)...)
		process.ExtraFiles = []*os.File{w}
		if err = errors.Join(process.Start(), w.Close()); err == nil {
			const longestLine = 16 << 20 // a frame can have 131,070 slots
			lines := bufio.NewScanner(r)
			lines.Buffer(nil, longestLine)
			err = read(lines)
		}
		cancel()
		_ = process.Wait() // it may well have been killed
		return errors.Join(err, r.Close())
	})
}

// heading is the part of a trace.Step that is read from every line.
type heading struct{ Thread, Method string }

// firstDifference reads two traces of JSON lines side by side.
func firstDifference(traces [2]*bufio.Scanner, from anchor) (*Parting, error) {
	var last []byte // the latest line that both have
	var h heading
	for _, lines := range traces {
		for n := 0; n < from.n && lines.Scan(); {
			if last = append(last[:0], lines.Bytes()...); json.Unmarshal(last, &h) == nil && h.Method == from.method {
				n++
			}
		}
	}
	counts := map[string]int{}
	for thread := h.Thread; ; thread = h.Thread {
		var lines [2][]byte
		for i, t := range traces {
			if t.Scan() {
				lines[i] = t.Bytes()
			}
		}
		same := bytes.Equal(withoutNumber(lines[0]), withoutNumber(lines[1]))
		for _, line := range lines {
			if json.Unmarshal(line, &h) == nil && thread != "" && h.Thread != thread {
				return nil, errors.New("more than one thread runs the program's classes")
			} else if same {
				break
			}
		}
		switch {
		case !same && last == nil:
			return nil, errors.New("the traces differ from their start")
		case !same:
			return newParting(last, lines, counts), nil
		case lines[0] == nil:
			return nil, errors.New("the program's own classes do the same on both while they are traced, " +
				"so look at the library, and at the fused and intrinsic forms, which a trace turns off")
		}
		last = append(last[:0], lines[0]...)
		counts[h.Method]++
	}
}

// withoutNumber drops the first field of a step, which counts the steps before the anchor too.
func withoutNumber(line []byte) []byte { return line[bytes.IndexByte(line, ',')+1:] }

func newParting(last []byte, next [2][]byte, counts map[string]int) *Parting {
	frame := func(line []byte) *inspect.Frame {
		var step trace.Step
		if json.Unmarshal(line, &step) != nil { // the trace has ended, perhaps in the middle of a line
			return nil
		}
		return &step.Frame
	}
	p := &Parting{Next: [2]*inspect.Frame{frame(next[0]), frame(next[1])}}
	if at := frame(last); at != nil {
		p.At, p.anchor = *at, anchor{at.Method, counts[at.Method]}
	}
	return p
}
