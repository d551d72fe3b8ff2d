package random

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
)

// generator makes one program.
type generator struct {
	*rand.Rand
	method  *method // being made
	fuel    int     // how many more trees it may have
	helpers []*method
	names   int // handed out, to labels and methods
	shorts  int // constants that have a one-byte index

	// Each program has a taste of its own, since a fault often needs much of one thing and none of another.
	kinds    []kind
	families [numFamilies]int
	shapes   [numShapes]int
}

// place is what the code at some point may rely on.
type place struct {
	locals []local
	free   int      // the first local that is not in use
	bare   bool     // the stack is empty, as a handler would leave it
	caught bool     // a handler covers it
	exits  []string // labels that expect the stack as it is here
	weight int      // how many times a round may come here
	depth  int      // how much deeper trees may nest
	calls  int      // how many calls deep the method is
}

// maxWeight bounds the product of the trips of nested loops, and so the time that a program takes.
const maxWeight = 40

type local struct {
	kind  kind
	slot  int
	fixed bool // only the tree that declares it may store to it
}

// inside returns the place of an operand, which has values under it.
func (p place) inside() place {
	p.bare, p.exits, p.depth = false, nil, p.depth-1
	return p
}

func newGenerator(seed, index uint64) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(seed, index))}
}

// Generate returns a program that depends only on the two numbers.
func Generate(seed, index uint64) *Program {
	g := newGenerator(seed, index)
	g.kinds = []kind{"I", "I", "J", node}
	for range 2 + g.IntN(8) {
		g.kinds = append(g.kinds, pick(g, numbers), pick(g, slices.Concat(numbers, references())))
	}
	for f, usual := range [numFamilies]int{arithmetic: 12, arrayAccess: 3, fieldAccess: 3, objects: 4, library: 3, handles: 1, unsafeAccess: 1} {
		g.families[f] = usual * pick(g, []int{0, 1, 1, 3})
	}
	g.families[arithmetic]++
	for s, usual := range usualShapes {
		g.shapes[s] = usual * pick(g, []int{0, 1, 1, 3})
	}
	return g.program(func(p place) *tree { return g.discard(g.call(g.largeMethod(p, g.kind(), 160), p), kind.sink) })
}

// program makes the method run, with a body.
func (g *generator) program(body func(place) *tree) *Program {
	g.method = &method{flags: classfile.AccPublic, name: "run", result: void, locals: 1}
	g.method.body = body(place{free: 1, bare: true, weight: 1})
	return &Program{g.method}
}

func pick[T any](g *generator, among []T) T { return among[g.IntN(len(among))] }

// weighted returns an index, each as likely as its weight says.
func (g *generator) weighted(weights []int) int {
	total := 0
	for _, w := range weights {
		total += w
	}
	n := g.IntN(max(total, 1))
	return max(0, slices.IndexFunc(weights, func(w int) bool { n -= w; return n < 0 }))
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) kind() kind { return pick(g, g.kinds) }

func (g *generator) name(prefix string) string {
	g.names++
	return prefix + strconv.Itoa(g.names)
}

// declare returns a place that has one more local, which may lie where others of any kind have lain.
func (g *generator) declare(p place, k kind, fixed bool) (place, local) {
	if p.free < wideSlot && p.calls <= 1 && g.oneIn(200) {
		p.free = wideSlot
	}
	return g.declareNext(p, k, fixed)
}

const wideSlot = 255

func (g *generator) declareNext(p place, k kind, fixed bool) (place, local) {
	l := local{k, p.free, fixed}
	p.free += k.slots()
	p.locals = append(slices.Clip(p.locals), l)
	g.method.locals = max(g.method.locals, p.free)
	return p, l
}

// findLocal picks a local that meets a condition, if there is any.
func (g *generator) findLocal(p place, ok func(local) bool) (local, bool) {
	found := slices.DeleteFunc(slices.Clone(p.locals), func(l local) bool { return !ok(l) })
	if len(found) == 0 {
		return local{}, false
	}
	return pick(g, found), true
}

// access returns a load or a store of the local, in an encoding of the length: 1, 2 or 4.
func (l local) access(verb string, length uint8) string {
	return fmt.Sprintf([...]string{1: "%s%s_%d", 2: "%s%s %d", 4: "wide %s%s %d"}[length], l.kind.prefix(), verb, l.slot)
}

// access returns a load or a store of a local, most often in the shortest encoding.
func (g *generator) access(verb string, l local) string {
	switch {
	case l.slot > wideSlot || g.oneIn(40):
		return l.access(verb, 4)
	case l.slot > 3 || g.oneIn(10):
		return l.access(verb, 2)
	}
	return l.access(verb, 1)
}

// expand makes a tree from a pattern, in which {K} stands for any expression of kind K, {divisor K} for a constant
// that is not zero, and {straight K} for an expression with no loop: the old verifier allows no backward branch
// while an object awaits its constructor.
func (g *generator) expand(k kind, pattern string, p place) *tree {
	t := &tree{kind: k}
	for {
		before, rest, found := strings.Cut(pattern, "{")
		if t.text += before; !found {
			return t
		}
		var word string
		word, pattern, _ = strings.Cut(rest, "}")
		var child *tree
		switch adjective, of, _ := strings.Cut(word, " "); adjective {
		case "divisor":
			child = leaf(kind(of), g.integerConstant(kind(of), g.divisor()))
		case "straight":
			straight := p.inside()
			straight.weight = maxWeight
			child = g.expression(kind(of), straight)
		default:
			child = g.expression(kind(word), p.inside())
		}
		t.text, t.children = t.text+hole, append(t.children, child)
	}
}

// pattern returns a pattern that pushes the operands.
func (g *generator) pattern(operands []operand) (pattern string) {
	for _, o := range operands {
		if o.recipes == nil {
			pattern += "{" + string(o.kind) + "}, "
		} else {
			pattern += pick(g, o.recipes) + ", "
		}
	}
	return pattern
}

// discard returns a statement that evaluates an expression, and pops its value with the code that how gives.
func (g *generator) discard(t *tree, how func(kind) string) *tree {
	return branch(void, hole+", "+how(t.kind), t)
}

// randomShuffle returns a shuffle, the values that it takes and those that it leaves.
func (g *generator) randomShuffle() (op bytecode.Op, before, after []kind) {
	op = bytecode.Pop + bytecode.Op(g.IntN(int(bytecode.Swap-bytecode.Pop)+1))
	for ok := false; !ok; after, ok = shuffled(op, before) {
		before = nil
		for range 1 + g.IntN(4) {
			before = append(before, g.kind())
		}
	}
	return op, before, after
}
