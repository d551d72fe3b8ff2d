package gc

import (
	"cmp"
	"math/bits"
	"slices"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/platform"
)

// span is a range of memory. Its bounds and its size count granules of 8 bytes, as references do.
type span struct{ start, end heap.Ref }

func (s span) size() heap.Ref { return s.end - s.start }

func (s span) bytes() int64 { return int64(s.size()) << heap.RefShift }

func (s span) in(m heap.Memory) []byte { return m.Contents(s.start, 0, uintptr(s.bytes())) }

// cut removes n granules from the start of s, and returns them.
func (s *span) cut(n heap.Ref) span {
	s.start += n
	return span{s.start - n, s.start}
}

func granules(bytes uintptr) heap.Ref { return heap.Ref(bytes >> heap.RefShift) }

// Holes are sorted by size, in granules. One below minHole is lost until a neighbour dies.
const (
	minHole    = 64 >> heap.RefShift
	mediumBin  = 10 - heap.RefShift
	mediumHole = 1 << mediumBin
	largeBin   = 15 - heap.RefShift
	largeHole  = 1 << largeBin

	hugePage = 2 << 20
)

// freeSpace keeps track of the memory that holds no objects.
type freeSpace struct {
	// bins holds the holes below largeHole by the binary logarithm of their size. Each is a stack,
	// so that the hole that was used last is used next.
	bins       [largeBin][]span
	smallBytes int64 // in the bins below mediumBin
	// large is in order of address, and the first that fits is used, which keeps the heap compact.
	large      []span
	firstLarge int  // the holes before this one have been used up
	wilderness span // all that lies above the last object
	current    span // what is left of the hole from which small requests are being served

	untouched heap.Ref // memory from here up is zero

	// What has been handed out since the last collection: whole holes from the bins, and pieces of larger ones.
	usedHoles, usedPieces []span
	spare                 [2][]span // storage that sweeps reuse
}

// add files a hole. Large ones must come in order of address.
func (f *freeSpace) add(hole span) {
	switch size := hole.size(); {
	case hole.end == f.wilderness.start:
		f.wilderness.start = hole.start
	case size >= largeHole:
		f.large = append(f.large, hole)
	case size >= minHole:
		bin := bits.Len32(uint32(size)) - 1
		f.bins[bin] = append(f.bins[bin], hole)
		if bin < mediumBin {
			f.smallBytes += hole.bytes()
		}
	}
}

// takeHole returns a hole of at least n granules from the bins in the given range, or an empty span.
func (f *freeSpace) takeHole(n heap.Ref, fromBin, toBin int) span {
	for bin := max(fromBin, bits.Len32(uint32(n))-1); bin < toBin; bin++ {
		holes := f.bins[bin]
		if last := len(holes) - 1; last >= 0 && holes[last].size() >= n {
			f.bins[bin] = holes[:last]
			f.usedHoles = append(f.usedHoles, holes[last])
			if bin < mediumBin {
				f.smallBytes -= holes[last].bytes()
			}
			return holes[last]
		}
	}
	return span{}
}

// firstFit returns the lowest large hole that has n granules, or nil.
func (f *freeSpace) firstFit(n heap.Ref) *span {
	for f.firstLarge < len(f.large) && f.large[f.firstLarge].size() < largeHole {
		f.firstLarge++
	}
	for i := f.firstLarge; i < len(f.large); i++ {
		if f.large[i].size() >= n {
			return &f.large[i]
		}
	}
	if f.wilderness.size() >= n {
		return &f.wilderness
	}
	return nil
}

func (f *freeSpace) canHold(n heap.Ref) bool { return f.firstFit(max(n, largeHole)) != nil }

// takePiece returns n granules, at least largeHole, or an empty span.
func (f *freeSpace) takePiece(n heap.Ref) span {
	hole := f.firstFit(n)
	if hole == nil {
		return span{}
	}
	piece := hole.cut(n)
	f.usedPieces = appendJoined(f.usedPieces, piece)
	return piece
}

// take returns between need and want granules, or an empty span.
func (f *freeSpace) take(need, want heap.Ref) span {
	if need >= largeHole {
		return f.takePiece(need)
	}
	if f.current.size() < need {
		if f.current = f.takeHole(need, mediumBin, largeBin); f.current.size() == 0 {
			f.current = f.takePiece(largeHole)
		}
	}
	return f.current.cut(min(want, f.current.size()))
}

// appendJoined appends a span to a list, as part of the last one if that ends where it starts.
func appendJoined(list []span, s span) []span {
	if last := len(list) - 1; last >= 0 && list[last].end == s.start {
		list[last].end = s.end
		return list
	}
	return append(list, s)
}

// join sorts a list of spans, and makes one of those that touch.
func join(list []span) []span {
	slices.SortFunc(list, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	joined := list[:0]
	for _, s := range list {
		joined = appendJoined(joined, s)
	}
	return joined
}

// addPieces files holes that are in order of address, joining them with the large holes that they touch.
func (f *freeSpace) addPieces(pieces []span) {
	merged, large := f.spare[1][:0], f.large
	for len(pieces)+len(large) > 0 {
		next := &pieces
		if len(pieces) == 0 || len(large) > 0 && large[0].start <= pieces[0].start {
			next = &large
		}
		merged, *next = appendJoined(merged, (*next)[0]), (*next)[1:]
	}
	f.large, f.spare[1] = f.large[:0], merged
	for _, hole := range merged {
		f.add(hole)
	}
}

// startCycle forgets what was handed out, once that has been swept.
func (f *freeSpace) startCycle() {
	f.usedHoles, f.usedPieces, f.current, f.firstLarge = f.usedHoles[:0], f.usedPieces[:0], span{}, 0
}

// giveBack returns free pages to the system, but for the first keep bytes, which will be needed soonest.
func (f *freeSpace) giveBack(m heap.Memory, keep int64) {
	const unit = hugePage >> heap.RefShift
	roundUp := func(r heap.Ref) heap.Ref { return (r + unit - 1) &^ (unit - 1) }
	release := func(hole span) (span, bool) {
		kept := min(keep, hole.bytes())
		keep -= kept
		pages := span{roundUp(hole.start + granules(uintptr(kept))), hole.end &^ (unit - 1)}
		return pages, pages.start < pages.end && platform.Discard(pages.in(m)) == nil
	}
	for _, hole := range f.large {
		release(hole)
	}
	if pages, ok := release(span{f.wilderness.start, roundUp(f.untouched)}); ok {
		f.untouched = pages.start
	}
}
