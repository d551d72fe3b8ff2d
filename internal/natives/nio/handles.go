//go:build linux

package nio

import (
	"sync"

	"golang.org/x/sys/unix"
)

// handles gives numbers to Go values that the library holds in a long, where it expects a pointer from C.
type handles[T any] struct {
	mu   sync.Mutex
	last int64
	open map[int64]*T
}

func (h *handles[T]) add(value *T) int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.open == nil {
		h.open = map[int64]*T{}
	}
	h.last++
	h.open[h.last] = value
	return h.last
}

func (h *handles[T]) get(handle int64) (*T, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if value := h.open[handle]; value != nil {
		return value, nil
	}
	return nil, unix.EBADF
}

func (h *handles[T]) remove(handle int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.open, handle)
}
