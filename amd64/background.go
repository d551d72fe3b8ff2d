package amd64

import (
	"slices"
	"sync"
	"time"

	"jvm.example/jvm/internal/meta"
)

// Where there is a second processor, a thread that finds a method hot leaves the stitching to a worker, and goes on
// interpreting. If the method stays so hot that waiting costs more than the work, the thread does it after all.

// backlog is the methods that wait for the worker.
type backlog struct {
	mu       sync.Mutex // never held across anything that blocks
	requests []request
	working  bool
}

type request struct {
	method *meta.Method
	number uint32 // of the version
}

// To wake a worker costs a tenth of what stitching a method does, so it looks for more work for a while before it ends.
const (
	workerNap  = 500 * time.Microsecond
	workerNaps = 20
)

// stitchLater asks the worker for a version of a method's code.
func (e *Engine) stitchLater(m *meta.Method, number uint32) {
	b := e.backlog
	b.mu.Lock()
	defer b.mu.Unlock()
	b.requests = append(b.requests, request{m, number})
	if !b.working {
		b.working = true
		go e.work()
	}
}

// work is the worker. It is a thread of the VM, so that no collection runs while it looks at objects.
func (e *Engine) work() {
	t, err := e.vm.Attach(0)
	if err != nil {
		return // no other is started, and threads do their own stitching
	}
	defer t.ReportCrash()
	for naps := 0; t.Exited() == nil; t.Poll() {
		if r, ok := e.backlog.next(naps == workerNaps); ok {
			e.stitch(t, r.method, r.number)
			t.CloseScope(0)
			naps = 0
		} else if naps++; naps > workerNaps {
			break
		} else {
			t.Blocking(func() { time.Sleep(workerNap) })
		}
	}
	t.Detach()
}

// next takes the oldest request. If there is none and this is the worker's last look, the next request starts another.
func (b *backlog) next(last bool) (r request, ok bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.requests) == 0 {
		b.working = !last
		return r, false
	}
	r, b.requests = b.requests[0], b.requests[1:]
	return r, true
}

// forget drops the requests for methods of classes that are being unloaded.
func (b *backlog) forget(dead []*meta.Class) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.requests = slices.DeleteFunc(b.requests, func(r request) bool { return slices.Contains(dead, r.method.Class) })
}
