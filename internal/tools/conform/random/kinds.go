package random

import (
	"slices"
	"strings"

	"jvm.example/jvm/internal/bytecode"
)

// kind is a type, written as its descriptor but with one letter for a class.
type kind string

// The kinds that have no descriptor letter of their own.
const (
	void   kind = "V" // of a statement
	node   kind = "N" // support/Node.java
	self   kind = "R" // the program's class, which extends Node
	object kind = "O"

	// These only lie on the stack, in a probe.
	null          kind = "null"
	newSelf       kind = "new R"
	newObject     kind = "new O"
	returnAddress kind = "address"
)

var (
	numbers = []kind{"I", "J", "F", "D"}
	narrow  = []kind{"Z", "B", "C", "S"}
	arrays  = []kind{"[Z", "[B", "[C", "[S", "[I", "[J", "[F", "[D", "[N", "[[I"}

	nodeClasses = []string{"Node", "Node$Leaf", "Node$Twig", "Node$Bud"}
)

func references() []kind { return slices.Concat([]kind{node, self, object}, arrays) }

// fieldKinds returns the kinds that a field or a result can have.
func fieldKinds() []kind { return slices.Concat(narrow, numbers, references()) }

func (k kind) descriptor() string {
	switch k {
	case node:
		return "LNode;"
	case self:
		return "LR;"
	case object, null:
		return "Ljava/lang/Object;"
	case "[N":
		return "[LNode;"
	}
	return string(k)
}

func kindOf(descriptor string) kind {
	for _, k := range references() {
		if k.descriptor() == descriptor {
			return k
		}
	}
	return kind(descriptor)
}

// class returns how an instruction names a kind of reference.
func (k kind) class() string {
	if d := k.descriptor(); d[0] == 'L' {
		return d[1 : len(d)-1]
	}
	return k.descriptor()
}

func (k kind) basic() bytecode.BasicType { return bytecode.TypeOf(string(k)) }

func (k kind) slots() int { return k.basic().Slots() }

func (k kind) isReference() bool { return k.basic() == bytecode.TReference }

// widened returns the kind that a value has on the stack.
func (k kind) widened() kind {
	if k.basic() < bytecode.TInt {
		return "I"
	}
	return k
}

// prefix returns the letter that starts the instructions for a value on the stack, such as iload and areturn.
func (k kind) prefix() string {
	if k == void {
		return ""
	}
	return "iiiiilfda"[k.basic():][:1]
}

// elementPrefix is prefix for the instructions that load and store an array's elements.
func (k kind) elementPrefix() string { return "bbcsilfda"[k.basic():][:1] }

func (k kind) fits(want kind) bool {
	switch {
	case k == want:
		return true
	case k == newSelf || k == newObject || want == newSelf || want == newObject:
		return false
	}
	return k == null && want.isReference() || want == object && k.isReference() || want == node && k == self
}

// input returns code that pushes a value which no engine can know ahead.
func (k kind) input() string {
	var name string
	switch k = k.widened(); {
	case k == void:
		return ""
	case k == self:
		return "getstatic R.self:LR;"
	case k == newObject:
		return "new java/lang/Object"
	case k == node:
		name = "Node"
	case k == "[N":
		name = "Nodes"
	case k == "[[I":
		name = "Grid"
	case k[0] == '[':
		name = k[1:].title() + "s"
	default:
		name = k.title()
	}
	return "invokestatic Inputs.next" + name + ":()" + k.descriptor()
}

// title returns the name of the basic type, with a capital.
func (k kind) title() string {
	name := k.basic().String()
	return strings.ToUpper(name[:1]) + name[1:]
}

// sink returns code that pops a value and makes it count towards the program's outcome.
func (k kind) sink() string {
	switch {
	case k == void:
		return ""
	case k == newSelf || k == newObject || k == returnAddress:
		return "pop"
	case k == self:
		k = node
	case k.isReference() && k != node:
		k = object
	}
	return "invokestatic Sink.add:(" + k.widened().descriptor() + ")V"
}

// shuffled returns a stack after a shuffle such as dup_x1, unless that needs more values or would split one.
func shuffled(op bytecode.Op, stack []kind) ([]kind, bool) {
	const lowerHalf kind = "half"
	var slots []kind
	for _, k := range stack {
		if k.slots() == 2 {
			slots = append(slots, lowerHalf)
		}
		slots = append(slots, k)
	}
	pops, _ := op.Shuffle()
	if pops > len(slots) || slots[len(slots)-pops].slots() == 2 {
		return nil, false
	}
	slots = bytecode.ApplyShuffle(op, slots)
	for i, k := range slots {
		if k.slots() == 2 != (i > 0 && slots[i-1] == lowerHalf) {
			return nil, false
		}
	}
	return slices.DeleteFunc(slots, func(k kind) bool { return k == lowerHalf }), true
}
