package bytecode

import (
	"strconv"
	"strings"
	"sync"
)

// MaxForms bounds the opcodes of all forms, and so the size of a dispatch table.
const MaxForms = 1024

// MaxSteps is the most instructions that one fused form stands for.
const MaxSteps = 4

// Step is one instruction of a form: an action, which is a standard opcode or a fast one, and the cells that it takes.
// Each step of a fused form reads its operands from its own cells, which stay valid as a target for branches.
type Step struct {
	Action Op
	Length uint8
}

// FormTable numbers every form that a cell can hold: each action in each of its lengths, and the fused sequences.
type FormTable struct {
	steps  [][]Step
	single [NumActions][7]Op // by action and length
	root   [MaxForms]int16   // the node in which a sequence that starts with a form is, or 0
	nodes  []node
}

// node is a prefix of one or more fused sequences.
type node struct {
	form  Op // the form that ends here, or Nop
	edges []edge
}

type edge struct {
	next Op
	node int16
}

// Forms returns the table of forms.
var Forms = sync.OnceValue(func() *FormTable {
	t := &FormTable{steps: make([][]Step, NumActions, MaxForms), nodes: make([]node, 1, MaxForms)}
	for action := range NumActions {
		for i, length := range []byte(lengths(action)) {
			steps := []Step{{action, length}}
			if i == 0 {
				t.steps[action], t.single[action][length] = steps, action
			} else {
				t.single[action][length] = t.add(steps)
			}
		}
	}
	for _, steps := range fusedSequences() {
		end := t.nodeOf(steps)
		t.nodes[end].form = t.add(steps)
	}
	return t
})

func (t *FormTable) add(steps []Step) Op {
	t.steps = append(t.steps, steps)
	return Op(len(t.steps) - 1)
}

// nodeOf returns the node for a sequence, adding those that are missing on the way.
func (t *FormTable) nodeOf(steps []Step) int16 {
	fresh := int16(len(t.nodes))
	last := t.Single(steps[len(steps)-1])
	if len(steps) == 1 {
		if t.root[last] == 0 {
			t.root[last], t.nodes = fresh, append(t.nodes, node{})
		}
		return t.root[last]
	}
	parent := t.nodeOf(steps[:len(steps)-1])
	if n := t.follow(parent, last); n != 0 {
		return n
	}
	fresh = int16(len(t.nodes))
	t.nodes = append(t.nodes, node{})
	t.nodes[parent].edges = append(t.nodes[parent].edges, edge{last, fresh})
	return fresh
}

func (t *FormTable) follow(from int16, next Op) int16 {
	for _, e := range t.nodes[from].edges {
		if e.next == next {
			return e.node
		}
	}
	return 0
}

// Len returns the number of forms. Their opcodes run from 0 to one less.
func (t *FormTable) Len() int { return len(t.steps) }

// Steps returns the instructions that a form stands for.
func (t *FormTable) Steps(op Op) []Step { return t.steps[op] }

// Single returns the form for one step alone.
func (t *FormTable) Single(s Step) Op { return t.single[s.Action][s.Length] }

// Fuse returns the form for the longest prefix of a sequence of single forms, which may be just the first.
func (t *FormTable) Fuse(sequence []Op) Op {
	best, at := sequence[0], t.root[sequence[0]]
	for _, next := range sequence[1:] {
		if at = t.follow(at, next); at == 0 {
			break
		}
		if form := t.nodes[at].form; form != Nop {
			best = form
		}
	}
	return best
}

// Info returns the row of the table for a standard opcode.
func (op Op) Info() *Info { return &standard[op] }

// String returns the opcode's mnemonic. A form that shares one with others ends in the lengths of its steps.
func (op Op) String() string {
	if op < NumStandard {
		return standard[op].Name
	}
	if op < NumActions {
		return "fast_" + fastName(op)
	}
	var names, suffix []string
	for _, step := range Forms().Steps(op) {
		names = append(names, strings.TrimPrefix(step.Action.String(), "fast_"))
		if len(lengths(step.Action)) > 1 {
			suffix = append(suffix, strconv.Itoa(int(step.Length)))
		}
	}
	name := "fast_" + strings.Join(names, "_")
	switch name { // HotSpot's names for the pairs that it also has
	case "fast_iload_iload":
		name = "fast_iload2"
	case "fast_iload_caload":
		name = "fast_icaload"
	}
	if len(suffix) == 0 {
		return name
	}
	return name + "/" + strings.Join(suffix, "")
}
