package verify

import (
	"slices"

	"jvm.example/jvm/internal/bytecode"
)

// inference is the state of verifying one method by type inference (JVMS §4.10.2).
type inference struct {
	*verifier
	points []point       // in the order of the code
	jsrs   map[int][]int // the jsr instructions for each subroutine's entry
	rets   map[int]int   // the ret instruction that leaves each subroutine, once it is known
}

// A point is an instruction whose frame is kept: one where paths merge, a jsr or a ret.
type point struct {
	bci     int
	reached bool
	dirty   bool // the frame changed since the code from here was last run
	frame
}

func (v *verifier) infer() {
	n := inference{verifier: v}
	if n.findPoints(); v.err != nil {
		return
	}
	n.merge(0, &v.frame)
	for again := true; again && v.err == nil; {
		again = false
		v.spend(len(n.points))
		for i := range n.points {
			if p := &n.points[i]; p.dirty && v.err == nil {
				p.dirty, again = false, true
				n.run(p)
			}
		}
	}
}

// findPoints also checks the operands of every instruction.
func (n *inference) findPoints() {
	code := n.code.Bytecode
	n.marks[0] |= mergePoint
	for _, h := range n.code.Handlers {
		n.marks[h.Target] |= mergePoint
	}
	for bci := 0; bci < len(code); bci = n.in.Next() {
		n.in = bytecode.Decode(code, bci)
		if n.checkOperands(); n.err != nil {
			return
		}
		for target := range n.in.Targets(code) {
			n.marks[target] |= mergePoint
		}
		switch n.in.Op.General() {
		case bytecode.Jsr:
			if n.jsrs == nil {
				n.jsrs, n.rets = map[int][]int{}, map[int]int{}
			}
			n.jsrs[n.in.Target] = append(n.jsrs[n.in.Target], bci)
			n.marks[n.in.Next()] |= mergePoint
			fallthrough
		case bytecode.Ret:
			n.marks[bci] |= mergePoint
		}
	}
	for bci, m := range n.marks[:len(code)] {
		if m&mergePoint != 0 {
			n.points = append(n.points, point{bci: bci})
		}
	}
	n.reserve(len(n.points))
}

func (n *inference) pointAt(bci int) *point {
	i, _ := slices.BinarySearchFunc(n.points, bci, func(p point, bci int) int { return p.bci - bci })
	return &n.points[i]
}

// run follows the code from p to the next point.
func (n *inference) run(p *point) {
	n.set(&p.frame)
	n.localsChanged = true
	for bci := p.bci; n.err == nil; {
		n.in = bytecode.Decode(n.code.Bytecode, bci)
		n.spend(1)
		if op := n.in.Op.General(); op == bytecode.Jsr || op == bytecode.Ret {
			n.transfer(op)
			return
		}
		n.step(n.merge)
		for target := range n.in.Targets(n.code.Bytecode) {
			n.merge(target, &n.frame)
		}
		if n.in.Op.Info().Flags&bytecode.NoFallThrough != 0 {
			return
		}
		if bci = n.in.Next(); bci == len(n.code.Bytecode) || n.marks[bci]&mergePoint != 0 {
			n.merge(bci, &n.frame)
			return
		}
	}
}

// merge joins a frame into that of the point at bci (JVMS §4.10.2.2).
func (n *inference) merge(bci int, f *frame) {
	if bci == len(n.code.Bytecode) {
		n.fail("Falling off the end of the code")
	}
	if n.spend(1 + len(f.locals) + len(f.stack)); n.err != nil {
		return
	}
	p := n.pointAt(bci)
	if !p.reached {
		p.reached, p.dirty = true, true
		p.set(f)
		return
	}
	if len(p.stack) != len(f.stack) {
		n.fail("Inconsistent stack height %d != %d", len(f.stack), len(p.stack))
		return
	}
	for i, old := range p.stack {
		if p.stack[i] = n.join(old, f.stack[i]); p.stack[i] == top {
			n.fail("Mismatched stack types")
		}
		p.dirty = p.dirty || p.stack[i] != old
	}
	if len(p.locals) > len(f.locals) {
		p.locals, p.dirty = p.locals[:len(f.locals)], true
	}
	for i, old := range p.locals {
		p.locals[i] = n.join(old, f.locals[i])
		p.dirty = p.dirty || p.locals[i] != old
	}
	if f.thisUninitialized && !p.thisUninitialized {
		p.thisUninitialized, p.dirty = true, true
	}
	if p.subroutines.Merge(f.subroutines) {
		p.dirty = true
	}
}

// transfer executes a jsr or a ret (JVMS §4.10.2.5).
func (n *inference) transfer(op bytecode.Op) {
	n.showHandlers(n.merge, n.thisUninitialized)
	// A subroutine could initialise an object of which its caller keeps a copy, so it sees none.
	n.replace(func(t vtype) bool { return t.sort() == sortUninitialized }, top)
	if op == bytecode.Jsr {
		n.call(n.in.Target)
	} else if address := n.local(n.in.Index); address.sort() != sortReturnAddress {
		n.fail("Register %d does not contain return address", n.in.Index)
	} else {
		n.subroutines.Touch(n.in.Index, 1)
		n.resumeCallers(address.number())
	}
}

func (n *inference) call(entry int) {
	switch {
	case n.subroutines.Index(entry) >= 0:
		n.fail("Recursive call to jsr entry")
	case len(n.subroutines) == maxNesting:
		n.fail("Subroutines are nested more than %d deep", maxNesting)
	}
	n.push(sortReturnAddress + vtype(entry))
	n.subroutines = n.subroutines.Enter(entry, n.code.MaxLocals)
	n.merge(entry, &n.frame)
	// What a ret brings back to this caller may change even if the subroutine's entry did not.
	if ret, known := n.rets[entry]; known {
		n.pointAt(ret).dirty = true
	}
}

func (n *inference) resumeCallers(entry int) {
	depth := n.subroutines.Index(entry)
	if depth < 0 {
		n.fail("Illegal return from subroutine")
		return
	}
	if ret, known := n.rets[entry]; known && ret != n.in.BCI {
		n.fail("Multiple returns to single jsr")
	}
	n.rets[entry] = n.in.BCI
	finished := n.subroutines[depth]
	after := frame{stack: n.stack, thisUninitialized: n.thisUninitialized}
	for _, jsr := range n.jsrs[entry] {
		caller := n.pointAt(jsr)
		if !caller.reached {
			continue
		}
		after.locals, after.subroutines = after.locals[:0], n.subroutines.Leave(depth, caller.subroutines)
		for i := range max(len(n.locals), len(caller.locals)) {
			t := caller.local(i)
			if finished.Touched.Has(i) {
				t = n.local(i)
			} else if t == uninitializedThis && !n.thisUninitialized {
				t = top
			}
			after.locals = append(after.locals, t)
		}
		n.merge(bytecode.Decode(n.code.Bytecode, jsr).Next(), &after)
	}
}
