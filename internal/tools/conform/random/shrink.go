package random

import (
	"slices"
	"strings"
)

// Shrink makes a program as small as it can while fails holds for it. It offers some programs that do not verify.
func (p *Program) Shrink(fails func(*Program) bool) {
	for shrunk := true; shrunk; {
		shrunk = false
		for i := 0; i < len(p.methods()); i++ {
			m := p.methods()[i]
			for t := range m.body.all() {
				for t.simplify(func() bool { return m.isWhole() && fails(p) }) {
					shrunk = true
				}
			}
		}
	}
}

// simplify replaces a tree with the first simpler one that keep accepts, and reports whether there was one.
func (t *tree) simplify(keep func() bool) bool {
	original := *t
	for _, simpler := range t.simpler() {
		if *t = *simpler; keep() {
			return true
		}
	}
	*t = original
	return false
}

// simpler returns trees of the same kind that are smaller: a leaf, one of the nearest trees of
// that kind inside, or a leaf after one child, which still has its effects.
func (t *tree) simpler() (trees []*tree) {
	leaves := []string{t.kind.input()}
	if t.kind != void && !t.kind.isReference() {
		leaves = []string{t.kind.prefix() + "const_0", t.kind.prefix() + "const_1", t.kind.input()}
	}
	if len(t.children) == 0 && t.callee == nil {
		leaves = leaves[:min(len(leaves), 2)] // an input is no simpler than a constant
	}
	for _, text := range leaves {
		if text == t.text {
			break
		}
		trees = append(trees, leaf(t.kind, text))
	}
	for level := t.children; len(level) > 0; {
		var next []*tree
		for _, inner := range level {
			if inner.kind == t.kind {
				trees = append(trees, inner)
			} else {
				next = append(next, inner.children...)
			}
		}
		level = next
	}
	for _, child := range t.children {
		if text := hole + ", " + child.kind.sink() + ", " + leaves[0]; text != t.text && child.kind != t.kind {
			trees = append(trees, branch(t.kind, text, child))
		}
	}
	return append(trees, t.shortcuts(leaves[0])...)
}

// shortcuts returns trees that call what a tree's callee calls, with inputs, and end with some code.
func (t *tree) shortcuts(end string) (trees []*tree) {
	if t.callee == nil {
		return nil
	}
	for inner := range t.callee.body.all() {
		if m := inner.callee; m != nil && m != t.callee && m.name != "<init>" {
			call := &tree{kind: t.kind, callee: m}
			for _, o := range m.invoke().operands {
				call.text, call.children = call.text+"{}, ", append(call.children, leaf(o.kind, o.kind.input()))
			}
			call.text += m.invoke().text + ", " + m.result.sink() + ", " + end
			trees = append(trees, call)
		}
	}
	return trees
}

// isWhole reports whether every label that the method jumps to is still in it.
func (m *method) isWhole() bool {
	code := m.code()
	for t := range m.body.all() {
		if slices.ContainsFunc(t.exits, func(label string) bool { return !strings.Contains(code, " "+label+":") }) {
			return false
		}
	}
	return true
}
