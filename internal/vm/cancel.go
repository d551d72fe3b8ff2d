package vm

import (
	"context"
	"slices"
	"sync"
	"time"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// A Cancellation stops what a thread is doing once a context is done. Stopping it dead would leave locks held and
// the library's data half changed, so it tries the gentlest way first:
//
//  1. A thread that is parked is interrupted, which is how java.util.concurrent expects to be cancelled.
//  2. ThreadDeath is thrown, so that finally blocks run: at once in the program's own code, and in the JDK's
//     code or in any other wait after libraryPatience.
//  3. If the call still goes on after handlerPatience, it is thrown again, and no handler sees it.
//
// A class whose initialiser fails is of no use ever after, so nothing is thrown while a class is being
// loaded, linked or initialised, unless that takes longer than linkingPatience.
type Cancellation struct {
	thread *Thread
	stop   func() bool

	mu       sync.Mutex // guards the next three; never held across anything that blocks
	ended    bool
	woken    bool      // a wait of the thread may have been cut short
	started  time.Time // never changes once the thread can see it
	progress           // belongs to the thread
}

type progress struct {
	interrupted, abandoned bool
	linking                time.Time // when the thread was last found doing so
	thrown                 time.Time
	ticksSinceThrown       int
}

const (
	cancelPeriod    = 10 * time.Millisecond
	libraryPatience = cancelPeriod
	handlerPatience = 30 * time.Millisecond
	linkingPatience = time.Second

	// handlerTicks gives the handlers their turn on a machine so busy that time passes without it.
	handlerTicks = 3
	// searchBudget makes ticks frequent, so that one soon falls in the program's own code.
	searchBudget = 100
)

var errThreadDeath = meta.Throw("java/lang/ThreadDeath", "")

// CancelOn has the thread stopped if ctx is done before the thread calls End. Such spans may nest.
func (t *Thread) CancelOn(ctx context.Context) *Cancellation {
	c := &Cancellation{thread: t}
	c.stop = context.AfterFunc(ctx, func() {
		for c.press() {
			time.Sleep(cancelPeriod)
		}
	})
	return c
}

// press makes the thread look at its requests, and reports whether it is still to be stopped.
func (c *Cancellation) press() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended {
		return false
	}
	t, first := c.thread, c.started.IsZero()
	if first {
		c.started = time.Now()
	}
	t.cancelled.CompareAndSwap(nil, c) // an outer span waits for the end of an inner one, or the reverse
	t.Nudge()
	if first {
		t.Unpark()
	} else {
		c.woken = true
		t.setAborting(true)
	}
	return true
}

// End ends the span, and reports whether the thread's work may have been disturbed.
func (c *Cancellation) End() bool {
	if c.stop() {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ended = true
	c.thread.cancelled.CompareAndSwap(c, nil)
	c.thread.setAborting(false)
	if c.interrupted {
		c.thread.TakeInterrupt()
	}
	return c.woken || c.interrupted || !c.thrown.IsZero()
}

func (t *Thread) setAborting(aborting bool) {
	t.threadsMu.Lock()
	defer t.threadsMu.Unlock()
	t.abort(aborting)
}

// due returns what the thread is to throw now, if anything. The thread has ticked, or has come out of a wait.
func (c *Cancellation) due() error {
	t, now := c.thread, time.Now()
	t.setAborting(false)
	if !c.abandoned && !t.lacksLock() && !c.isTime(now) {
		return nil
	}
	if c.thrown.IsZero() {
		c.thrown = now
	}
	return errThreadDeath
}

func (c *Cancellation) isTime(now time.Time) bool {
	t := c.thread
	if t.making > 0 || t.FP == 0 || t.FP.IsEntry(t.Memory) {
		return false
	}
	thrown := !c.thrown.IsZero()
	if thrown {
		if c.ticksSinceThrown++; c.ticksSinceThrown < handlerTicks || now.Sub(c.thrown) < handlerPatience {
			return false
		}
	}
	if now.Sub(c.started) < linkingPatience && t.isLinking() {
		c.linking = now
		return false
	}
	switch top, _ := t.top(); {
	case thrown:
		c.abandoned = true
	case !c.interrupted && top.Name == "park" && top.Flags.IsNative():
		c.interrupted = true
		threadInterrupted.Set(t, t.Carrier, true)
		return false
	case top.Class.Loader.Privileged && min(now.Sub(c.started), now.Sub(c.linking)) < libraryPatience:
		t.Budget = searchBudget
		return false
	}
	return true
}

func (t *Thread) isLinking() bool {
	for a := range t.Walk(t.Space) {
		m := a.Method
		if m.Name == "<clinit>" || m.Name == "loadClass" || m.Class.Name == "java/lang/invoke/MethodHandleNatives" {
			return true
		}
	}
	return false
}

// lacksLock reports whether the thread has given up waiting for a monitor that its frames take it to hold.
func (t *Thread) lacksLock() bool {
	return slices.ContainsFunc(t.Locked(), func(object heap.Ref) bool { return !t.HoldsLock(object) })
}

// mayCatch reports whether the handlers of the top frame may see an exception.
func (t *Thread) mayCatch() bool {
	c := t.cancelled.Load()
	return c == nil || !c.abandoned && !t.lacksLock()
}
