package amd64

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/platform"
)

const (
	codeCacheSize = 128 << 20
	codeAlignment = 32
	writtenBatch  = 256 << 10
)

// codeCache is the memory for generated code. Its user provides the locking.
type codeCache struct {
	writable, executable []byte
	free                 []extent // ordered, and with no two that touch
}

// extent is a range of offsets in the cache.
type extent struct{ start, end int }

func newCodeCache(size int) (*codeCache, error) {
	memory, err := platform.MapCode(size)
	if err != nil {
		return nil, fmt.Errorf("the system refuses executable memory: %w", err)
	}
	return &codeCache{writable: memory.Writable, executable: memory.Executable, free: []extent{{0, size}}}, nil
}

func (c *codeCache) close() error {
	return errors.Join(platform.Unmap(c.writable), platform.Unmap(c.executable))
}

// address returns the address at which the code at an offset runs.
func (c *codeCache) address(offset int) uintptr {
	return uintptr(unsafe.Pointer(&c.executable[offset]))
}

// install links an assembler's code into the first place that is large enough, or reports that there is none.
func (c *codeCache) install(a *asm.Assembler) (extent, bool) {
	size := (a.Size() + codeAlignment - 1) &^ (codeAlignment - 1)
	i := slices.IndexFunc(c.free, func(e extent) bool { return e.end-e.start >= size })
	if i < 0 {
		return extent{}, false
	}
	taken := extent{c.free[i].start, c.free[i].start + size}
	if c.free[i].start = taken.end; taken.end == c.free[i].end {
		c.free = slices.Delete(c.free, i, i+1)
	}
	a.Link(c.writable, taken.start)
	if full := taken.end &^ (writtenBatch - 1); full > taken.start {
		_ = platform.Discard(c.writable[:full]) // the other mapping keeps the pages, which would otherwise count twice
	}
	return taken, true
}

// release frees code that no thread can run any more.
func (c *codeCache) release(e extent) {
	i, _ := slices.BinarySearchFunc(c.free, e, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	from, to := i, i
	if i > 0 && c.free[i-1].end == e.start {
		e.start, from = c.free[i-1].start, i-1
	}
	if i < len(c.free) && c.free[i].start == e.end {
		e.end, to = c.free[i].end, i+1
	}
	c.free = slices.Replace(c.free, from, to, e)
}
