// Package flow analyses the data flow of verified methods: what kind of value each frame slot
// holds, which references are still live, and where a null came from.
// It imports classfile and bytecode.
//
// Slots number the locals from 0 to MaxLocals-1, and then the operand stack from the bottom up.
// Every answer is about the moment just before the instruction at a given index.
package flow

import (
	"slices"
	"sync"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
)

// Analysis holds the state at the start of each block of a method. A query replays one block.
// It is safe for concurrent use.
type Analysis struct {
	pool   *classfile.Pool
	code   classfile.Code
	blocks []block // in the order of the code
	jsrs   []int   // the blocks that are a jsr instruction
	rets   []int   // the blocks that are a ret instruction

	mu        sync.Mutex
	dropsDead bool
	roots     map[int][]int32 // answers that do not depend on the frame, by bytecode index
}

// A block is entered only at its start, and the same handlers cover all of it. It may branch out anywhere.
type block struct {
	start   int
	reached bool
	dirty   bool // entry changed since the block was last run
	entry   state
	live    Set // locals that may be loaded as references before they are stored
}

// Analyze analyses a method that has verified code.
func Analyze(file *classfile.File, method *classfile.Member) *Analysis {
	a := &Analysis{pool: &file.Pool, code: *file.Code(method), roots: map[int][]int32{}}
	a.findBlocks()
	a.inferKinds(method)
	return a
}

// DropDead makes Roots leave out, from now on, the locals that will not be loaded again. Until then an object lives
// for as long as a local holds it, as in HotSpot's interpreter, and many programs count on that without knowing.
// It must be called before any code runs that may leave a stale value in a dead local, and not during a collection.
func (a *Analysis) DropDead() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.dropsDead {
		a.inferLiveness()
		a.dropsDead = true
		clear(a.roots)
	}
}

func (a *Analysis) findBlocks() {
	code := a.code.Bytecode
	starts := []int{0}
	for _, h := range a.code.Handlers {
		starts = append(starts, int(h.Start), int(h.End), int(h.Target))
	}
	for bci := 0; bci < len(code); {
		in := bytecode.Decode(code, bci)
		starts = slices.AppendSeq(starts, in.Targets(code))
		if op := in.Op.General(); op == bytecode.Jsr || op == bytecode.Ret {
			starts = append(starts, bci, in.Next())
		}
		bci = in.Next()
	}
	slices.Sort(starts)
	starts = slices.Compact(starts)
	a.blocks = make([]block, 0, len(starts))
	for i, start := range starts {
		if start == len(code) {
			break
		}
		a.blocks = append(a.blocks, block{start: start})
		switch bytecode.Decode(code, start).Op.General() {
		case bytecode.Jsr:
			a.jsrs = append(a.jsrs, i)
		case bytecode.Ret:
			a.rets = append(a.rets, i)
		}
	}
}

// blockOf returns the number of the block that holds bci.
func (a *Analysis) blockOf(bci int) int {
	low, high := 0, len(a.blocks)
	for high-low > 1 {
		if middle := (low + high) / 2; a.blocks[middle].start <= bci {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

func (a *Analysis) blockAt(bci int) *block { return &a.blocks[a.blockOf(bci)] }

// end returns the index just past block i.
func (a *Analysis) end(i int) int {
	if i+1 < len(a.blocks) {
		return a.blocks[i+1].start
	}
	return len(a.code.Bytecode)
}

// stateAt replays the block up to bci. The state has no slots if control never gets there.
func (a *Analysis) stateAt(bci int) state {
	b := a.blockAt(bci)
	if !b.reached {
		return state{}
	}
	s := state{make([]cell, 0, a.code.MaxLocals+a.code.MaxStack), nil}
	s.set(b.entry)
	for at := b.start; at < bci; {
		in := bytecode.Decode(a.code.Bytecode, at)
		if in.Op.Info().Flags&bytecode.NoFallThrough != 0 {
			return state{}
		}
		s.step(a.pool, in)
		at = in.Next()
	}
	return s
}

// Reaches reports whether any path leads to the target of a branch, or to a handler.
func (a *Analysis) Reaches(target int) bool { return a.blockAt(target).reached }

// Kinds returns the kind of every slot, live or not, so its length tells the depth of the stack.
// It returns nil for unreachable code. Inside a subroutine, a local whose kind depends on the caller is Top.
func (a *Analysis) Kinds(bci int) []Kind {
	slots := a.stateAt(bci).slots
	if slots == nil {
		return nil
	}
	kinds := make([]Kind, len(slots))
	for i, c := range slots {
		kinds[i] = c.kind()
	}
	return kinds
}

// Roots visits, in ascending order, the slots that hold a reference. At an invoke they include
// the arguments. Slot reads the frame, and is called only for return addresses, whose low 32 bits
// must be the index of the instruction after their jsr.
func (a *Analysis) Roots(bci int, slot func(i int) uint64, visit func(i int)) {
	a.mu.Lock()
	roots, known := a.roots[bci]
	if !known {
		roots = a.findRoots(bci, slot)
	}
	a.mu.Unlock()
	for _, i := range roots {
		visit(int(i))
	}
}

// findRoots needs mu.
func (a *Analysis) findRoots(bci int, slot func(i int) uint64) (roots []int32) {
	s := a.stateAt(bci)
	dependsOnFrame := len(s.subroutines) > 0
	a.inheritFromCallers(s, slot)
	live := NewSet(a.code.MaxLocals)
	if a.dropsDead {
		a.addLive(live, NewSet(a.code.MaxLocals), bci)
	}
	for i, c := range s.slots {
		if c == cell(Reference) && (!a.dropsDead || i >= a.code.MaxLocals || live.Has(i)) {
			roots = append(roots, int32(i))
		}
	}
	if !dependsOnFrame {
		a.roots[bci] = roots
	}
	return roots
}

// inheritFromCallers gives each local that the active subroutines have not touched the kind that it
// had at the jsr which really called them. A subroutine that has lost its return address cannot
// return, so what only its caller could use is dead.
func (a *Analysis) inheritFromCallers(s state, slot func(i int) uint64) {
	for _, sub := range slices.Backward(s.subroutines) {
		address := slices.Index(s.slots, returnAddress(sub.Entry))
		if address < 0 {
			continue
		}
		caller := a.blockAt(int(uint32(slot(address))) - 1).entry
		for i, c := range caller.slots[:a.code.MaxLocals] {
			if !sub.Touched.Has(i) {
				s.slots[i] = c
			}
		}
	}
}
