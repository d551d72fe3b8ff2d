package thread

import "sync/atomic"

// A thread is either running, when it may touch objects, or blocking, when the collector may run. It publishes
// a change of state and then reads World.stopping; a thread that stops the world sets that and then reads each
// state. So at least one of the two sees the other.

// Poll is due at each tick. It stops here while another thread holds a safepoint, or needs the processor.
func (t *Thread) Poll() {
	if t.world.stopping.Load() {
		t.pause()
	}
	t.startMeter()
	t.makeWay()
}

// Blocking runs f, which may block, in a state in which the collector can run. It must not allocate Java objects
// or touch references; it may read and write the elements of primitive arrays that are roots.
func (t *Thread) Blocking(f func()) {
	t.BeginBlocking()
	defer t.EndBlocking() // f may fault, and a caller recover from that
	f()
}

// Computing is Blocking for an f that keeps the processor busy, and may fault.
func (t *Thread) Computing(f func()) {
	t.computing.Store(true)
	t.BeginBlocking()
	defer func() {
		t.computing.Store(false)
		t.EndBlocking()
	}()
	f()
}

// IsBusy reports whether the thread is running or computing. Any goroutine may call it.
func (t *Thread) IsBusy() bool { return !t.blocking.Load() || t.computing.Load() }

// BeginBlocking starts the state that Blocking describes.
func (t *Thread) BeginBlocking() {
	t.stopMeter()
	t.blocking.Store(true)
	if t.world.stopping.Load() {
		signal(t.world.arrivals)
	}
}

// EndBlocking ends it, after any safepoint that is in progress. It may be called on another goroutine than
// BeginBlocking was, which then owns the thread.
func (t *Thread) EndBlocking() {
	t.EndIdling()
	t.startMeter()
}

// EndIdling is EndBlocking for a thread that may run for less time than it takes to read the clock.
// Its time counts only from its next Poll.
func (t *Thread) EndIdling() {
	t.blocking.Store(false)
	if t.world.stopping.Load() {
		t.pause()
	}
	t.hasRun, t.meter.allocating = true, true
}

// pause waits for the end of a safepoint.
func (t *Thread) pause() {
	if t.holdsSafepoint {
		return
	}
	t.BeginBlocking()
	t.world.safepoint.RLock()
	t.blocking.Store(false)
	t.hasRun = true
	t.startMeter()
	t.world.safepoint.RUnlock()
}

// signal leaves a token in a channel that has room for one.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Nudge makes the thread tick soon. Any goroutine may call it. It can be lost to the engine's own
// counting, and then the budget runs out as usual.
func (t *Thread) Nudge() { atomic.StoreInt32(&t.Budget, 0) }

// StopWorld calls f while no other thread is running. f must not allocate Java objects or block.
func (t *Thread) StopWorld(f func()) { t.stopWorldIf(func() bool { return true }, f) }

// stopWorldIf is StopWorld, unless needed reports false once it is this thread's turn.
func (t *Thread) stopWorldIf(needed func() bool, f func()) bool {
	w := t.world
	t.BeginBlocking()
	w.safepoint.Lock()
	defer func() {
		w.stopping.Store(false)
		t.blocking.Store(false)
		t.hasRun, t.holdsSafepoint = true, false
		t.startMeter()
		w.safepoint.Unlock()
	}()
	if !needed() {
		return false
	}
	w.stopping.Store(true)
	w.stopped = w.Threads(w.stopped[:0])
	for _, other := range w.stopped {
		if !other.blocking.Load() {
			other.Nudge()
		}
	}
	for _, other := range w.stopped {
		for !spinUntil(other.blocking.Load) {
			<-w.arrivals
		}
	}
	// Threads may have come and gone meanwhile. Those that came have not run.
	w.stopped = w.Threads(w.stopped[:0])
	t.holdsSafepoint = true
	f()
	return true
}
