package vm

import (
	"slices"
	"sync/atomic"
	"time"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
)

// Sampler is told of processor time that a thread has used, on that thread and with its frames complete.
// The time went on answering the message, which is MsgSample where it went on the top frame's own bytecode.
type Sampler func(t *Thread, on thread.Message, used time.Duration)

// Charge shares processor time among the threads that are busy, and returns what is left once each has
// had as much as it can have used. Each then calls the Sampler at its next poll. Any goroutine may call it.
func (vm *VM) Charge(used, elapsed time.Duration) time.Duration {
	vm.threadsMu.Lock()
	defer vm.threadsMu.Unlock()
	busy := slices.DeleteFunc(vm.world.Threads(nil), func(t *thread.Thread) bool { return !t.IsBusy() })
	for i, t := range busy {
		share := min(used/time.Duration(len(busy)-i), elapsed)
		atomic.AddUint64(&t.Unsampled, uint64(share))
		used -= share
	}
	return used
}

// sample reports the time that the thread has been charged, if any, as spent on a message.
func (t *Thread) sample(on thread.Message) {
	if atomic.LoadUint64(&t.Unsampled) != 0 {
		t.report(on)
	}
}

func (t *Thread) report(on thread.Message) {
	t.Sampler(t, on, time.Duration(atomic.SwapUint64(&t.Unsampled, 0)))
}

// Name returns the name of the thread's java.lang.Thread, or nothing if it has none.
func (t *Thread) Name() string {
	if t.Carrier == heap.Null {
		return ""
	}
	defer t.CloseScope(t.OpenScope())
	return t.Text(threadName.Get(t, t.Carrier))
}

// afterPoll runs the instruction again.
func (t *Thread) afterPoll() resumption {
	if steps := t.forms.Steps(t.cell().Op()); steps[0].Length == 0 && t.A != 0 {
		return resumption{how: thread.ResumeExecute, op: steps[1].Action}
	}
	return t.retry()
}
