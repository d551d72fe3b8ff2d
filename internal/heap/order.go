package heap

import "sync/atomic"

// Fence orders all earlier accesses before all later ones. Go has no plain barrier, and on arm64 one atomic operation
// need not be one: a release keeps back only what comes before it, and an acquire only what comes after. But the
// second of these two cannot pass the first.
func Fence() {
	var word atomic.Int32
	word.Store(0)
	word.Load()
}
