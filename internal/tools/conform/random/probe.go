package random

import (
	"fmt"
	"slices"
	"strings"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
)

// A probe is a method made around the instructions of one form, such as a fused one, so that an engine must
// dispatch on exactly that form. It pushes inputs, runs the instructions, and observes all that they leave.

// ProbeLabel is where in the code of a probe the instructions of its form start.
const ProbeLabel = "probe"

// Probe returns a program whose second method is a probe. It reports false for a form that only the library's own
// code can hold, or that is slow.
func Probe(form bytecode.Op, seed uint64) (*Program, bool) {
	g := newGenerator(seed, uint64(form))
	m, ok := g.probe(form)
	if !ok {
		return nil, false
	}
	return g.program(func(p place) *tree { return g.discard(g.call(m, p), kind.sink) }), true
}

// sketch is a probe in the making: its instructions so far, and what they have turned out to need.
type sketch struct {
	moves  []move
	inputs []operand // on the stack at the start, bottom first
	locals []local
	stack  []kind
}

// move is one way to make a step of a form.
type move struct {
	operation
	local    *local  // that the text names
	callee   *method // that it calls
	branches bool    // to the label pad~
	landing  []kind  // what is on the stack there
	returns  kind    // the method's result, if the text returns
	setup    string  // must run earlier

	shuffle bytecode.Op // unless Nop, says what becomes of the stack
}

func (g *generator) probe(form bytecode.Op) (*method, bool) {
	steps := bytecode.Forms().Steps(form)
	s, ok := g.complete(sketch{}, steps)
	if !ok || steps[len(steps)-1].Length == 0 {
		return nil, false
	}
	m := &method{flags: classfile.AccStatic, result: void}
	if last := s.moves[len(s.moves)-1]; last.returns != "" {
		m.result = last.returns
	}
	if steps[0].Action == bytecode.FastUnlockMethod {
		m.flags |= classfile.AccSynchronized
	}
	g.define(m, place{calls: -1}, 0, func(p place) *tree { return g.probeBody(s, p) })
	return m, true
}

// complete searches for moves that make the remaining steps, with kinds that agree.
func (g *generator) complete(s sketch, steps []bytecode.Step) (sketch, bool) {
	if len(steps) == 0 {
		return s, !slices.Contains(s.stack, newObject)
	}
	moves := g.moves(steps[0], s)
	g.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
	for _, m := range moves {
		if next, ok := s.after(m); ok {
			if done, ok := g.complete(next, steps[1:]); ok {
				return done, true
			}
		}
	}
	return s, false
}

// after returns the sketch with one more move. What the move pops from an empty stack becomes an input.
func (s sketch) after(m move) (_ sketch, ok bool) {
	s.stack, s.inputs = slices.Clone(s.stack), slices.Clone(s.inputs)
	if m.shuffle != bytecode.Nop {
		for _, o := range m.operands {
			s.inputs, s.stack = slices.Insert(s.inputs, 0, o), slices.Insert(s.stack, 0, o.kind)
		}
		s.stack, ok = shuffled(m.shuffle, s.stack)
		s.moves = append(slices.Clip(s.moves), m)
		return s, ok
	}
	for _, o := range slices.Backward(m.operands) {
		switch top := len(s.stack) - 1; {
		case top < 0:
			s.inputs = slices.Insert(s.inputs, 0, o)
		case o.strict || !s.stack[top].fits(o.kind):
			return s, false
		default:
			s.stack = s.stack[:top]
		}
	}
	for i, k := range s.stack {
		if k == newSelf && m.callee != nil && m.callee.name == "<init>" {
			s.stack[i] = self
		}
	}
	if m.result != void {
		s.stack = append(s.stack, m.result)
	}
	if m.local != nil && !slices.Contains(s.locals, *m.local) {
		s.locals = append(slices.Clip(s.locals), *m.local)
	}
	m.landing = s.stack
	s.moves = append(slices.Clip(s.moves), m)
	return s, true
}

// probeBody lays a sketch out. Each branch has a landing pad of its own, which lies before or after it.
func (g *generator) probeBody(s sketch, p place) *tree {
	body := &tree{kind: g.method.result.widened()}
	add := func(t *tree) { body.text, body.children = body.text+"{}, ", append(body.children, t) }
	for _, l := range s.locals {
		if l.kind != returnAddress {
			add(leaf(void, l.kind.input()+", "+g.access("store", l)))
		}
		p.free = max(p.free, l.slot+l.kind.slots())
	}
	// A copy of each input stays in a local, so that what the instructions store in it is observed.
	kept := s.locals
	var inputs string
	for _, o := range s.inputs {
		if inputs += g.pattern([]operand{o}); o.kind.isReference() && o.kind != newObject {
			var l local
			p, l = g.declareNext(p, o.kind, true)
			inputs, kept = inputs+"dup, "+g.access("store", l)+", ", append(slices.Clip(kept), l)
		}
	}
	g.method.locals = max(g.method.locals, p.free)

	var setup, before, code, after string
	var callee *method
	for i, m := range s.moves {
		pad := fmt.Sprint("pad", i)
		setup, code = setup+m.setup, code+strings.ReplaceAll(m.text, "pad~", pad)+", "
		if m.callee != nil {
			callee = m.callee
		}
		if !m.branches {
			continue
		}
		text := fmt.Sprintf("%s:, %sbipush %d, %s, %s, %sreturn, ",
			pad, s.observe(m.landing, kept), i, kind("I").sink(), body.kind.input(), body.kind.prefix())
		if m.setup == "" && g.oneIn(2) {
			before += text
		} else {
			after += text
		}
	}
	setup = strings.ReplaceAll(setup, "pad~", "pad0")
	p.locals = nil
	// The nop keeps what follows from being fused with the form.
	t := g.expand(body.kind, setup+"goto start, "+before+"start:, "+inputs+g.approach(s)+ProbeLabel+":, "+code+"nop, "+
		s.observe(s.stack, kept)+"goto last, "+after+"last:, "+body.kind.input(), p)
	t.callee, t.spare = callee, 2*(len(s.inputs)+bytecode.MaxSteps)
	add(t)
	return body
}

// approach returns the code just before a probe's instructions.
func (g *generator) approach(s sketch) string {
	switch {
	case g.kinds != nil && g.oneIn(2): // in a random program it may find the top of the stack cached, or fuse with more
		return ""
	case len(s.moves) == 1: // nothing rewrites a jump's target ahead, so its standard opcode is dispatched on too
		return "goto " + ProbeLabel + ", "
	}
	return "iconst_0, pop, nop, " // fusing starts from a slow instruction
}

// observe returns code that sinks the stack, the locals, and the fields that the moves store to.
func (s sketch) observe(stack []kind, locals []local) (code string) {
	for _, k := range slices.Backward(stack) {
		code += k.sink() + ", "
	}
	locals = slices.DeleteFunc(slices.Clone(locals), func(l local) bool { return l.kind == newObject || l.kind == returnAddress })
	for _, l := range locals {
		code += l.access("load", 4) + ", " + l.kind.sink() + ", "
	}
	for _, m := range s.moves {
		field, ok := strings.CutPrefix(m.text, "put")
		if !ok {
			continue
		}
		if len(m.operands) == 2 {
			code += self.input() + ", "
		}
		code += "get" + field + ", " + m.operands[len(m.operands)-1].kind.sink() + ", "
	}
	return code
}

// moves returns the ways to make a step.
func (g *generator) moves(step bytecode.Step, s sketch) (moves []move) {
	switch action := step.Action; {
	case theCatalogue().byStep[step] != nil:
		for _, o := range theCatalogue().byStep[step] {
			moves = append(moves, move{operation: o})
		}
	case action >= bytecode.FastIload && action <= bytecode.FastIinc:
		moves = g.localMoves(step, s)
	case action >= bytecode.FastIconst && action <= bytecode.FastDldc:
		moves = []move{g.constantMove(step)}
	case action.IsShuffle():
		moves = g.shuffleMoves(action)
	case action >= bytecode.FastInvokestatic && action <= bytecode.FastInvokeinterface:
		moves = g.callMoves(step, s)
	default:
		moves = controlMoves(step)
	}
	return moves
}
