package thread

import "jvm.example/jvm/internal/heap"

// If no processor is idle, Go lets a woken goroutine wait for up to 10 ms, where the kernel would have let a woken
// thread in at once. A program that spins until it gets an answer would crawl. So a thread that seems to be
// spinning makes way at each tick, for a while after any thread has been unparked.

const (
	// spinningAfter is how many ticks a thread must have gone without allocating or blocking.
	spinningAfter = 8
	// yieldsPerUnpark is more than one because Go may pick another thread that spins.
	yieldsPerUnpark = 16
)

// handover is what a thread knew at its last tick.
type handover struct {
	top           heap.Ref
	clock         int64
	unparks       uint32
	quiet, yields int
}

// noteUnpark makes World.unparks odd. Only a thread that spins makes it even again, so this rarely writes.
func (w *World) noteUnpark() {
	if n := w.unparks.Load(); n%2 == 0 {
		w.unparks.CompareAndSwap(n, n+1)
	}
}

func (t *Thread) makeWay() {
	h, unparks := &t.handover, &t.world.unparks
	if h.quiet++; h.top != t.TLAB.Top || h.clock != t.meter.clock.Load() {
		h.quiet = 0
	}
	if h.quiet >= spinningAfter {
		if n := unparks.Load(); n != h.unparks {
			h.unparks, h.yields = n+n%2, yieldsPerUnpark
			unparks.CompareAndSwap(n, h.unparks)
		}
		if h.yields > 0 && t.LockDepth == 0 {
			h.yields--
			t.Yield()
			t.startMeter()
		}
	}
	h.top, h.clock = t.TLAB.Top, t.meter.clock.Load()
}
