package flow

import (
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
)

// manySources stands for a stack slot that different paths fill differently.
const manySources = -1

// An operand is a stack slot and all below it. Operands never change, so stacks share their tails.
type operand struct {
	source int // the index of the instruction that pushed it
	below  *operand
}

func (o *operand) down(slots int) *operand {
	for ; slots > 0 && o != nil; slots-- {
		o = o.below
	}
	return o
}

func mergeOperands(a, b *operand) *operand {
	if a == b || a == nil || b == nil {
		return a
	}
	merged := operand{a.source, mergeOperands(a.below, b.below)}
	if a.source != b.source {
		merged.source = manySources
	}
	if merged == *a {
		return a
	}
	return &merged
}

// origin says where the operands of one instruction came from.
type origin struct {
	reached bool
	stack   *operand
	stored  uint64 // the first 64 locals that were stored on the way here
}

// traceSources follows the operands through the code until it has reached goal. The messages must be
// HotSpot's, so this is as approximate as HotSpot is: it makes passes in the order of the code and
// seeks no fixed point, handlers start afresh, and subroutines do not return.
func traceSources(pool *classfile.Pool, code *classfile.Code, goal int) []origin {
	origins := make([]origin, len(code.Bytecode)+1)
	origins[0].reached = true
	for _, h := range code.Handlers {
		origins[h.Target] = origin{reached: true, stack: &operand{source: manySources}}
	}
	for progress := true; progress; progress = progress && !origins[goal].reached {
		progress = false
		pass := func(to int, o origin) {
			if origins[to].reached {
				origins[to].stack = mergeOperands(origins[to].stack, o.stack)
				origins[to].stored |= o.stored
			} else {
				origins[to], progress = o, true
			}
		}
		for bci := 0; bci < len(code.Bytecode); {
			in := bytecode.Decode(code.Bytecode, bci)
			if o := origins[bci]; o.reached {
				o.step(pool, in)
				if in.Op.Info().Flags&bytecode.NoFallThrough == 0 {
					pass(in.Next(), o)
				}
				for target := range in.Targets(code.Bytecode) {
					pass(target, o)
				}
			}
			bci = in.Next()
		}
	}
	return origins
}

func (o *origin) step(pool *classfile.Pool, in bytecode.Instruction) {
	switch {
	case in.Op == bytecode.Checkcast:
		// The value is still the one that its source pushed.
	case in.Op.IsShuffle():
		pops, pushes := in.Op.Shuffle()
		old := o.stack
		if old.down(pops-1) == nil { // a handler of dead code, which the old verifier does not check
			return
		}
		o.stack = old.down(pops)
		for _, i := range pushes {
			o.stack = &operand{old.down(pops - 1 - int(i)).source, o.stack}
		}
	default:
		pops, pushes := effect(pool, in)
		if isStore(in.Op) {
			o.stored |= (1<<pops - 1) << in.Index
		}
		o.stack = o.stack.down(pops)
		for range pushes.size() {
			o.stack = &operand{in.BCI, o.stack}
		}
	}
}
