package main

import (
	"fmt"
	"go/constant"
	"go/types"
	"slices"

	"jvm.example/jvm/zerostack"
)

// stack is how the expression stack differs from what the variable sp and memory say. Pushes and pops change
// only this, and memory catches up when the case ends. So a value that a later step pops is never stored.
type stack struct {
	popped int     // slots taken from memory
	pushed []entry // slots not yet stored; the slice is never changed in place
}

// entry is one slot. The unused half of a long or a double is the zero entry.
type entry struct{ text, kind string }

// kinds has, for each type that the stack holds, its slots and the conversions to and from the bits of a slot.
var kinds = map[string]struct {
	slots    int
	to, from string
}{
	"uint64":   {1, "%s", "%s"},
	"int32":    {1, "uint64(uint32(%s))", "int32(%s)"},
	"heap.Ref": {1, "uint64(%s)", "heap.Ref(%s)"},
	"float32":  {1, "uint64(math.Float32bits(%s))", "math.Float32frombits(uint32(%s))"},
	"int64":    {2, "uint64(%s)", "int64(%s)"},
	"float64":  {2, "math.Float64bits(%s)", "math.Float64frombits(%s)"},
}

// primitive expands a call of one of the functions that gen leaves to the generator, if name is one.
func (x *expansion) primitive(name string, typeArgs []types.Type, args []expr) (results []expr, ok bool) {
	switch name {
	case "push":
		x.push(x.typeName(typeArgs[0]), args[0])
	case "pop":
		results = []expr{x.pop(x.typeName(typeArgs[0]))}
	case "peek":
		depth, _ := constant.Int64Val(args[0].value)
		results = []expr{x.peek(x.typeName(typeArgs[0]), int(depth))}
	case "rewind":
		x.stack = x.before
	case "abandon":
		x.stack = stack{}
	case "dispatch":
		x.end(next)
	case "become":
		x.emit("op = uint(%s)", args[0].text)
		x.end("goto execute")
	case "goTo":
		if !slices.Contains(x.routines, args[0].text) {
			x.routines = append(x.routines, args[0].text)
		}
		x.end("goto " + args[0].text)
	default:
		return nil, false
	}
	return results, true
}

func (x *expansion) push(kind string, e expr) {
	if e.value != nil {
		e = conversion(kind, e)
	}
	padding := make([]entry, kinds[kind].slots-1)
	x.stack.pushed = slices.Concat(x.stack.pushed, padding, []entry{{x.hold("v", e).text, kind}})
}

func (x *expansion) pop(kind string) expr {
	value := x.peek(kind, 0)
	left := len(x.stack.pushed) - kinds[kind].slots
	x.stack = stack{x.stack.popped + max(0, -left), x.stack.pushed[:max(0, left)]}
	return value
}

func (x *expansion) peek(kind string, depth int) expr {
	i := len(x.stack.pushed) - 1 - depth
	if i < 0 {
		return x.hold("v", expr{text: slotAt(kind, x.stack.popped-1-i)})
	}
	switch e := x.stack.pushed[i]; e.kind {
	case kind:
		return expr{text: e.text}
	case "":
		return x.hold("v", expr{text: kind + "(0)"})
	default:
		return x.hold("v", expr{text: fmt.Sprintf(kinds[kind].from, e.bits())})
	}
}

func (e entry) bits() string { return fmt.Sprintf(kinds[e.kind].to, e.text) }

func slotAt(kind string, depth int) string {
	return fmt.Sprintf("*(*%s)(%s)", kind, plus("sp", depth*zerostack.SlotSize).text)
}

func plus(pointer string, offset int) expr {
	if offset == 0 {
		return expr{text: pointer}
	}
	return expr{text: fmt.Sprintf("unsafe.Add(%s, %d)", pointer, offset)}
}

// commit brings memory and sp up to date.
func (x *expansion) commit() {
	for i, e := range x.stack.pushed {
		if e.kind != "" {
			x.emit("%s = %s", slotAt("uint64", x.stack.popped-1-i), e.bits())
		}
	}
	if change := x.stack.popped - len(x.stack.pushed); change != 0 {
		x.emit("sp = %s", plus("sp", change*zerostack.SlotSize).text)
	}
	x.stack, x.before = stack{}, stack{}
}

// end leaves the case by a jump, with sp and bcp up to date.
func (x *expansion) end(jump string) {
	x.commit()
	if x.offset != 0 {
		x.emit("bcp = %s", plus("bcp", x.offset).text)
	}
	x.emit("%s", jump)
	x.ended = true
}
