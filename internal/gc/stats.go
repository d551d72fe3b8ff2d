package gc

import (
	"fmt"
	"io"
	"time"
)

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
	return Stats{Used: used, Committed: max(h.committed(), used), Max: h.max, Young: h.young, Full: h.full}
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

// logCollection words its line as HotSpot's -verbose:gc does.
func (h *Heap) logCollection(full bool, before int64, pause time.Duration) {
	if h.log == nil {
		return
	}
	kind := "Young"
	if full {
		kind = "Full"
	}
	_, _ = fmt.Fprintf(h.log, "[%.3fs][info][gc] GC(%d) Pause %s %dM->%dM(%dM) %.3fms\n", time.Since(h.started).Seconds(),
		h.young.Count+h.full.Count-1, kind, before>>20, h.live>>20, h.committed()>>20, pause.Seconds()*1000)
}
