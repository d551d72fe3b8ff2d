package vm

import (
	"maps"
	"sync"

	"jvm.example/jvm/internal/heap"
)

// internTable holds the canonical strings weakly, by their modified UTF-8.
type internTable struct {
	mu      sync.Mutex // never held across an allocation
	strings map[string]heap.Ref
	recent  []string // the keys added since the last collection, which are all that a young one can free
}

// intern returns the canonical String for text. If there is none, s becomes it, unless that is null.
func (table *internTable) intern(text string, s heap.Ref) heap.Ref {
	table.mu.Lock()
	defer table.mu.Unlock()
	if known := table.strings[text]; known != heap.Null || s == heap.Null {
		return known
	}
	table.strings[text] = s
	table.recent = append(table.recent, text)
	return s
}

func (table *internTable) sweep(full bool, isLive func(heap.Ref) bool) {
	table.mu.Lock()
	defer table.mu.Unlock()
	if full {
		maps.DeleteFunc(table.strings, func(_ string, s heap.Ref) bool { return !isLive(s) })
	} else {
		for _, text := range table.recent {
			if !isLive(table.strings[text]) {
				delete(table.strings, text)
			}
		}
	}
	table.recent = nil
}

// Intern returns the canonical String for text in modified UTF-8, kept as a handle.
func (t *Thread) Intern(text string) (heap.Ref, error) {
	if saved := t.image.interned.Find(t.Memory, text); saved != heap.Null {
		return saved, nil
	}
	if known := t.interned.intern(text, heap.Null); known != heap.Null {
		return t.Keep(known), nil
	}
	s, err := t.NewSymbol(text)
	if err != nil {
		return heap.Null, err
	}
	return t.Keep(t.interned.intern(text, s)), nil
}

// InternString returns the canonical String that equals s, which may be s, kept as a handle.
func (t *Thread) InternString(s heap.Ref) heap.Ref {
	text := t.Symbol(s)
	if saved := t.image.interned.Find(t.Memory, text); saved != heap.Null {
		return saved
	}
	return t.Keep(t.interned.intern(text, s))
}
