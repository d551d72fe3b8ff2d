package random

import (
	"fmt"

	"jvm.example/jvm/internal/bytecode"
)

// shape is a way to make a tree, other than from an operation.
type shape int

const (
	// Of expressions.
	operating shape = iota
	calling
	choosing
	interrupted
	binding
	assigning
	piling

	// Of statements.
	storing
	incrementing
	observing
	effecting
	shuffling
	declaring
	branching
	looping
	switching
	catching
	locking
	leaving
	probing
	subroutine
	numShapes
)

var usualShapes = [numShapes]int{
	operating: 24, calling: 6, choosing: 4, interrupted: 3, binding: 1, assigning: 2, piling: 1,
	storing: 60, incrementing: 15, observing: 20, effecting: 30, shuffling: 15, declaring: 15, branching: 30,
	looping: 35, switching: 10, catching: 20, locking: 6, leaving: 15, probing: 5, subroutine: 1,
}

func (g *generator) expression(k kind, p place) *tree {
	if g.fuel--; g.fuel < 0 || p.depth <= 0 || g.oneIn(5) {
		return g.simpleExpression(k, p)
	}
	if k == object && g.oneIn(2) {
		return branch(k, hole, g.expression(pick(g, references()), p))
	}
	switch shape(g.weighted(g.shapes[:storing])) {
	case calling:
		if g.mayCall(p) {
			return g.call(g.callee(k, p), p)
		}
	case choosing:
		otherwise, end := g.name("else"), g.name("end")
		return branch(k, "{}, {}, goto "+end+", "+otherwise+":, {}, "+end+":",
			g.condition(otherwise, p), g.expression(k, p.inside()), g.expression(k, p.inside()))
	case interrupted: // control flow, with a value on the stack
		return branch(k, "{}, {}", g.expression(k, p.inside()), g.statement(p.inside()))
	case binding:
		return g.let(p.inside(), func(p place, _ local) *tree { return g.expression(k, p) })
	case assigning:
		if l, ok := g.findLocal(p, func(l local) bool { return l.kind == k && !l.fixed }); ok {
			return branch(k, fmt.Sprintf("{}, %s, %s", [...]string{1: "dup", 2: "dup2"}[k.slots()], g.access("store", l)), g.expression(k, p.inside()))
		}
	case piling:
		if !k.isReference() {
			return g.pile(k, p, 4+g.IntN(16))
		}
	}
	return g.operate(k, p)
}

func (g *generator) simpleExpression(k kind, p place) *tree {
	if l, ok := g.findLocal(p, func(l local) bool { return l.kind.fits(k) }); ok && !g.oneIn(4) {
		return leaf(k, g.access("load", l))
	}
	// An input is a call, which would take every value out of its register.
	if g.kinds == nil || k == newObject || g.oneIn(8) || p.calls == 0 && !g.oneIn(8) {
		return leaf(k, k.input())
	}
	return leaf(k, g.constant(k))
}

// operate applies an operation of the catalogue to random operands.
func (g *generator) operate(k kind, p place) *tree {
	weights, families := g.families, &theCatalogue().byResult
	for f := range weights {
		weights[f] *= min(1, len(families[f][k]))
	}
	choices := families[g.weighted(weights[:])][k]
	if len(choices) == 0 {
		choices = families[fieldAccess][k]
	}
	o := pick(g, choices)
	t := g.expand(k, g.pattern(o.operands)+o.text, p)
	for _, operand := range o.operands {
		t.spare += 2 * min(1, len(operand.recipes))
	}
	return t
}

// pile pushes n values before it combines any, which is more than there are registers.
func (g *generator) pile(k kind, p place, n int) *tree {
	if n == 0 {
		return g.expression(k, p.inside())
	}
	shallow := p
	shallow.depth = 1
	value := g.expand(k, fmt.Sprintf(pick(g, []string{"{%s}, %sneg", "{%s}, {%[1]s}, %[2]sadd"}), k, k.prefix()), shallow)
	return branch(k, "{}, {}, "+k.prefix()+pick(g, []string{"add", "sub", "mul"}), value, g.pile(k, p, n-1))
}

// let declares a local around a tree.
func (g *generator) let(p place, body func(place, local) *tree) *tree {
	k := g.kind()
	value := g.expression(k, p.inside())
	p, l := g.declare(p, k, false)
	inner := body(p, l)
	return branch(inner.kind, "{}, "+g.access("store", l)+", {}", value, inner)
}

// condition returns a statement that may jump to a label.
func (g *generator) condition(label string, p place) *tree {
	relation := (bytecode.Ifeq + bytecode.Op(g.IntN(6))).String()[len("if"):]
	var pattern string
	switch k := g.kind(); {
	case g.oneIn(6): // one way goes cold, and the other first runs after the method has been stitched
		pattern = fmt.Sprintf("getstatic Inputs.round:I, bipush %d, if_icmp%s", g.IntN(48), relation)
	case k.isReference() && g.oneIn(2):
		pattern = fmt.Sprintf("{%s}, %s", k, pick(g, []string{"ifnull", "ifnonnull"}))
	case k.isReference():
		pattern = fmt.Sprintf("{%s}, {%[1]s}, %s", k, pick(g, []string{"if_acmpeq", "if_acmpne"}))
	case k == "I":
		pattern = pick(g, []string{"{I}, if", "{I}, {I}, if_icmp"}) + relation
	case k == "J":
		pattern = "{J}, {J}, lcmp, if" + relation
	default:
		pattern = fmt.Sprintf("{%s}, {%[1]s}, %scmp%s, if%s", k, k.prefix(), pick(g, []string{"l", "g"}), relation)
	}
	p.depth = min(p.depth, 3)
	t := g.expand(void, pattern+" "+label, p)
	t.exits = []string{label}
	return t
}
