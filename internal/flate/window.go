package flate

import (
	"encoding/binary"
	"math/bits"
)

const (
	// fullLookahead is the input that must be in view, short of a flush, for a
	// search to be sure of the longest match and of the hash after it.
	fullLookahead = maxMatch + minMatch + 1
	maxDistance   = windowSize - fullLookahead

	hashBits = 15
)

// A window holds recent input, and chains that link the places where the same
// three bytes may occur. Place zero ends a chain, so it is never matched.
type window struct {
	text     [2*windowSize + 8]byte // the spare word lets comparisons run over the end
	head     [1 << hashBits]uint16  // for each hash, its latest place
	previous [windowSize]uint16     // for each place, the one before with its hash
	cursor
}

// A cursor is a parser's place in the window.
type cursor struct {
	position   int // the next byte to encode
	lookahead  int // how many bytes follow from there
	blockStart int // negative once the block's text has slid out
	unhashed   int // how many places before position are not yet in the chains

	matchStart, matchLength int
	previousLength          int  // of the match one byte earlier
	deferred                bool // the byte before position is still to be encoded
}

func (c *cursor) skip(n int) { c.position, c.lookahead = c.position+n, c.lookahead-n }

// forget drops all the text, so that no later match can refer to it.
func (w *window) forget() {
	clear(w.head[:])
	w.position, w.blockStart, w.unhashed = 0, 0, 0
}

// insert puts a place at the head of its chain, and returns the one that was there.
func (w *window) insert(place int) int {
	b := w.text[place : place+minMatch]
	head := &w.head[(uint(b[0])<<10^uint(b[1])<<5^uint(b[2]))%(1<<hashBits)]
	earlier := *head
	w.previous[uint(place)%windowSize], *head = earlier, uint16(place)
	return int(earlier)
}

// slide drops the older half of the text.
func (w *window) slide() {
	copy(w.text[:], w.text[windowSize:w.position+w.lookahead])
	w.position -= windowSize
	w.matchStart -= windowSize
	w.blockStart -= windowSize
	w.unhashed = min(w.unhashed, w.position)
	for _, places := range [...][]uint16{w.head[:], w.previous[:]} {
		for i, place := range places {
			places[i] = max(place, windowSize) - windowSize
		}
	}
}

// fill reads input until the lookahead is full or there is no more.
func (d *Deflater) fill() {
	for {
		if d.position >= windowSize+maxDistance {
			d.slide()
		}
		if len(d.src) == 0 {
			return
		}
		d.lookahead += d.read(d.text[d.position+d.lookahead : 2*windowSize])
		for ; d.unhashed > 0 && d.unhashed+d.lookahead >= minMatch; d.unhashed-- {
			d.insert(d.position - d.unhashed)
		}
		if d.lookahead >= fullLookahead || len(d.src) == 0 {
			return
		}
	}
}

// candidate hashes the position, and returns the nearest place that may match it, or zero.
func (w *window) candidate() int {
	if w.lookahead < minMatch {
		return 0
	}
	if place := w.insert(w.position); w.position-place <= maxDistance {
		return place
	}
	return 0
}

// search walks a chain for a match longer than previousLength. It returns the
// best length, and leaves the nearest place that has it in matchStart.
func (w *window) search(place int, e *effort) int {
	best, tries := w.previousLength, e.chain
	if best >= e.good {
		tries /= 4
	}
	enough, oldest := min(e.nice, w.lookahead), max(w.position-maxDistance, 0)
	pair := func(at int) uint16 { return binary.LittleEndian.Uint16(w.text[uint16(at):]) }

	// Most places fail at the two bytes where a longer match would have to end.
	first, last := pair(w.position), pair(w.position+best-1)
	for {
		if pair(place+best-1) == last && pair(place) == first {
			if length := w.commonLength(place); length > best {
				if w.matchStart, best = place, length; length >= enough {
					break
				}
				last = pair(w.position + best - 1)
			}
		}
		place = int(w.previous[uint(place)%windowSize])
		if tries--; place <= oldest || tries == 0 {
			break
		}
	}
	return min(best, w.lookahead)
}

// commonLength measures the match at a place whose first two bytes agree.
func (w *window) commonLength(place int) int {
	a, b := w.text[place:][:maxMatch], w.text[w.position:][:maxMatch]
	for n := 2; n <= maxMatch-8; n += 8 {
		if difference := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); difference != 0 {
			return n + bits.TrailingZeros64(difference)/8
		}
	}
	return maxMatch
}
