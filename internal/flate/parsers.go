package flate

// A parser is a way to split the input into literals and matches.
type parser uint8

const (
	storing parser = iota
	greedy
	lazy
)

// An effort is how hard a level tries.
type effort struct {
	parser parser
	good   int // after a match this long, search a quarter of the chain
	long   int // lazy: take a match this long at once; greedy: do not hash inside a longer one
	nice   int // stop searching at a match this long
	chain  int // how many places to try

	advertised uint16 // the level as the zlib header gives it
}

// efforts holds zlib's figures for each level.
var efforts = [...]effort{
	0: {storing, 0, 0, 0, 0, 0},
	1: {greedy, 4, 4, 8, 4, 0},
	2: {greedy, 4, 5, 16, 8, 1},
	3: {greedy, 4, 6, 32, 32, 1},
	4: {lazy, 4, 4, 16, 16, 1},
	5: {lazy, 8, 16, 32, 32, 1},
	6: {lazy, 8, 16, 128, 128, 2},
	7: {lazy, 8, 32, 128, 256, 3},
	8: {lazy, 32, 128, 258, 1024, 3},
	9: {lazy, 32, 258, 258, 4096, 3},
}

const (
	tooFar        = 4096 // beyond this, the shortest match costs more than its literals
	filteredMatch = 6    // the shortest match that the Filtered strategy takes
)

// ready reports whether there is input to parse now: the wanted lookahead, or in a flush any.
func (d *Deflater) ready(wanted int, flush Flush) bool {
	d.fill()
	return d.lookahead >= wanted || d.lookahead > 0 && flush != NoFlush
}

// parseLiterals encodes every byte as itself.
func (d *Deflater) parseLiterals(flush Flush) outcome {
	for d.lookahead > 0 || d.ready(1, flush) {
		d.matchLength = 0
		d.block.addLiteral(d.text[d.position])
		if d.skip(1); d.block.full() && !d.endBlock(false) {
			return wantsMore
		}
	}
	if flush == NoFlush {
		return wantsMore
	}
	d.unhashed = 0
	return d.endInput(flush)
}

// parseGreedily takes each match as it finds it.
func (d *Deflater) parseGreedily(flush Flush) outcome {
	e := &efforts[d.level]
	for d.lookahead >= fullLookahead || d.ready(fullLookahead, flush) {
		if place := d.candidate(); place != 0 {
			d.matchLength = d.search(place, e)
		}
		if length := d.matchLength; length >= minMatch {
			d.block.addMatch(length, d.position-d.matchStart)
			if length <= e.long && d.lookahead-length >= minMatch {
				for i := 1; i < length; i++ {
					d.insert(d.position + i)
				}
			}
			d.skip(length)
			d.matchLength = 0
		} else {
			d.block.addLiteral(d.text[d.position])
			d.skip(1)
		}
		if d.block.full() && !d.endBlock(false) {
			return wantsMore
		}
	}
	return d.endMatching(flush)
}

// parseLazily takes a match only if none that is longer starts at the next byte.
func (d *Deflater) parseLazily(flush Flush) outcome {
	e := &efforts[d.level]
	for d.lookahead >= fullLookahead || d.ready(fullLookahead, flush) {
		previousStart := d.matchStart
		d.previousLength, d.matchLength = d.matchLength, minMatch-1
		if place := d.candidate(); place != 0 && d.previousLength < e.long {
			if d.matchLength = d.search(place, e); d.notWorthwhile() {
				d.matchLength = minMatch - 1
			}
		}
		room := true
		if length := d.previousLength; length >= minMatch && length >= d.matchLength {
			d.block.addMatch(length, d.position-1-previousStart)
			for i := 1; i < min(length-1, d.lookahead-minMatch+1); i++ {
				d.insert(d.position + i)
			}
			d.skip(length - 1)
			d.previousLength, d.matchLength, d.deferred = 0, minMatch-1, false
			room = !d.block.full() || d.endBlock(false)
		} else {
			if d.deferred {
				d.block.addLiteral(d.text[d.position-1])
				room = !d.block.full() || d.endBlock(false)
			}
			d.deferred = true
			d.skip(1)
		}
		if !room {
			return wantsMore
		}
	}
	if d.deferred && flush != NoFlush {
		d.block.addLiteral(d.text[d.position-1])
		d.deferred = false
	}
	return d.endMatching(flush)
}

func (d *Deflater) notWorthwhile() bool {
	return d.strategy == Filtered && d.matchLength < filteredMatch ||
		d.matchLength == minMatch && d.position-d.matchStart > tooFar
}

func (d *Deflater) endMatching(flush Flush) outcome {
	if flush == NoFlush {
		return wantsMore
	}
	d.unhashed = min(d.position, minMatch-1) // their hashes need bytes that are yet to come
	return d.endInput(flush)
}
