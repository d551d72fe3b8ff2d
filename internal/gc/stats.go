package gc

import "time"

// Stats describes a heap at one moment. Sizes are in bytes.
type Stats struct {
	Used, Committed, Max int64
	Young, Full          Collections
}

// Collections counts the collections of one kind.
type Collections struct {
	Count int64
	Time  time.Duration
}

// Stats describes the heap. Any goroutine may call it.
func (h *Heap) Stats() Stats {
	h.mu.Lock()
	defer h.mu.Unlock()
	used := min(h.live+h.allocated, h.max)
	committed := min(max(h.fullAt+h.nursery, used), h.max)
	return Stats{Used: used, Committed: committed, Max: h.max, Young: h.young, Full: h.full}
}

// SinceFull returns how long ago the last full collection ended, or the heap was made.
func (h *Heap) SinceFull() time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Since(h.lastFull)
}
