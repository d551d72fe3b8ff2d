package random

import (
	"fmt"
	"slices"
	"strings"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
)

// The moves for the steps that are in no operation of the catalogue.

func simpleMove(result kind, text string, pops ...kind) move {
	return move{operation: operation{text: text, operands: operands(pops...), result: result}}
}

// kindsOf returns the kinds for the n-th opcode of a family such as iload, lload, fload, dload, aload.
func kindsOf(n bytecode.Op) []kind {
	if int(n) < len(numbers) {
		return numbers[n : n+1]
	}
	return references()
}

func (g *generator) localMoves(step bytecode.Step, s sketch) (moves []move) {
	kinds, length := numbers[:1], step.Length
	switch {
	case step.Action == bytecode.FastIinc:
		length = length * 2 / 3
	case step.Action >= bytecode.FastIstore:
		kinds = kindsOf(step.Action - bytecode.FastIstore)
	case step.Action == bytecode.FastAload:
		kinds = append(references(), newObject)
	default:
		kinds = kindsOf(step.Action - bytecode.FastIload)
	}
	for _, k := range kinds {
		for _, l := range g.candidateLocals(k, length, s) {
			m := simpleMove(k, l.access("load", length))
			switch {
			case step.Action == bytecode.FastIinc && length == 2:
				m = simpleMove(void, l.increment(int16(int8(g.integer()))))
			case step.Action == bytecode.FastIinc:
				m = simpleMove(void, l.increment(int16(g.integer())))
			case step.Action >= bytecode.FastIstore:
				m = simpleMove(void, l.access("store", length), k)
			}
			m.local = &l
			moves = append(moves, m)
		}
	}
	return moves
}

// candidateLocals returns locals that an instruction of some length can name: those in use, and a new one.
func (g *generator) candidateLocals(k kind, length uint8, s sketch) (locals []local) {
	first := [...]int{1: 0, 2: 5, 4: wideSlot + 1}[length]
	for _, offset := range g.Perm(4) {
		l := local{kind: k, slot: first + offset}
		overlaps := func(other local) bool { return other.slot < l.slot+k.slots() && l.slot < other.slot+other.kind.slots() }
		if slices.Contains(s.locals, l) || len(locals) == 0 && !slices.ContainsFunc(s.locals, overlaps) {
			locals = append(locals, l)
		}
	}
	return locals
}

func (g *generator) constantMove(step bytecode.Step) move {
	ldc := [...]string{2: "ldc ", 3: "ldc_w "}[step.Length]
	switch step.Action {
	case bytecode.FastIldc:
		return simpleMove("I", fmt.Sprint(ldc, "int:", int32(g.integer())))
	case bytecode.FastFldc:
		return simpleMove("F", ldc+g.realConstant("F"))
	case bytecode.FastAldc:
		return simpleMove(object, ldc+"string:text")
	case bytecode.FastLldc:
		return simpleMove("J", fmt.Sprint("ldc2_w long:", g.integer()))
	case bytecode.FastDldc:
		return simpleMove("D", "ldc2_w "+g.realConstant("D"))
	}
	return simpleMove("I", [...]string{
		1: g.integerConstant("I", g.Int64N(7)-1), 2: fmt.Sprint("bipush ", int8(g.integer())), 3: fmt.Sprint("sipush ", int16(g.integer())),
	}[step.Length])
}

// shuffleMoves returns the shuffle with some choices of further inputs, top first, to go under the stack.
func (g *generator) shuffleMoves(op bytecode.Op) (moves []move) {
	kinds := slices.Concat(numbers, references())
	add := func(under ...kind) {
		m := simpleMove(void, op.String(), under...)
		m.shuffle = op
		moves = append(moves, m)
	}
	add()
	for _, k := range kinds {
		add(k)
		for _, other := range []kind{"I", self, pick(g, kinds)} {
			add(k, other)
		}
		add(k, pick(g, numbers), pick(g, kinds))
		add(k, "I", "F", pick(g, kinds))
	}
	return moves
}

// callMoves returns a call of a new method that takes all that is on the stack, or all above an object to construct.
func (g *generator) callMoves(step bytecode.Step, s sketch) []move {
	if (step.Length == 5) != (step.Action == bytecode.FastInvokeinterface) {
		return nil
	}
	m := &method{result: pick(g, append(fieldKinds(), void)), inFace: step.Length == 5, flags: classfile.AccPublic}
	arguments := s.stack
	for i, k := range s.stack {
		if k == newSelf || k == newObject {
			arguments = s.stack[i+1:]
		}
	}
	constructs := len(arguments) < len(s.stack)
	switch {
	case constructs && (step.Action != bytecode.FastInvokedirect || s.stack[len(s.stack)-len(arguments)-1] != newSelf):
		return nil
	case step.Action == bytecode.FastInvokestatic:
		m.flags = classfile.AccStatic
	case step.Action == bytecode.FastInvokedirect:
		m.flags = classfile.AccPrivate
	}
	if !m.flags.IsStatic() && !constructs && len(arguments) > 0 && arguments[0] == self {
		arguments = arguments[1:]
	}
	m.parameters = slices.Clone(arguments)
	var prologue string
	if constructs {
		m.name, m.result, prologue = "<init>", void, "aload_0, invokespecial R.<init>:()V, "
	}
	g.define(m, place{}, 0, func(p place) *tree {
		return leaf(m.result.widened(), prologue+sketch{}.observe(nil, p.locals)+m.result.input())
	})
	call := move{operation: m.invoke(), callee: m}
	if constructs {
		call.operands[0].kind = newSelf
	}
	return []move{call}
}

func controlMoves(step bytecode.Step) (moves []move) {
	branch := func(result kind, text string, pops ...kind) move {
		m := simpleMove(result, text, pops...)
		m.branches = true
		return m
	}
	wide := map[uint8]string{5: "_w"}[step.Length]
	switch action := step.Action; {
	case action == bytecode.FastGoto:
		return []move{branch(void, "goto"+wide+" pad~")}
	case action == bytecode.FastJsr:
		return []move{branch(returnAddress, "jsr"+wide+" pad~")}
	case action == bytecode.FastRet:
		m := branch(void, map[uint8]string{4: "wide "}[step.Length]+"ret 0")
		m.setup, m.local = "jsr sub, goto pad~, sub:, astore_0, ", &local{kind: returnAddress}
		return []move{m}
	case action == bytecode.FastTableswitch:
		return []move{branch(void, "tableswitch pad~ 1 on pad~ on, on:", "I")}
	case action == bytecode.FastLookupswitch:
		return []move{branch(void, "lookupswitch pad~ -1 on 1 pad~ 2 on, on:", "I")}
	case action >= bytecode.FastIfeq && action <= bytecode.FastIfnonnull:
		op := bytecode.Ifeq + action - bytecode.FastIfeq
		if action >= bytecode.FastIfnull {
			op = bytecode.Ifnull + action - bytecode.FastIfnull
		}
		k := kind(strings.Replace(op.Info().Pops[:1], "A", "O", 1))
		return []move{branch(void, op.String()+" pad~", slices.Repeat([]kind{k}, len(op.Info().Pops))...)}
	case action == bytecode.Athrow:
		m := simpleMove(void, "athrow")
		m.operands = []operand{strict(object, "invokestatic Inputs.nextThrowable:()Ljava/lang/Throwable;")}
		return []move{m}
	case action == bytecode.FastUnlockMethod:
		return []move{simpleMove(void, "")}
	case action == bytecode.FastCheckLocks:
		m := simpleMove(void, "")
		m.setup = self.input() + ", dup, monitorenter, monitorexit, "
		return []move{m}
	case action == bytecode.FastReturn:
		return []move{simpleMove(void, "return")}
	case action >= bytecode.FastIreturn && action <= bytecode.FastSreturn:
		kinds := kindsOf(action - bytecode.FastIreturn)
		if action >= bytecode.FastZreturn {
			kinds = narrow[action-bytecode.FastZreturn:][:1]
		}
		for _, k := range kinds {
			m := simpleMove(void, k.prefix()+"return", k)
			m.returns = k
			moves = append(moves, m)
		}
	}
	return moves
}
