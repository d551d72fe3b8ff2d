package random

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"jvm.example/jvm/internal/bytecode"
)

// block returns up to n statements.
func (g *generator) block(p place, n int) *tree {
	t := &tree{kind: void}
	for range 1 + g.IntN(n) {
		if t.text, t.children = t.text+"{}, ", append(t.children, g.statement(p)); g.fuel < 0 {
			break
		}
	}
	return t
}

// nested returns the body of a statement.
func (g *generator) nested(p place) *tree {
	p.depth--
	return g.block(p, 3)
}

func (g *generator) statement(p place) *tree {
	shapes := g.shapes[storing:]
	if g.fuel--; g.fuel < 0 || p.depth <= 0 {
		shapes = shapes[:shuffling-storing]
	}
	simple := p
	simple.depth = max(min(p.depth, 1+g.IntN(4)), 2)
	switch storing + shape(g.weighted(shapes)) {
	case storing:
		if l, ok := g.findLocal(p, func(l local) bool { return !l.fixed }); ok {
			return g.expand(void, "{"+string(l.kind)+"}, "+g.access("store", l), simple)
		}
	case incrementing:
		if l, ok := g.findLocal(p, func(l local) bool { return l.kind == "I" && !l.fixed }); ok {
			return leaf(void, l.increment(int16(g.integer())))
		}
	case effecting:
		if g.oneIn(4) && g.mayCall(p) && p.depth > 0 {
			return g.call(g.callee(void, p), simple)
		}
		return g.operate(void, simple)
	case shuffling:
		return g.shuffle(simple)
	case declaring:
		return g.scope(p, 1, g.nested)
	case branching:
		return g.ifElse(p)
	case looping:
		if p.weight <= maxWeight/2 {
			return g.loop(p)
		}
	case switching:
		return g.switchOn(p)
	case catching:
		if p.bare {
			return g.try(p, g.nested)
		}
	case locking:
		return g.lock(p)
	case leaving:
		return g.leave(p)
	case probing:
		if m, ok := g.probe(bytecode.Op(g.IntN(bytecode.Forms().Len()))); ok {
			return g.discard(g.call(m, p), kind.sink)
		}
	case subroutine:
		if p.weight <= maxWeight/2 {
			return g.subroutine(p)
		}
	}
	return g.discard(g.expression(g.kind(), simple.inside()), kind.sink)
}

func (l local) increment(by int16) string {
	if l.slot > wideSlot || by != int16(int8(by)) {
		return fmt.Sprintf("wide iinc %d %d", l.slot, by)
	}
	return fmt.Sprintf("iinc %d %d", l.slot, by)
}

// scope declares n locals around a body. The last values of most count, and the rest die early.
func (g *generator) scope(p place, n int, body func(place) *tree) *tree {
	if n == 0 {
		return body(p)
	}
	depth := p.depth
	p.depth = 2
	return g.let(p, func(p place, l local) *tree {
		p.depth = depth
		t := g.scope(p, n-1, body)
		if g.oneIn(5) {
			return t
		}
		return branch(void, "{}, {}", t, leaf(void, g.access("load", l)+", "+l.kind.sink()))
	})
}

func (g *generator) shuffle(p place) *tree {
	op, before, after := g.randomShuffle()
	pattern := g.pattern(operands(before...)) + op.String()
	for i, k := range slices.Backward(after) {
		l, ok := g.findLocal(p, func(l local) bool { return l.kind == k && !l.fixed })
		switch {
		case i > 0 && after[i-1] == k && !k.isReference() && g.oneIn(2):
			pattern += ", " + k.prefix() + "sub"
		case ok && !g.oneIn(3):
			pattern += ", " + g.access("store", l)
		default:
			pattern += ", " + k.sink()
		}
	}
	return g.expand(void, pattern, p)
}

func (g *generator) jump(label string) string {
	if g.oneIn(20) {
		return "goto_w " + label
	}
	return "goto " + label
}

// labelled makes a statement in which each ~ becomes a number, so that its labels are its own.
func labelled(number, text string, children ...*tree) *tree {
	return branch(void, strings.ReplaceAll(text, "~", number), children...)
}

func (g *generator) ifElse(p place) *tree {
	n := g.name("")
	test := g.condition("else"+n, p)
	if g.oneIn(3) {
		test = branch(void, "{}, {}", test, g.condition(pick(g, []string{"else", "then"})+n, p))
	}
	if p.exits = append(slices.Clip(p.exits), "end"+n); g.oneIn(2) {
		return labelled(n, "{}, then~:, {}, else~:, end~:", test, g.nested(p))
	}
	return labelled(n, "{}, then~:, {}, "+g.jump("end~")+", else~:, {}, end~:", test, g.nested(p), g.nested(p))
}

// loop counts a local down. Every way back to the body passes the count, so the loop ends.
func (g *generator) loop(p place) *tree {
	n, trips := g.name(""), 2+g.IntN(min(7, maxWeight/p.weight-1))
	count := leaf("I", fmt.Sprint("bipush ", trips))
	if g.oneIn(3) {
		count = g.expand("I", fmt.Sprint("{I}, bipush ", trips+1, ", irem"), p)
	}
	p.weight *= trips
	p, counter := g.declare(p, "I", true)
	p.exits = append(slices.Clip(p.exits), "next"+n, "end"+n)
	// The count is part of the text, since shrinking must not put any other number in its place.
	start := count.text + ", " + g.access("store", counter) + ", "
	down, load := counter.increment(-1), g.access("load", counter)
	var text string
	var children []*tree
	switch choice := g.IntN(7); {
	case choice == 0:
		text = "next~:, " + down + ", " + load + ", iflt end~, {}, " + g.jump("next~")
	case choice == 1:
		text = "body~:, {}, next~:, " + down + ", " + load + ", ifgt body~"
	case choice == 2:
		text = "goto next~, body~:, {}, next~:, " + down + ", " + load + ", iconst_0, if_icmpge body~"
	case choice == 3: // it has two entries
		text = "{}, body~:, {}, middle~:, {}, next~:, " + down + ", " + load + ", ifgt body~"
		children = append(children, g.condition("middle"+n, p), g.nested(p))
	case choice == 4 && p.bare: // it goes round by a handler
		p.caught = true
		text = "goto next~, again~:, " + caught + ", next~:, " + down + ", " + load + ", iflt end~, from~:, {}, goto next~, to~:, .catch from~ to~ again~"
	default:
		text = "test~:, " + load + ", ifle end~, {}, next~:, " + down + ", goto test~"
	}
	return labelled(n, start+text+", end~:", slices.Concat(count.children, children, []*tree{g.nested(p)})...)
}

func (g *generator) switchOn(p place) *tree {
	n := g.name("")
	p.exits = append(slices.Clip(p.exits), "end"+n)
	targets, cases := slices.Clone(p.exits), ""
	var bodies []*tree
	for i := range 1 + g.IntN(4) {
		label := fmt.Sprintf("case%d.%s", i, n)
		targets, bodies = append(targets, label, label), append(bodies, g.nested(p))
		cases += label + ":, {}, " + pick(g, []string{"goto end~, ", "goto end~, ", ""})
	}
	var used []string
	target := func() string {
		used = append(used, pick(g, targets))
		return " " + used[len(used)-1]
	}
	low, size := pick(g, []int{0, 0, -2, 1, math.MinInt32, math.MaxInt32 - 11}), 1+g.IntN(12)
	key := g.expand("I", pick(g, []string{"{I}", "{I}, bipush 7, iand", "{I}, bipush 15, iand, " + g.integerConstant("I", int64(low-1)) + ", iadd"}), p)
	text := fmt.Sprint("tableswitch", target(), " ", low)
	if g.oneIn(2) {
		for range size {
			text += target()
		}
	} else {
		keys := map[int32]bool{}
		for range size - 1 {
			keys[int32(pick(g, []int64{g.integer(), int64(low + g.IntN(12))}))] = true
		}
		text = "lookupswitch" + target()
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			text += fmt.Sprint(" ", key, target())
		}
	}
	t := labelled(n, "{}, "+text+", "+cases+"end~:", append([]*tree{key}, bodies...)...)
	t.exits = used
	return t
}

const caught = "invokestatic Sink.caught:(Ljava/lang/Throwable;)V"

func (g *generator) try(p place, body func(place) *tree) *tree {
	n := g.name("")
	class := pick(g, []string{"", "", "Throwable", "RuntimeException", "RuntimeException", "NullPointerException", "ArithmeticException"})
	if class != "" {
		class = " java/lang/" + class
	}
	leave := "goto end~"
	if g.oneIn(10) { // the handler is entered without a throw, too
		leave = "new java/lang/Error, dup, invokespecial java/lang/Error.<init>:()V"
	}
	guarded := p
	guarded.caught = true
	inner := body(guarded)
	p.depth = min(p.depth, 1+g.IntN(2))
	return labelled(n, "from~:, {}, nop, to~:, "+leave+", catch~:, "+caught+", {}, end~:, .catch from~ to~ catch~"+class, inner, g.nested(p))
}

func (g *generator) lock(p place) *tree {
	monitor := g.expression(object, p.inside())
	p, l := g.declare(p, object, true)
	p.exits, p.caught = nil, true
	exit := g.access("load", l) + ", monitorexit"
	text := "{}, dup, " + g.access("store", l) + ", monitorenter, from~:, {}, " + exit
	if p.bare {
		text += ", to~:, goto end~, catch~:, " + exit + ", athrow, end~:, .catch from~ to~ catch~"
	}
	return labelled(g.name(""), text, monitor, g.nested(p))
}

// leave returns a statement that may break, continue, return or throw.
func (g *generator) leave(p place) *tree {
	if len(p.exits) > 0 && !g.oneIn(4) {
		return g.condition(pick(g, p.exits), p)
	}
	n, last := g.name(""), "invokestatic Inputs.nextThrowable:()Ljava/lang/Throwable;, athrow"
	switch result := g.method.result.widened(); {
	case g.oneIn(4):
	case p.caught && g.method.flags.IsSynchronized():
		// If a lock has leaked the return throws, and JVMs differ in whether the handler still has the method's own.
	case result == void:
		last = "return"
	default:
		last = "{" + string(result) + "}, " + result.prefix() + "return"
	}
	return labelled(n, "{}, {}, {}, stay~:", g.condition("stay"+n, p), g.condition("stay"+n, p), g.expand(void, last, p))
}

// subroutine calls a subroutine twice. A method that has one is never stitched.
func (g *generator) subroutine(p place) *tree {
	inner, address := g.declare(p.inside(), returnAddress, true)
	inner.locals, inner.weight = p.locals, maxWeight
	ret := fmt.Sprint("ret ", address.slot)
	if address.slot > wideSlot || g.oneIn(4) {
		ret = "wide " + ret
	}
	return labelled(g.name(""), "jsr sub~, jsr_w sub~, goto end~, sub~:, "+g.access("store", address)+", {}, "+ret+", end~:", g.nested(inner))
}
