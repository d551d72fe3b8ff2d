package amd64

import (
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/zerostack"
)

// scope is the method being stitched, or one call that is being inlined in it.
type scope struct {
	outline
	parent  *scope
	depth   int
	catches bool // it, or an inlined call that it is in, has a handler
	method  *meta.Method
	code    []byte
	cells   []bytecode.Cell
	in      bytecode.Instruction // the current one; in a parent, the call

	locals, stack int // the slots at which its locals and its expression stack start
	exit          *block
	throws        [thread.NumMessages]label // code that writes its frames and throws, plus one; or 0
}

// outline is what a first look at a method's bytecode finds.
type outline struct {
	blocks []*block // by bci, where a branch or an exception leads
	stored []bool   // by local: whether any instruction changes it

	loops []*block

	hasCalls, hasSubroutines bool
	returns                  int
}

// block is a place that control can reach other than by falling into it.
type block struct {
	bci       int
	edges     int // the branches that lead here, and the fall from the instruction before
	loopEnd   int // of a loop's header: the index of the last instruction that branches back to it
	isLoop    bool
	isHandler bool

	label label
	state *model // what code after the label assumes, or nil while no edge has arrived
	tick  label  // of a loop: sends MsgTick, and goes to the label
}

const fixedSlots = zerostack.FixedSize / slotSize

// arena hands out zeroed values that last until reset, so that stitching leaves little garbage.
type arena[T any] struct{ items []T }

func (a *arena[T]) take(n int) []T {
	if cap(a.items)-len(a.items) < n {
		a.items = make([]T, 0, 2*cap(a.items)+n)
	}
	a.items = a.items[:len(a.items)+n]
	return a.items[len(a.items)-n:]
}

func (a *arena[T]) reset() {
	clear(a.items)
	a.items = a.items[:0]
}

func (s *stitcher) newScope(m *meta.Method, locals int) *scope {
	body := m.Body()
	sc := &s.scopes.take(1)[0]
	*sc = scope{
		outline: s.outlineOf(body), parent: s.scope, method: m, code: body.Bytecode, cells: s.vm.Cells(m),
		locals: locals, stack: locals + body.MaxLocals + fixedSlots,
	}
	if sc.parent != nil {
		sc.depth, sc.catches = sc.parent.depth+1, sc.parent.catches || len(body.Handlers) > 0
	}
	return sc
}

// bcp returns the cell of the scope's current instruction.
func (sc *scope) bcp() heap.Addr { return sc.method.Code + heap.Addr(sc.in.BCI*bytecode.CellSize) }

func (s *stitcher) outlineOf(body *meta.Body) outline {
	code := body.Bytecode
	o := outline{blocks: s.targets.take(len(code)), stored: s.flags.take(body.MaxLocals + 1)}
	for _, h := range body.Handlers {
		s.addEdge(&o, -1, int(h.Target)).isHandler = true
	}
	for bci, fallsIn := 0, true; bci < len(code); {
		in := bytecode.Decode(code, bci)
		flags := in.Op.Info().Flags
		if b := o.blocks[bci]; b != nil && fallsIn {
			b.edges++
		}
		switch op := in.Op.General(); {
		case op == bytecode.Jsr || op == bytecode.Ret:
			o.hasSubroutines = true
		case flags&bytecode.Branches != 0:
			s.addEdge(&o, bci, in.Target)
		case op == bytecode.Tableswitch || op == bytecode.Lookupswitch:
			cases := bytecode.DecodeSwitch(code, bci)
			s.addEdge(&o, bci, cases.Default())
			for i := range cases.Len() {
				s.addEdge(&o, bci, cases.Target(i))
			}
		case flags&bytecode.WritesLocal != 0:
			o.stored[in.Index] = true
			if op == bytecode.Lstore || op == bytecode.Dstore {
				o.stored[in.Index+1] = true
			}
		case flags&bytecode.Invokes != 0:
			o.hasCalls = true
		case flags&bytecode.Returns != 0:
			o.returns++
		}
		bci, fallsIn = in.Next(), flags&bytecode.NoFallThrough == 0
	}
	return o
}

func (s *stitcher) addEdge(o *outline, from, to int) *block {
	if o.blocks[to] == nil {
		o.blocks[to] = &s.blocks.take(1)[0]
		o.blocks[to].bci = to
	}
	b := o.blocks[to]
	b.edges++
	if to <= from {
		if !b.isLoop {
			o.loops = append(o.loops, b)
		}
		b.isLoop, b.loopEnd = true, from
	}
	return b
}
