package gc

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"jvm.example/jvm/internal/heap"
)

const (
	maxMarkers = 8
	// sampleSize is how many objects are marked on one core before help is considered, and again after that.
	sampleSize = 32 << 10
	// atomicCost is about what setting its mark atomically adds to the cost of an object.
	atomicCost = 8 * time.Nanosecond
	// shareEvery is how many objects a marker scans between two looks for another that has no work.
	shareEvery = 256
)

// trace marks all that can be reached from the objects marked so far. It takes more cores where that pays:
// with few of them, only for objects that lie so scattered that marking waits for memory.
func (h *Heap) trace() {
	m, markers := &h.marker, min(runtime.GOMAXPROCS(0), maxMarkers)
	for len(m.stack) > 0 {
		start := time.Now()
		m.drain(sampleSize)
		alone := time.Since(start) / sampleSize
		if together := (alone + atomicCost) / time.Duration(markers); len(m.stack) >= markers && together < alone*3/4 {
			h.traceInParallel(markers)
		}
	}
	h.live, m.bytes = h.live+m.bytes, 0
}

func (h *Heap) traceInParallel(markers int) {
	c := &crew{busy: 1}
	c.changed.L = &c.mu
	for range markers - 1 {
		go c.work(&marker{Heap: h, parallel: true})
	}
	m := &h.marker
	m.parallel = true
	c.drain(m)
	c.work(m)
	m.parallel = false
	m.bytes += c.bytes
}

// crew shares work among markers. Tracing is over when none is busy and nothing is shared,
// so it does not wait for a marker that has yet to be scheduled.
type crew struct {
	wanted atomic.Bool // a marker is waiting for work

	mu      sync.Mutex
	changed sync.Cond
	shared  [][]heap.Ref
	busy    int
	bytes   int64
}

// work scans what others share, until tracing is over.
func (c *crew) work(m *marker) {
	for c.take(m) {
		c.drain(m)
	}
}

func (c *crew) take(m *marker) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.shared) == 0 {
		if c.busy == 0 {
			return false
		}
		c.wanted.Store(true)
		c.changed.Wait()
	}
	last := len(c.shared) - 1
	m.stack, c.shared = append(m.stack, c.shared[last]...), c.shared[:last]
	c.busy++
	return true
}

// drain empties the stack of a busy marker.
func (c *crew) drain(m *marker) {
	for len(m.stack) > 0 {
		if half := len(m.stack) / 2; half > 0 && c.wanted.Load() {
			// What lies lowest on the stack is nearest the roots, and likely leads to the most.
			c.share(slices.Clone(m.stack[:half]))
			m.stack = slices.Delete(m.stack, 0, half)
		}
		m.drain(shareEvery)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bytes, m.bytes = c.bytes+m.bytes, 0
	if c.busy--; c.busy == 0 {
		c.changed.Broadcast()
	}
}

func (c *crew) share(objects []heap.Ref) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.shared = append(c.shared, objects)
	c.wanted.Store(false)
	c.changed.Broadcast()
}
