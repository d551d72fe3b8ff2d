package flate

// An entry is what a decoding table holds for the next bits of a stream.
//
//	bits 0-7    the length of the codeword
//	bits 8-11   how many bits follow it; for a link, how many index the subtable
//	bits 12-15  the kind, or zero for a length or a distance
//	bits 16-31  the literal, the base of the length or distance, or the subtable's start
type entry uint32

const (
	literalEntry entry = 1 << (12 + iota)
	linkEntry
	endEntry
	invalidEntry
)

func newEntry(value int, extra uint) entry { return entry(value)<<16 | entry(extra)<<8 }

func (e entry) length() uint { return uint(e & 63) }
func (e entry) extra() uint  { return uint(e >> 8 & 15) }
func (e entry) value() int   { return int(e >> 16) }

// plus returns the value plus the extra bits at the start of buffer.
func (e entry) plus(buffer uint64) int { return e.value() + int(buffer&(1<<e.extra()-1)) }

// How many bits index the first level of each table. Longer codewords are rare,
// and go through a link to a subtable.
const (
	literalRoot  = 10
	distanceRoot = 8
	headerRoot   = 7
)

// tableSize is a power of two, so that a mask stands in for a bounds check. No
// complete code needs more than 1,332 entries.
const tableSize = 1 << 11

// A table decodes one Huffman code.
type table [tableSize]entry

// lookup returns the entry for the codeword at the start of buffer.
func (t *table) lookup(buffer uint64, root uint) entry {
	e := t[buffer&(1<<root-1)&(tableSize-1)]
	if e&linkEntry != 0 {
		e = t[e.plus(buffer>>root)&(tableSize-1)]
	}
	return e
}

func literalMeaning(symbol int) entry {
	switch {
	case symbol < endOfBlock:
		return newEntry(symbol, 0) | literalEntry
	case symbol == endOfBlock:
		return endEntry
	case symbol < literalSymbols:
		return newEntry(lengthOf(symbol))
	}
	return invalidEntry
}

func distanceMeaning(symbol int) entry {
	if symbol < distanceSymbols {
		return newEntry(distanceOf(symbol))
	}
	return invalidEntry
}

func headerMeaning(symbol int) entry {
	_, extra := runOf(symbol)
	return newEntry(symbol, extra)
}

// build fills the table for a code, and reports whether its lengths are valid:
// the codewords must leave no sequence of bits undefined, unless there is none,
// or, outside the header, just one of one bit.
func (t *table) build(lengths []uint8, root uint, meaning func(symbol int) entry) bool {
	var codewords [fixedLiteralSymbols]uint16
	counts := assignCodewords(codewords[:], lengths)
	space, used := 1, len(lengths)-int(counts[0])
	for _, count := range counts[1:] {
		if space = 2*space - int(count); space < 0 {
			return false
		}
	}
	first := t[:1<<root]
	if space > 0 {
		if used > 0 && (used > 1 || counts[1] != 1 || root == headerRoot) {
			return false
		}
		spread(first, 0, 0, invalidEntry|1)
	}

	// A subtable is as wide as the longest codeword that opens with its prefix.
	var widths [1 << literalRoot]uint8
	for symbol, length := range lengths {
		if codeword := codewords[symbol]; uint(length) > root {
			prefix := codeword & (1<<root - 1)
			widths[prefix], first[prefix] = max(widths[prefix], length-uint8(root)), 0
		}
	}
	free := len(first)
	for symbol, length := range lengths {
		if length == 0 {
			continue
		}
		codeword, e := codewords[symbol], meaning(symbol)|entry(length)
		if uint(length) <= root {
			spread(first, codeword, uint(length), e)
			continue
		}
		prefix := codeword & (1<<root - 1)
		size := 1 << widths[prefix]
		if first[prefix] == 0 {
			first[prefix] = newEntry(free, uint(widths[prefix])) | linkEntry
			free += size
		}
		spread(t[first[prefix].value():][:size], codeword>>root, uint(length)-root, e)
	}
	return true
}

// spread stores e at every index whose low bits are the codeword.
func spread(entries []entry, codeword uint16, length uint, e entry) {
	for i, step := uint(codeword), uint(1)<<length; i < uint(len(entries)); i += step {
		entries[i] = e
	}
}
