package thread

import (
	"sync"
	"sync/atomic"
	"time"

	"jvm.example/jvm/internal/heap"
)

// monitor is the lock of an object that threads have contended for or waited on. It is not fair, as HotSpot's
// is not: an exit wakes one entrant, the successor, which competes with any thread that comes along.
type monitor struct {
	index  uint32
	object heap.Ref

	owner     atomic.Uint32 // a thread's Owner, or 0
	reentries uint32        // how many times the owner has entered after the first
	users     atomic.Int32  // threads that block in enter or wait
	// needsSuccessor is set while there are entrants, and none has been woken. An entrant sets it
	// and then tries owner; an exit clears owner and then reads it.
	needsSuccessor atomic.Bool

	mu                sync.Mutex // guards the rest; never held across anything that blocks
	entrants, waiters queue
	successor         *Thread
}

func (m *monitor) tryEnter(t *Thread) bool {
	return m.owner.Load() == 0 && m.owner.CompareAndSwap(0, t.Owner)
}

func (m *monitor) enter(t *Thread) {
	if m.owner.Load() == t.Owner {
		m.reentries++
		return
	}
	if spinUntil(func() bool { return m.tryEnter(t) }) {
		return
	}
	m.use(t)
	m.contend(t)
	m.endUse(t)
}

// use keeps the monitor with its object while a thread blocks.
func (m *monitor) use(t *Thread) {
	m.users.Add(1)
	t.contention.Monitor = m.object
}

func (m *monitor) endUse(t *Thread) {
	t.contention.Monitor = heap.Null
	m.users.Add(-1)
	t.SetStatus(Runnable)
}

// contend blocks until t owns the monitor, and reports true, or is aborting. t may be an entrant already.
func (m *monitor) contend(t *Thread) bool {
	t.contention.Blocked++
	t.SetStatus(Blocked)
	for {
		m.mu.Lock()
		if m.successor == t {
			m.successor = nil
		}
		m.entrants.add(t)
		m.publish()
		entered := m.tryEnter(t)
		if entered || t.aborting.Load() {
			t.dequeue()
			m.publish()
			m.mu.Unlock()
			if !entered {
				m.wakeSuccessor()
			}
			return entered
		}
		m.mu.Unlock()
		t.BeginBlocking()
		<-t.wake
		t.EndBlocking()
	}
}

func (m *monitor) publish() { m.needsSuccessor.Store(m.entrants.head != nil && m.successor == nil) }

func (m *monitor) exit(t *Thread) {
	switch {
	case m.owner.Load() != t.Owner: // it aborted while entering
	case m.reentries > 0:
		m.reentries--
	default:
		m.owner.Store(0)
		m.wakeSuccessor()
	}
}

func (m *monitor) wakeSuccessor() {
	if !m.needsSuccessor.Load() {
		return
	}
	m.mu.Lock()
	if m.successor == nil {
		m.successor = m.entrants.head
	}
	successor := m.successor
	m.publish()
	m.mu.Unlock()
	if successor != nil {
		signal(successor.wake)
	}
}

func (m *monitor) wait(t *Thread, timeout time.Duration) (notified bool) {
	m.use(t)
	defer m.endUse(t)
	t.contention.Waited++
	t.SetStatus(statusFor(timeout, Waiting, TimedWaiting))
	t.queued.notified.Store(false)
	m.mu.Lock()
	m.waiters.add(t)
	m.mu.Unlock()
	reentries := m.reentries
	m.reentries = 0
	m.exit(t)

	t.await(timeout, func() bool { return t.queued.notified.Load() || *t.interrupted })
	// As in HotSpot, a thread that was notified counts as blocked, and any other only if the monitor is taken.
	notified = m.endWaiting(t)
	if !notified && m.tryEnter(t) || m.contend(t) {
		m.reentries = reentries
	}
	return notified
}

// endWaiting reports whether t has been notified, and so is an entrant. If not, it no longer can be.
func (m *monitor) endWaiting(t *Thread) (notified bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if notified = t.queued.notified.Load(); !notified {
		t.dequeue()
	}
	return notified
}

// notify makes waiters into entrants, which are woken one by one as the monitor is exited.
func (m *monitor) notify(all bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for more := true; more && m.waiters.head != nil; more = all {
		waiter := m.waiters.head
		m.entrants.add(waiter)
		waiter.SetStatus(Blocked)
		waiter.queued.notified.Store(true)
	}
	m.publish()
}

// queue is a list of threads, first in first out. A thread is in at most one.
type queue struct{ head, tail *Thread }

// links is a thread's place in a queue.
type links struct {
	queue          *queue
	previous, next *Thread
	notified       atomic.Bool
}

// add moves a thread to the end of the queue, unless it is in it already.
func (q *queue) add(t *Thread) {
	if t.queued.queue == q {
		return
	}
	t.dequeue()
	t.queued.queue, t.queued.previous = q, q.tail
	if q.tail == nil {
		q.head = t
	} else {
		q.tail.queued.next = t
	}
	q.tail = t
}

func (t *Thread) dequeue() {
	l := &t.queued
	if l.queue == nil {
		return
	}
	if l.previous == nil {
		l.queue.head = l.next
	} else {
		l.previous.queued.next = l.next
	}
	if l.next == nil {
		l.queue.tail = l.previous
	} else {
		l.next.queued.previous = l.previous
	}
	l.queue, l.previous, l.next = nil, nil, nil
}
