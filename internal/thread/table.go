package thread

import "sync/atomic"

// Table maps small numbers to values. Get takes no lock; calls of Set must not overlap.
type Table[T any] struct {
	slots atomic.Pointer[[]atomic.Pointer[T]]
}

// Get returns the value for a number, or nil.
func (t *Table[T]) Get(i uint32) *T {
	if slots := t.slots.Load(); slots != nil && int(i) < len(*slots) {
		return (*slots)[i].Load()
	}
	return nil
}

// Set sets the value for a number.
func (t *Table[T]) Set(i uint32, value *T) {
	if slots := t.slots.Load(); slots == nil || int(i) >= len(*slots) {
		grown := make([]atomic.Pointer[T], 2*i+16)
		for j := range i {
			grown[j].Store(t.Get(j))
		}
		t.slots.Store(&grown)
	}
	(*t.slots.Load())[i].Store(value)
}
