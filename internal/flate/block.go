package flate

// blockTokens is how many literals and matches end a block.
const blockTokens = 1<<14 - 1

const maxHeaderCodeBits = 7

// A token is a match, or if its distance is zero a literal.
type token struct{ value, distance uint16 }

// A block gathers tokens, to encode them with the codes that suit them best.
type block struct {
	tokens         [blockTokens]token
	size           int
	literalCounts  [literalSymbols]uint16
	distanceCounts [distanceSymbols]uint16
}

func (b *block) reset() {
	b.size, b.literalCounts, b.distanceCounts = 0, [literalSymbols]uint16{endOfBlock: 1}, [distanceSymbols]uint16{}
}

func (b *block) full() bool { return b.size == blockTokens }

func (b *block) addLiteral(literal byte) {
	b.tokens[b.size] = token{value: uint16(literal)}
	b.size++
	b.literalCounts[literal]++
}

func (b *block) addMatch(length, distance int) {
	b.tokens[b.size] = token{uint16(length), uint16(distance)}
	b.size++
	b.literalCounts[lengthSymbol(length)]++
	b.distanceCounts[distanceSymbol(distance)]++
}

// write encodes the block in the shortest of the three forms, and empties it. The
// stored form needs the block's text, which is nil if the window no longer has it.
func (b *block) write(w *bitWriter, text []byte, last bool) {
	var literals, distances, fixedLiterals, fixedDistances code
	literals.fit(b.literalCounts[:], maxCodeBits)
	distances.fit(b.distanceCounts[:], maxCodeBits)
	fixedLengths(fixedLiterals.lengths[:], fixedDistances.lengths[:fixedDistanceSymbols])
	var header dynamicHeader
	header.describe(&literals, &distances)

	extra := 3 + b.extraBits()
	dynamicSize := bytesFor(extra + header.cost + literals.cost(b.literalCounts[:]) + distances.cost(b.distanceCounts[:]))
	fixedSize := bytesFor(extra + fixedLiterals.cost(b.literalCounts[:]) + fixedDistances.cost(b.distanceCounts[:]))
	switch {
	case text != nil && len(text)+4 <= min(dynamicSize, fixedSize):
		w.writeStored(text, last)
	case fixedSize <= dynamicSize:
		w.writeBlockHeader(fixedBlock, last)
		b.writeTokens(w, &fixedLiterals, &fixedDistances)
	default:
		w.writeBlockHeader(dynamicBlock, last)
		header.write(w)
		b.writeTokens(w, &literals, &distances)
	}
	if b.reset(); last {
		w.align()
	}
}

// extraBits counts the bits that follow the codewords of lengths and distances.
func (b *block) extraBits() (total int) {
	for i, count := range b.literalCounts[firstLength:] {
		_, extra := lengthOf(firstLength + i)
		total += int(count) * int(extra)
	}
	for symbol, count := range b.distanceCounts {
		_, extra := distanceOf(symbol)
		total += int(count) * int(extra)
	}
	return total
}

func (b *block) writeTokens(w *bitWriter, literals, distances *code) {
	literals.assign()
	distances.assign()
	for _, t := range b.tokens[:b.size] {
		length, distance := int(t.value), int(t.distance)
		if distance == 0 {
			literals.write(w, length, 0, 0)
			continue
		}
		symbol := lengthSymbol(length)
		base, extra := lengthOf(symbol)
		literals.write(w, symbol, length-base, extra)
		symbol = distanceSymbol(distance)
		base, extra = distanceOf(symbol)
		distances.write(w, symbol, distance-base, extra)
	}
	literals.write(w, endOfBlock, 0, 0)
}

// A dynamicHeader describes a block's two codes by their lengths, in runs that a
// third code encodes (RFC 1951 §3.2.7).
type dynamicHeader struct {
	literalCount, distanceCount, headerCount int

	runs   [literalSymbols + distanceSymbols]struct{ symbol, length uint8 }
	size   int
	counts [headerSymbols]uint16
	code   code
	cost   int // in bits
}

func (h *dynamicHeader) describe(literals, distances *code) {
	h.literalCount, h.distanceCount = literals.size, distances.size
	h.addLengths(literals.lengths[:literals.size])
	h.addLengths(distances.lengths[:distances.size])
	h.code.fit(h.counts[:], maxHeaderCodeBits)
	for h.headerCount = headerSymbols; h.code.lengths[headerOrder[h.headerCount-1]] == 0; {
		h.headerCount--
	}
	h.cost += 5 + 5 + 4 + 3*h.headerCount + h.code.cost(h.counts[:])
}

func (h *dynamicHeader) addLengths(lengths []uint8) {
	for len(lengths) > 0 {
		length, n := int(lengths[0]), 1
		for n < len(lengths) && lengths[n] == lengths[0] {
			n++
		}
		lengths = lengths[n:]
		if length != 0 {
			n -= h.add(length, 1)
		}
		for n > 0 {
			switch {
			case n < 3:
				n -= h.add(length, n)
			case length != 0:
				n -= h.add(repeatPrevious, n)
			case n < 11:
				n -= h.add(repeatFewZeros, n)
			default:
				n -= h.add(repeatManyZeros, n)
			}
		}
	}
}

// add appends a symbol for as much of a run as it can stand for, and returns how much that is.
func (h *dynamicHeader) add(symbol, run int) int {
	base, extra := runOf(symbol)
	run = min(run, base+1<<extra-1)
	h.runs[h.size].symbol, h.runs[h.size].length = uint8(symbol), uint8(run)
	h.size++
	h.counts[symbol]++
	h.cost += int(extra)
	return run
}

func (h *dynamicHeader) write(w *bitWriter) {
	w.write(h.literalCount-firstLength, 5)
	w.write(h.distanceCount-1, 5)
	w.write(h.headerCount-4, 4)
	for _, symbol := range headerOrder[:h.headerCount] {
		w.write(int(h.code.lengths[symbol]), 3)
	}
	h.code.assign()
	for _, run := range h.runs[:h.size] {
		base, extra := runOf(int(run.symbol))
		h.code.write(w, int(run.symbol), int(run.length)-base, extra)
	}
}
