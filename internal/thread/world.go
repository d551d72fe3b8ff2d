package thread

import (
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"jvm.example/jvm/internal/gc"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// World is the threads of one VM, and the heap that they share.
type World struct {
	Heap *gc.Heap

	space   *meta.Space
	memory  heap.Memory
	started time.Time

	stopping  atomic.Bool   // a safepoint has been asked for, or is held
	safepoint sync.RWMutex  // held by the thread that stops the world; the others wait to read it
	arrivals  chan struct{} // tells that thread that another has stopped
	stopped   []*Thread     // a copy of threads, for the holder of safepoint

	unparks  atomic.Uint32 // changes if there have been any since a spinning thread last looked
	monitors monitorTable
	// keepAlive never fires. While a timer is set, Go does not take a deadlock in Java for one of its own.
	keepAlive *time.Timer

	mu      sync.Mutex // guards the rest; never held across anything that blocks
	threads []*Thread
	freeIDs []uint32
	stacks  stackPool
}

// NewWorld returns a world with no threads. The caller sets its Heap, whose roots must include VisitRoots.
func NewWorld(space *meta.Space) *World {
	return &World{
		space:     space,
		memory:    space.Memory,
		started:   time.Now(),
		arrivals:  make(chan struct{}, 1),
		keepAlive: time.AfterFunc(math.MaxInt64, func() {}),
	}
}

// Close frees the stacks and the collector's tables. Every thread must have left.
func (w *World) Close() error {
	w.keepAlive.Stop()
	return errors.Join(w.stacks.unmap(), w.Heap.Close())
}

// maxID is the highest number that fits in a lock word.
const maxID = LockOwnerMask >> 1

var errTooMany = errors.New("too many threads")

// Add makes a thread with a stack of the given size. It starts in the state of BeginBlocking.
func (w *World) Add(stackSize int64) (*Thread, error) {
	t := &Thread{world: w, wake: make(chan struct{}, 1), hasRun: true}
	t.blocking.Store(true)
	t.Bind(nil, nil)

	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.threads) == maxID {
		return nil, errTooMany
	}
	var err error
	if t.stack, err = w.stacks.take(stackSize); err != nil {
		return nil, err
	}
	t.Block = newBlock(t.stack)
	id := uint32(len(w.threads) + 1)
	if last := len(w.freeIDs) - 1; last >= 0 {
		id, w.freeIDs = w.freeIDs[last], w.freeIDs[:last]
	}
	t.Owner, t.buffer.TLAB, t.index = id<<1, &t.TLAB, len(w.threads)
	t.growLockStack()
	w.threads = append(w.threads, t)
	return t, nil
}

// ID returns a small number, not 0, that no other living thread has.
func (t *Thread) ID() uint32 { return t.Owner >> 1 }

// Leave removes the thread from its world.
func (t *Thread) Leave() {
	w := t.world
	t.stopMeter()
	w.mu.Lock()
	last := w.threads[len(w.threads)-1]
	w.threads[t.index], last.index = last, t.index
	w.threads[len(w.threads)-1] = nil
	w.threads = w.threads[:len(w.threads)-1]
	w.freeIDs = append(w.freeIDs, t.ID())
	w.stacks.put(t.stack)
	w.mu.Unlock()
	t.BeginBlocking()
}

// Threads appends all threads to a list. Any goroutine may call it.
func (w *World) Threads(list []*Thread) []*Thread {
	w.mu.Lock()
	defer w.mu.Unlock()
	return append(list, w.threads...)
}

// prepareCollection takes back what threads hold of the heap and of the monitors. The world is stopped.
func (w *World) prepareCollection() {
	for _, t := range w.stopped {
		if t.hasRun {
			t.CountAllocation()
			t.buffer.Retire()
			t.meter.counted = t.TLAB.Top
		}
	}
	w.monitors.deflateIdle(w.memory)
}

// VisitRoots visits the roots of the threads, for a collection. The roots of a thread
// that has not run since the last one are all old, so a young collection passes over it.
func (w *World) VisitRoots(full bool, visit func(heap.Ref)) {
	for _, t := range w.stopped {
		if full || t.hasRun {
			t.visitRoots(w.space, visit)
		}
		t.hasRun = false
	}
}
