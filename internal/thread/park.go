package thread

import (
	"math"
	"runtime"
	"sync/atomic"
	"time"

	"jvm.example/jvm/internal/heap"
)

// Status is a value of java.lang.Thread's threadStatus, which is made of JVMTI's thread state bits.
type Status int32

// The statuses.
const (
	New          Status = 0
	Terminated   Status = 0x002
	Runnable     Status = 0x005
	Sleeping     Status = 0x0e1
	Waiting      Status = 0x191
	TimedWaiting Status = 0x1a1
	Parked       Status = 0x291
	TimedParked  Status = 0x2a1
	Blocked      Status = 0x401

	waitingBit Status = 0x080
)

// Forever is the timeout of a wait that has none.
const Forever time.Duration = math.MaxInt64

// Bind says where the thread's java.lang.Thread keeps its status and its interrupt flag. Nil means that it has none.
func (t *Thread) Bind(status *Status, interrupted *bool) {
	if status == nil {
		status, interrupted = new(Status), new(bool)
	}
	t.status, t.interrupted = status, interrupted
}

// SetStatus publishes what the thread is doing.
func (t *Thread) SetStatus(s Status) { atomic.StoreInt32((*int32)(t.status), int32(s)) }

// Status returns what the thread is doing.
func (t *Thread) Status() Status { return Status(atomic.LoadInt32((*int32)(t.status))) }

// TakeInterrupt reports whether the thread has been interrupted, and clears the flag.
func (t *Thread) TakeInterrupt() bool {
	if !*t.interrupted {
		return false
	}
	heap.Fence() // the flag is volatile
	*t.interrupted = false
	return true
}

// Unpark makes the permit of Park available, and has the thread look at its interrupt flag.
// Any goroutine may call it.
func (t *Thread) Unpark() {
	t.permit.Store(true)
	t.world.noteUnpark()
	signal(t.wake)
}

// SetAborting says whether the thread is to give up all waiting, as it must to unwind. Any goroutine may call it.
func (t *Thread) SetAborting(aborting bool) {
	t.aborting.Store(aborting)
	signal(t.wake)
}

// Park waits for the permit, an interrupt or the timeout, and uses up the permit.
func (t *Thread) Park(timeout time.Duration) {
	if t.permit.Swap(false) || *t.interrupted || timeout <= 0 {
		return
	}
	t.contention.Waited++
	t.SetStatus(statusFor(timeout, Parked, TimedParked))
	t.await(timeout, func() bool { return t.permit.Load() || *t.interrupted })
	t.permit.Store(false)
	t.SetStatus(Runnable)
}

// Sleep waits for an interrupt or the timeout.
func (t *Thread) Sleep(timeout time.Duration) {
	t.contention.Waited++
	t.SetStatus(Sleeping)
	t.await(timeout, func() bool { return *t.interrupted })
	t.SetStatus(Runnable)
}

// Yield lets other threads run.
func (t *Thread) Yield() { t.Blocking(runtime.Gosched) }

// Await waits until done reports true, or the thread is aborting. Whoever changes the answer calls Wake.
func (t *Thread) Await(done func() bool) { t.await(Forever, done) }

// Wake has the thread look again at what it is waiting for. Any goroutine may call it.
func (t *Thread) Wake() { signal(t.wake) }

func statusFor(timeout time.Duration, untimed, timed Status) Status {
	if timeout == Forever {
		return untimed
	}
	return timed
}

// await blocks until done reports true, the timeout has passed or the thread is aborting.
func (t *Thread) await(timeout time.Duration, done func() bool) {
	t.BeginBlocking()
	defer t.EndBlocking()
	if timeout == Forever {
		for !done() && !t.aborting.Load() {
			<-t.wake
		}
		return
	}
	if t.timer == nil {
		t.timer = time.NewTimer(timeout)
	} else {
		t.timer.Reset(timeout)
	}
	defer t.timer.Stop()
	for !done() && !t.aborting.Load() {
		select {
		case <-t.wake:
		case <-t.timer.C:
			return
		}
	}
}

// spinUntil tries a condition for about as long as it would take to block and be woken.
func spinUntil(done func() bool) bool {
	const tries = 8
	for try := range tries {
		if done() {
			return true
		}
		// Backing off leaves the cache line to the thread that is about to write it.
		for range 16 << try {
		}
	}
	return done()
}
