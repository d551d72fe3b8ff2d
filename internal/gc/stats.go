package gc

import (
	"fmt"
	"io"
	"time"
)

// Stats describes a heap at one moment. Sizes are in bytes.
type Stats struct {
	Used, Committed, Max int64
	Old                  int64 // the part of Used that has survived a collection
	Young, Full          Collections
}

// Collections counts the collections of one kind.
type Collections struct {
	Count int64
	Time  time.Duration
	Last  Collection
}

// Collection describes one collection. Sizes are in bytes.
type Collection struct {
	Full                                     bool
	Requested                                bool  // and not brought on by an allocation
	Number                                   int64 // among those of its kind, from 1
	Start, End                               time.Time
	OldBefore, YoungBefore, After, Committed int64
}

// Stats describes the heap. Any goroutine may call it.
func (h *Heap) Stats() Stats {
	h.mu.Lock()
	defer h.mu.Unlock()
	used := min(h.live+h.allocated, h.max)
	return Stats{Used: used, Committed: max(h.committed(), used), Max: h.max, Old: min(h.live, used), Young: h.young, Full: h.full}
}

// SinceFull returns how long ago the last full collection ended, or the heap was made.
func (h *Heap) SinceFull() time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Since(h.lastFull)
}

// committed returns how large the heap may grow before the next full collection.
func (p *policy) committed() int64 { return min(p.live+p.headroom(), p.max) }

// SetLog has a line written for each collection, or none for nil.
func (h *Heap) SetLog(w io.Writer) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.log = w
}

// IsLogging reports whether there is a log.
func (h *Heap) IsLogging() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.log != nil
}

// Watch has each later collection sent to a channel, if that has room.
func (h *Heap) Watch(watcher chan<- Collection) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.watcher = watcher
}

// record completes the description of a collection that has just ended, and makes it known.
func (h *Heap) record(counts *Collections, c Collection) {
	c.Number, c.After, c.Committed = counts.Count+1, h.live, h.committed()
	*counts = Collections{c.Number, counts.Time + c.End.Sub(c.Start), c}
	select {
	case h.watcher <- c:
	default:
	}
	h.logCollection(c)
}

// logCollection words its line as HotSpot's -verbose:gc does.
func (h *Heap) logCollection(c Collection) {
	if h.log == nil {
		return
	}
	kind := "Young"
	if c.Full {
		kind = "Full"
	}
	_, _ = fmt.Fprintf(h.log, "[%.3fs][info][gc] GC(%d) Pause %s %dM->%dM(%dM) %.3fms\n", c.End.Sub(h.started).Seconds(),
		h.young.Count+h.full.Count-1, kind, (c.OldBefore+c.YoungBefore)>>20, c.After>>20, c.Committed>>20, c.End.Sub(c.Start).Seconds()*1000)
}
