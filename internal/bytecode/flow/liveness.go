package flow

import (
	"slices"

	"jvm.example/jvm/internal/bytecode"
)

// inferLiveness finds the locals that each block may load as references before it stores them.
//
// A ret is taken to reach the instruction after every jsr. That may keep a reference for longer than
// needed, but never revives one: a local that is live somewhere is live all the way back to its store.
func (a *Analysis) inferLiveness() {
	stored, before := NewSet(a.code.MaxLocals), NewSet(a.code.MaxLocals)
	words := len(stored)
	all := make(Set, words*len(a.blocks))
	for i := range a.blocks {
		a.blocks[i].live = all[i*words : (i+1)*words]
	}
	for changed := true; changed; {
		changed = false
		for i := len(a.blocks) - 1; i >= 0; i-- {
			if b := &a.blocks[i]; b.reached {
				copy(before, b.live)
				clear(stored)
				a.addLive(b.live, stored, b.start)
				changed = changed || !slices.Equal(before, b.live)
			}
		}
	}
}

// addLive adds the locals that are live at bci, by looking ahead to the end of its block.
// Stored is scratch space, and must be empty.
func (a *Analysis) addLive(live, stored Set, bci int) {
	for _, h := range a.code.Handlers {
		if h.Covers(bci) {
			live.AddAll(a.blockAt(int(h.Target)).live)
		}
	}
	reach := func(b *block) {
		for i, word := range b.live {
			live[i] |= word &^ stored[i]
		}
	}
	code, end := a.code.Bytecode, a.end(a.blockOf(bci))
	for bci < end {
		in := bytecode.Decode(code, bci)
		switch op := in.Op.General(); {
		case op == bytecode.Aload && !stored.Has(in.Index):
			live.Add(in.Index)
		case isStore(op):
			stored.Add(in.Index)
			stored.Add(in.Index + storeSize(op) - 1)
		case op == bytecode.Ret:
			for _, i := range a.jsrs {
				reach(a.blockAt(a.end(i)))
			}
		}
		for target := range in.Targets(code) {
			reach(a.blockAt(target))
		}
		if in.Op.Info().Flags&bytecode.NoFallThrough != 0 {
			return
		}
		bci = in.Next()
	}
	reach(a.blockAt(end))
}
