package amd64

import (
	"math"
	"sync"
	"sync/atomic"
	"time"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// Stitched code covers only what has run so far, and assumes that call sites go on seeing the classes they have.
// Where that fails it misses: it leaves a complete frame to the interpreter. Code is never wrong, only incomplete,
// so nothing has to be patched or recalled. After enough misses the method is stitched anew.

// hotMethods is the engine's record of what it has stitched.
type hotMethods struct {
	// mu guards all of it, and the code cache. Its holder never waits for anything, a safepoint included.
	mu       sync.Mutex
	stitcher *stitcher
	spent    time.Duration
	classes  map[*meta.Class]*hotClass
	methods  sync.Map // from *meta.Method to the *version that is current, which is nil while the first is asked for
}

// hotClass is what goes when a class is unloaded.
type hotClass struct {
	code []extent // of all versions, since frames may still be running the older ones
	kept map[heap.Ref]bool
	// reassigned has the static final fields that are stored to outside the initialiser, once that has been looked up.
	reassigned map[string]bool
}

// version is one stitching of a method.
type version struct {
	number  uint32
	entries []loopEntry
	misses  atomic.Int64
}

// loopEntry is code that takes over an interpreted frame: at the method's start, at a loop, or at a handler.
type loopEntry struct {
	bci     int
	address uintptr
}

const (
	// firstMissLimit is how many misses the first version may have. The limit doubles with each version.
	firstMissLimit = 16
	// A thread waits for the worker for so many calls and loops of a method, or so many misses.
	countPatience = 10_000
	missPatience  = 500
)

func (h *hotMethods) class(c *meta.Class) *hotClass {
	if h.classes == nil {
		h.classes = map[*meta.Class]*hotClass{}
	}
	if h.classes[c] == nil {
		h.classes[c] = &hotClass{}
	}
	return h.classes[c]
}

func (h *hotMethods) current(m *meta.Method) *version {
	if v, ok := h.methods.Load(m); ok {
		return v.(*version)
	}
	return nil
}

// Hot stitches a method whose counter has run out.
func (e *Engine) Hot(t *vm.Thread, m *meta.Method, _ int) {
	// A method that has code stays hot, so that an interpreted frame of it moves over at its next loop.
	m.Counter = 0
	switch v, asked := e.hot.methods.LoadOrStore(m, (*version)(nil)); {
	case v.(*version) != nil:
	case asked || e.backlog == nil:
		e.stitch(t, m, 0)
	default:
		m.Counter = countPatience
		e.stitchLater(m, 0)
	}
}

// Missed counts a miss against a version of a method's code.
func (e *Engine) Missed(t *vm.Thread, m *meta.Method, number uint32) {
	v := e.hot.current(m)
	if v == nil || v.number != number {
		return
	}
	switch excess := v.misses.Add(1) - firstMissLimit<<number; {
	case excess == 0 && e.backlog != nil:
		e.stitchLater(m, number+1)
	case excess == 0 || excess == missPatience:
		e.stitch(t, m, number+1)
	}
}

// ResumeAt returns stitched code that takes over a complete frame at an instruction, or 0.
func (e *Engine) ResumeAt(t *vm.Thread, m *meta.Method, bci int) uintptr {
	if m.Entry == e.cache.address(e.stubs.entries[m.Kind]) {
		return 0
	}
	v := e.hot.current(m)
	if v == nil {
		return 0
	}
	for _, entry := range v.entries {
		if entry.bci == bci {
			return entry.address
		}
	}
	e.Missed(t, m, v.number)
	return 0
}

// StitchTime returns how long stitching has taken so far.
func (e *Engine) StitchTime() time.Duration {
	e.hot.mu.Lock()
	defer e.hot.mu.Unlock()
	return e.hot.spent
}

// stitch makes a version of a method's code and puts it to use. A method that cannot have code stops counting.
func (e *Engine) stitch(t *vm.Thread, m *meta.Method, number uint32) {
	h := &e.hot
	h.mu.Lock()
	defer h.mu.Unlock()
	if v := h.current(m); v != nil && v.number >= number {
		return
	}
	defer func(start time.Time) { h.spent += time.Since(start) }(time.Now())
	if h.stitcher == nil {
		h.stitcher = newStitcher(e)
	}
	s := h.stitcher
	code, ok := extent{}, s.stitchMethod(t, m, number)
	if ok {
		code, ok = e.cache.install(&s.Assembler)
	}
	if !ok {
		m.Counter = math.MaxInt32
		return
	}
	m.Flow().DropDead()
	e.name(code, m)
	v := &version{number: number}
	for _, entry := range s.entries {
		v.entries = append(v.entries, loopEntry{entry.bci, e.cache.address(s.Offset(entry.label))})
	}
	class := h.class(m.Class)
	class.code = append(class.code, code)
	h.methods.Store(m, v)
	atomic.StoreUintptr(&m.Entry, e.cache.address(code.start))
	m.Counter = 0
}

// Unload frees the code of classes that are being unloaded.
func (e *Engine) Unload(dead []*meta.Class) {
	h := &e.hot
	h.mu.Lock()
	defer h.mu.Unlock()
	if e.backlog != nil {
		e.backlog.forget(dead)
	}
	for _, c := range dead {
		for i := range c.Methods {
			h.methods.Delete(&c.Methods[i])
		}
		if class := h.classes[c]; class != nil {
			for _, code := range class.code {
				e.cache.release(code)
			}
			delete(h.classes, c)
		}
	}
}
