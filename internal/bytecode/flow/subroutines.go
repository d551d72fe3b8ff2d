package flow

import "slices"

// Set is a set of local variables.
type Set []uint64

// NewSet returns an empty set with room for so many locals.
func NewSet(locals int) Set { return make(Set, (locals+63)/64) }

// Has reports whether the local is in the set.
func (s Set) Has(local int) bool { return s[local>>6]&(1<<(local&63)) != 0 }

// Add puts the local in the set.
func (s Set) Add(local int) { s[local>>6] |= 1 << (local & 63) }

// AddAll adds the members of other, and reports whether any was new.
func (s Set) AddAll(other Set) (changed bool) {
	for i, word := range other {
		changed = changed || word&^s[i] != 0
		s[i] |= word
	}
	return changed
}

// Subroutine is a jsr subroutine in progress. When it returns, the locals that it has not touched
// get back the types that they had at the jsr (JVMS §4.10.2.5).
type Subroutine struct {
	Entry   int
	Touched Set
}

// Subroutines lists, outermost first, the subroutines that are in progress on every path to an instruction.
type Subroutines []Subroutine

// Clone returns a copy that shares nothing with s.
func (s Subroutines) Clone() Subroutines {
	if len(s) == 0 {
		return nil
	}
	clone := slices.Clone(s)
	for i := range clone {
		clone[i].Touched = slices.Clone(s[i].Touched)
	}
	return clone
}

// Index returns the position of the subroutine that begins at entry, or -1.
func (s Subroutines) Index(entry int) int {
	return slices.IndexFunc(s, func(sub Subroutine) bool { return sub.Entry == entry })
}

// Enter returns the list after a jsr to entry. If that subroutine is listed, it was left without a ret.
func (s Subroutines) Enter(entry, locals int) Subroutines {
	if i := s.Index(entry); i >= 0 {
		s = slices.Delete(s, i, i+1)
	}
	return append(s, Subroutine{entry, NewSet(locals)})
}

// Touch records a use of size locals, from first on.
func (s Subroutines) Touch(first, size int) {
	for _, sub := range s {
		sub.Touched.Add(first)
		sub.Touched.Add(first + size - 1)
	}
}

// Leave returns the list after the subroutine at a position has returned to a jsr at which caller held.
// The caller's own touches must count at once: they may not have reached the ret yet, and a type
// that was restored for want of them would never be taken back.
func (s Subroutines) Leave(position int, caller Subroutines) Subroutines {
	outer := s[:position].Clone()
	outer.Merge(caller)
	return outer
}

// Merge joins another path into s, and reports whether s changed.
func (s *Subroutines) Merge(other Subroutines) (changed bool) {
	kept := (*s)[:0]
	for _, sub := range *s {
		i := other.Index(sub.Entry)
		if i < 0 || sub.Touched.AddAll(other[i].Touched) {
			changed = true
		}
		if i >= 0 {
			kept, other = append(kept, sub), other[i+1:]
		}
	}
	*s = kept
	return changed
}
