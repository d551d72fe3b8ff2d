package heap

import (
	"bytes"
	"testing"
	"unsafe"
)

func TestAnAlignedCopyIsACopyHoweverThePlacesOverlap(t *testing.T) {
	const span = 24
	var words [2][span / 4]uint64
	got, want := unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 2*span), unsafe.Slice((*byte)(unsafe.Pointer(&words[1])), 2*span)
	for n := range span * span * span {
		to, from, size := n%span, n/span%span, n/span/span
		for i := range got {
			got[i], want[i] = byte(i), byte(i)
		}
		copyAligned(got[to:to+size], got[from:from+size])
		copy(want[to:to+size], want[from:from+size])
		if !bytes.Equal(got, want) {
			t.Fatalf("copying %d bytes from %d to %d gave %v", size, from, to, got)
		}
	}
}
