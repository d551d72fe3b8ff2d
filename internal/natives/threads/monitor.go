package threads

import (
	"time"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/internal/vm"
)

var (
	errNotOwner        = meta.Throw(meta.IllegalMonitorStateException, "current thread is not owner")
	errNegativeTimeout = meta.Throw(meta.IllegalArgumentException, "timeout value is negative")
)

// duration converts milliseconds. What does not fit is still a timeout, of some 290 years.
func duration(millis int64) time.Duration {
	return time.Duration(min(millis, int64(thread.Forever/time.Millisecond))) * time.Millisecond
}

func holdsLock(t *vm.Thread, object heap.Ref) (bool, error) {
	if object == heap.Null {
		return false, vm.ErrNull
	}
	return t.HoldsLock(object), nil
}

func wait(t *vm.Thread, object heap.Ref, millis int64) error {
	switch {
	case millis < 0:
		return errNegativeTimeout
	case !t.HoldsLock(object):
		return errNotOwner
	}
	if err := interruption(t, ""); err != nil {
		return err
	}
	timeout := thread.Forever
	if millis > 0 {
		timeout = duration(millis)
	}
	if t.Wait(object, timeout) {
		// An interrupt stays pending, so that the notification is not lost (JLS §17.2.4).
		return t.Requested()
	}
	return interruption(t, "")
}

func notify(t *vm.Thread, object heap.Ref) error { return notifyWaiters(t, object, false) }

func notifyAll(t *vm.Thread, object heap.Ref) error { return notifyWaiters(t, object, true) }

func notifyWaiters(t *vm.Thread, object heap.Ref, all bool) error {
	if !t.HoldsLock(object) {
		return errNotOwner
	}
	t.Notify(object, all)
	return nil
}

// park takes a deadline in milliseconds since the epoch, or else a timeout in nanoseconds, of which 0 is none.
func park(t *vm.Thread, _ heap.Ref, absolute bool, when int64) error {
	timeout := time.Duration(when)
	if absolute {
		timeout = duration(max(max(when, 0)-time.Now().UnixMilli(), 0))
	} else if when == 0 {
		timeout = thread.Forever
	} else if timeout == thread.Forever {
		timeout--
	}
	t.Park(timeout)
	return t.Requested()
}

func unpark(t *vm.Thread, _, thread heap.Ref) error {
	if thread != heap.Null {
		if runner := t.ThreadOf(thread); runner != nil {
			runner.Unpark()
		}
	}
	return nil
}
