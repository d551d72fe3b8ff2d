package heap

import "testing"

func TestOnlyThePagesOfLiveBlocksAreSafe(t *testing.T) {
	m, err := Reserve(0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = m.Release(0) }()
	const page, lap, block = 1 << SafePageShift, SafePages << SafePageShift, 1 << 40
	m.SetSafe(block+page+10, page, true)
	m.SetSafe(block+5*page, 2*page, true)
	m.SetSafe(block+lap+6*page, 1, true) // takes the entry of another page
	m.SetSafe(block+5*page, 2*page, false)
	for address, want := range map[uint64]bool{
		0: false, block: false, block + page: true, block + 3*page - 1: true, block + 3*page: false,
		block + lap + page: false, block + 5*page: false, block + 6*page: false, block + lap + 6*page: true,
	} {
		entry := SliceAt[uint64](m, SafePagesStart, SafePages)[address>>SafePageShift%SafePages]
		if got := (entry^address)>>SafePageShift == 0; got != want {
			t.Errorf("%#x is safe: %v", address, got)
		}
	}
}
