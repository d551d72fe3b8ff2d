package thread

import (
	"sync/atomic"
	"time"

	"jvm.example/jvm/internal/heap"
)

// Usage is what a thread has used since it was made.
type Usage struct {
	// Running is the time for which it was not blocking. That includes any wait for a processor.
	Running   time.Duration
	Allocated int64 // in bytes
}

// Plus returns the sum of two usages.
func (u Usage) Plus(other Usage) Usage {
	return Usage{u.Running + other.Running, u.Allocated + other.Allocated}
}

// meter measures a thread's Usage.
type meter struct {
	// clock is one word, so that another goroutine can read it. While the thread is blocking, it is the running
	// time. While the thread runs, it is that less the world's age, which is negative.
	clock     atomic.Int64
	stoppedAt time.Duration

	allocated  atomic.Int64
	counted    heap.Ref // how much of the TLAB is in allocated
	allocating bool     // the thread is running, so that the TLAB is its own
}

// age is more than the running time of any thread.
func (w *World) age() time.Duration { return time.Since(w.started) + 1 }

// Usage returns what the thread has used. Any goroutine may call it, and then misses what a running thread has
// allocated since it last took a TLAB.
func (t *Thread) Usage() Usage {
	running := time.Duration(t.meter.clock.Load())
	if running < 0 {
		running += t.world.age()
	}
	return Usage{running, t.meter.allocated.Load()}
}

// CountAllocation brings the thread's Usage up to date with its TLAB.
func (t *Thread) CountAllocation() {
	if top := t.TLAB.Top; top != t.meter.counted {
		t.meter.allocated.Add(int64(top-t.meter.counted) << heap.RefShift)
		t.meter.counted = top
	}
}

// take allocates memory, and counts it unless it is the next in the TLAB.
func (t *Thread) take(size uintptr) heap.Ref {
	before := t.TLAB
	object := t.world.Heap.Allocate(&t.buffer, size)
	if object != heap.Null && (t.TLAB.End != before.End || t.TLAB.Top == before.Top) {
		t.meter.allocated.Add(int64(before.Top-t.meter.counted)<<heap.RefShift + int64(size))
		t.meter.counted = t.TLAB.Top
	}
	return object
}

func (t *Thread) stopMeter() {
	if t.meter.allocating {
		t.CountAllocation()
		t.meter.allocating = false
	}
	if clock := t.meter.clock.Load(); clock < 0 {
		t.meter.stoppedAt = t.world.age()
		t.meter.clock.Store(clock + int64(t.meter.stoppedAt))
	}
}

func (t *Thread) startMeter() {
	t.meter.allocating = true
	if clock := t.meter.clock.Load(); clock >= 0 {
		now := t.world.age()
		t.contention.addTime(t.Status(), now-t.meter.stoppedAt)
		t.meter.clock.Store(clock - int64(now))
	}
}

// Contention is what a thread has had to wait for.
type Contention struct {
	Monitor                 heap.Ref // the object that it is entering or waiting on now, or null
	Blocked, Waited         int64    // how many times
	BlockedTime, WaitedTime time.Duration
}

func (c *Contention) addTime(status Status, d time.Duration) {
	if status == Blocked {
		c.BlockedTime += d
	} else if status&waitingBit != 0 {
		c.WaitedTime += d
	}
}

// Contention returns what the thread, which is the caller or is stopped, has had to wait for.
func (t *Thread) Contention() Contention {
	c := t.contention
	if t.meter.clock.Load() >= 0 {
		c.addTime(t.Status(), t.world.age()-t.meter.stoppedAt)
	}
	return c
}

// ResetContentionTimes starts the times of Contention again. The thread is the caller or is stopped.
func (t *Thread) ResetContentionTimes() {
	t.contention.BlockedTime, t.contention.WaitedTime, t.meter.stoppedAt = 0, 0, t.world.age()
}
