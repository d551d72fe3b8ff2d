package main

import (
	"fmt"
	"slices"
	"strings"

	"jvm.example/jvm/internal/bytecode"
)

// Go has no computed goto, but a case can end in a switch of its own over the labels, and that saves the jump back
// to the shared one. Each such switch has its own table, of several kilobytes. In code that is mostly calls, those
// cost more in cache misses than the jump does. So only the forms that tight loops are made of get one.

// crunching has the actions that mark a form as part of such a loop.
var crunching = []bytecode.Op{
	bytecode.Iaload, bytecode.Laload, bytecode.Daload, bytecode.Baload, bytecode.Caload,
	bytecode.Iastore, bytecode.Lastore, bytecode.Dastore, bytecode.Bastore,
	bytecode.Imul, bytecode.Ishl, bytecode.Ishr, bytecode.Iushr, bytecode.Iand, bytecode.Ior, bytecode.Ixor, bytecode.FastIinc,
	bytecode.Ladd, bytecode.Lsub, bytecode.Lmul, bytecode.Lrem, bytecode.Land, bytecode.Lxor, bytecode.FastLload, bytecode.FastLstore,
	bytecode.Dadd, bytecode.Dsub, bytecode.Dmul, bytecode.FastDload, bytecode.FastDstore,
	bytecode.Get(bytecode.TDouble), bytecode.Put(bytecode.TDouble),
}

// numCommon bounds the forms that are common. The fused forms come last, in the order of how often they run.
const numCommon = bytecode.NumActions + 220

// isCommon reports whether the cases' own switches lead straight to a group. They reach the others by the shared one.
func (g *group) isCommon() bool {
	return slices.ContainsFunc(g.forms, func(op bytecode.Op) bool {
		return op < numCommon && !slices.ContainsFunc(bytecode.Forms().Steps(op), isRare)
	})
}

func isRare(s bytecode.Step) bool {
	if access, ok := s.Action.Access(); ok {
		return access.Volatile || access.Holder == bytecode.OfUnsafe
	}
	return s.Action.IsSlow() || s.Length == 0 || s.Length > 3 && s.Action != bytecode.FastInvokeinterface
}

func (g *group) isThreaded() bool {
	steps := bytecode.Forms().Steps(g.forms[0])
	last := steps[len(steps)-1].Action
	leaves := last >= bytecode.FastIreturn && last <= bytecode.FastSreturn || last >= bytecode.FastInvokestatic && last <= bytecode.FastInvokeinterface
	return g.isCommon() && !leaves && slices.ContainsFunc(steps, func(s bytecode.Step) bool { return slices.Contains(crunching, s.Action) })
}

// threaded returns run, in which each group of forms has a label.
func threaded(src *source) string {
	f := &function{source: src}
	groups := f.groups(func(steps []bytecode.Step) []bytecode.Step { return steps })
	var all, common string
	for _, g := range groups {
		clause := fmt.Sprintf("case %s: goto op%d\n", numbers(g.forms), g.forms[0])
		if all += clause; g.isCommon() {
			common += clause
		}
	}

	f.printf("// run interprets the thread's top frame, and those that it calls or returns to, until it has a message.\n")
	f.printf("func run%s{\n%s}\n", signature, f.routine("Resume"))
	f.printf("dispatch:\nop = fetch(bcp)\nexecute:\nswitch op {\n%s", all)
	// Where paths meet, Go keeps the registers as they are on the one that it has compiled first. These cases never
	// run, but they are that path for every other switch. Without them each jump through those would shuffle registers.
	unused := bytecode.Forms().Len()
	for _, g := range groups {
		if g.isThreaded() {
			f.printf("case %d:\nif sp == nil {\ngoto invalid\n}\ngoto after%d\n", unused, g.forms[0])
			unused++
		}
	}
	f.printf("}\ngoto invalid\n")
	for _, g := range groups {
		f.printf("op%d: // %s\n", g.forms[0], g.title())
		if g.isThreaded() {
			after := fmt.Sprintf("after%d", g.forms[0])
			f.printf("{\n%s}\n", strings.ReplaceAll(g.code, next, "goto "+after))
			f.printf("%s:\nop = fetch(bcp)\nswitch op {\n%s}\ngoto execute\n", after, common)
		} else {
			f.printf("{\n%s}\n", g.code)
		}
	}
	f.printf("invalid:\n")
	return f.finish()
}
