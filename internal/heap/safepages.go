package heap

import "sync/atomic"

// Generated code must never fault, so it leaves an absolute address to the runtime, unless that lies on a page which is
// known to be mapped and to stay so: one that the VM has allocated, and not one of a file that could be truncated.
// A direct-mapped table holds the addresses of such pages. Of two that collide, one is merely slow.
const (
	SafePagesStart = 1 << 20
	SafePages      = (CardsStart - SafePagesStart) / 8
	SafePageShift  = 12

	// noPage is in no page's entry. The table starts as zeros, which only in its first entry would name a page.
	noPage = 1 << 63
)

// SetSafe enters the pages of a block of memory in the table, or takes them out ahead of its release.
func (m Memory) SetSafe(address, size int64, safe bool) {
	table := SliceAt[atomic.Uint64](m, SafePagesStart, SafePages)
	first := uint64(address) >> SafePageShift
	for page := first; page < first+SafePages && int64(page<<SafePageShift) < address+size; page++ {
		if entry := &table[page%SafePages]; safe {
			entry.Store(page << SafePageShift)
		} else {
			entry.CompareAndSwap(page<<SafePageShift, noPage)
		}
	}
}
