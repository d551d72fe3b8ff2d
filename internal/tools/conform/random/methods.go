package random

import (
	"fmt"
	"slices"

	"jvm.example/jvm/internal/classfile"
)

// mayCall bounds the size of a program. Calls still nest deeper than the stitcher inlines.
func (g *generator) mayCall(p place) bool { return p.calls < 7 && len(g.helpers) < 40 }

// callee returns a method for a call to make. It is most often new, and small enough to be inlined.
func (g *generator) callee(result kind, p place) *method {
	known := slices.DeleteFunc(slices.Clone(g.helpers), func(m *method) bool { return m.result.widened() != result || m.weight < p.weight })
	if len(known) > 0 && g.oneIn(3) {
		return pick(g, known)
	}
	if g.fuel -= 3; result == "I" && g.oneIn(3) {
		result = pick(g, narrow)
	}
	switch {
	case p.calls < 3 && g.oneIn(10):
		return g.largeMethod(p, result, 24)
	case p.weight <= maxWeight/4 && result != void && g.oneIn(12):
		return g.recursiveMethod(p, result)
	}
	return g.newMethod(p, result, 1+g.IntN(12-p.calls), func(p place) *tree {
		if p.depth = 3; result != void && !g.oneIn(3) {
			return g.result(p)
		}
		return branch(result.widened(), "{}, {}", g.statement(p), g.result(p))
	})
}

func (g *generator) result(p place) *tree {
	if g.method.result == void {
		return leaf(void, "")
	}
	return g.expression(g.method.result.widened(), p.inside())
}

// largeMethod makes a method with many locals, and statements of which most go on after an exception.
func (g *generator) largeMethod(caller place, result kind, fuel int) *method {
	return g.newMethod(caller, result, fuel/4+g.IntN(fuel), func(p place) *tree {
		p.depth = 3 + g.IntN(4)
		fuel, guarded := g.fuel, !g.oneIn(3)
		body := g.scope(p, g.IntN(2+min(fuel/6, 14)), func(p place) *tree {
			t := &tree{kind: void}
			for g.fuel = fuel; g.fuel > 0; t.text += "{}, " {
				if guarded && g.oneIn(2) {
					t.children = append(t.children, g.try(p, g.nested))
				} else {
					t.children = append(t.children, g.statement(p))
				}
			}
			return t
		})
		g.fuel = 4
		return branch(result.widened(), "{}, {}", body, g.result(p))
	})
}

// recursiveMethod makes a method that calls itself while a static counter, which it restores, is below 3.
func (g *generator) recursiveMethod(caller place, result kind) *method {
	caller.weight *= 4
	return g.newMethod(caller, result, 6, func(p place) *tree {
		const add = "getstatic Inputs.depth:I, iconst_%s, iadd, putstatic Inputs.depth:I"
		p.depth = 3
		// The guard is in the text of the call itself, so that shrinking cannot part the two.
		t, end := g.call(g.method, p), g.name("end")
		t.kind, t.text = void, fmt.Sprintf("getstatic Inputs.depth:I, iconst_3, if_icmpge %s, %s, %s, %s, %s, %[1]s:",
			end, fmt.Sprintf(add, "1"), t.text, result.sink(), fmt.Sprintf(add, "m1"))
		return branch(result.widened(), "{}, {}", t, g.result(p))
	})
}

// newMethod makes a method with random flags and parameters.
func (g *generator) newMethod(caller place, result kind, fuel int, body func(place) *tree) *method {
	const static, public = classfile.AccStatic, classfile.AccPublic
	m := &method{flags: pick(g, []classfile.Flags{static, static, static, public, classfile.AccPrivate}), result: result, weight: caller.weight}
	if m.inFace = m.flags == public && g.oneIn(2); g.oneIn(12) {
		m.flags |= classfile.AccSynchronized
	}
	for range g.IntN(4 + min(fuel/10, 4)) {
		m.parameters = append(m.parameters, g.kind())
	}
	g.define(m, caller, fuel, body)
	g.helpers = append(g.helpers, m)
	return m
}

// define gives a method its name, if it has none, and its body.
func (g *generator) define(m *method, caller place, fuel int, body func(place) *tree) {
	outer, outerFuel := g.method, g.fuel
	if g.method, g.fuel = m, fuel; m.name == "" {
		m.name = g.name("m")
	}
	p := place{bare: true, weight: caller.weight, calls: caller.calls + 1}
	if !m.flags.IsStatic() {
		p, _ = g.declareNext(p, self, true)
	}
	for _, k := range m.parameters {
		p, _ = g.declareNext(p, k, false)
	}
	m.body = body(p)
	g.method, g.fuel = outer, outerFuel
}

// invoke returns the operation that calls a method.
func (m *method) invoke() operation {
	o := operation{operands: operands(append([]kind{self}, m.parameters...)...), result: m.result.widened()}
	member := m.name + ":" + m.descriptor()
	switch {
	case m.flags.IsStatic():
		o.text, o.operands = "invokestatic R."+member, o.operands[1:]
	case m.flags.IsPrivate():
		o.text = "invokespecial R." + member
	case m.inFace:
		o.text = fmt.Sprint("invokeinterface Face.", member, " ", 1+classfile.ParameterSlots(m.descriptor()))
	default:
		o.text = "invokevirtual R." + member
	}
	return o
}

func (g *generator) call(m *method, p place) *tree {
	o := m.invoke()
	t := g.expand(o.result, g.pattern(o.operands)+o.text, p)
	t.callee = m
	return t
}
