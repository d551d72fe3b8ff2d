package flate

import (
	"errors"
	"math/bits"
)

// A CorruptError is a fault in a compressed stream, in zlib's words.
type CorruptError string

func (e CorruptError) Error() string { return string(e) }

// ErrDictionary means that a dictionary is not the one that a stream names, or
// comes at the wrong time.
var ErrDictionary = errors.New("unexpected dictionary")

// A step is the part of a stream that an Inflater reads or writes next.
type step uint8

const (
	atZlibHeader step = iota
	atDictionaryID
	atDictionary
	atBlock
	atStoredLength
	inStored
	atCodeCounts
	inHeaderCode
	inCodeLengths
	atSymbol
	atLiteral
	atDistance
	inMatch
	atChecksum
	atEnd
)

// An Inflater expands a stream that is given to it in pieces. It can stop and
// resume at any byte of its input or output.
type Inflater struct {
	progress
	raw     bool
	history history

	literals, distances table
	fixed               bool // the tables hold the fixed codes
	lengths             [fixedLiteralSymbols + fixedDistanceSymbols]uint8
}

// progress is what Reset forgets.
type progress struct {
	step      step
	err       error
	checksum  uint32
	lastBlock bool

	buffer uint64 // unread bits, the next one lowest; those above count are zero
	count  uint

	literal          byte
	length, distance int // of the current match; length also counts down a stored block

	literalCount, distanceCount, headerCount, lengthsRead int

	// The arguments of the call in progress.
	src, dst            []byte
	in, out, checksumTo int
}

// NewInflater returns an Inflater for a zlib stream, or if raw for a bare one.
func NewInflater(raw bool) *Inflater {
	f := &Inflater{raw: raw}
	f.Reset()
	return f
}

// Reset prepares for a new stream.
func (f *Inflater) Reset() {
	f.progress = progress{checksum: 1}
	if f.raw {
		f.progress = progress{step: atBlock}
	}
	f.history.reset()
}

// Finished reports whether the end of the stream has been read.
func (f *Inflater) Finished() bool { return f.step == atEnd }

// NeedsDictionary reports whether the stream waits for SetDictionary.
func (f *Inflater) NeedsDictionary() bool { return f.step == atDictionary }

// Adler returns the checksum of the output so far, or of the dictionary that is
// needed. A bare stream has none.
func (f *Inflater) Adler() uint32 { return f.checksum }

// SetDictionary supplies the text that matches may refer to before the output.
func (f *Inflater) SetDictionary(dictionary []byte) error {
	if !f.raw {
		if f.step != atDictionary || Adler32(1, dictionary) != f.checksum {
			return ErrDictionary
		}
		f.step, f.checksum = atBlock, 1
	}
	f.history.add(dictionary)
	return nil
}

// Inflate expands src into dst until it needs more of either, or a dictionary, or
// the stream ends. It reads no byte before it needs it, and leaves dst[written:]
// untouched. An error is a CorruptError, and is returned again until Reset.
func (f *Inflater) Inflate(dst, src []byte) (written, read int, err error) {
	f.src, f.dst, f.in, f.out, f.checksumTo = src, dst, 0, 0, 0
	for f.err == nil && f.advance() {
	}
	f.updateChecksum()
	if f.step < atChecksum {
		f.history.add(dst[:f.out])
	}
	f.src, f.dst = nil, nil
	return f.out, f.in, f.err
}

func (f *Inflater) updateChecksum() {
	if !f.raw {
		f.checksum, f.checksumTo = Adler32(f.checksum, f.dst[f.checksumTo:f.out]), f.out
	}
}

// need reports whether n bits are buffered, after reading as few bytes as it can.
func (f *Inflater) need(n uint) bool {
	for ; f.count < n; f.count += 8 {
		if f.in == len(f.src) {
			return false
		}
		f.buffer |= uint64(f.src[f.in]) << f.count
		f.in++
	}
	return true
}

// take removes n bits from the buffer.
func (f *Inflater) take(n uint) uint32 {
	value := uint32(f.buffer & (1<<n - 1))
	f.buffer >>= n
	f.count -= n
	return value
}

// decode takes a codeword, if it and its extra bits are there. Those stay buffered.
func (f *Inflater) decode(t *table, root uint) (entry, bool) {
	for {
		e := t.lookup(f.buffer, root)
		if e.length() <= f.count {
			if !f.need(e.length() + e.extra()) {
				return 0, false
			}
			f.take(e.length())
			return e, true
		}
		if !f.need(f.count + 1) {
			return 0, false
		}
	}
}

func (f *Inflater) fail(fault CorruptError) bool {
	f.err = fault
	return false
}

func (f *Inflater) goTo(next step) bool {
	f.step = next
	return true
}

// advance takes one step, and reports whether it could.
func (f *Inflater) advance() bool {
	switch f.step {
	case atZlibHeader:
		return f.need(16) && f.readZlibHeader()
	case atDictionaryID:
		if f.need(32) {
			f.checksum, f.step = bits.ReverseBytes32(f.take(32)), atDictionary
		}
	case atBlock:
		return f.need(3) && f.readBlockHeader()
	case atStoredLength:
		return f.need(32) && f.readStoredLength()
	case inStored:
		n := copy(f.dst[f.out:], f.src[f.in:min(f.in+f.length, len(f.src))])
		f.in, f.out, f.length = f.in+n, f.out+n, f.length-n
		return f.length == 0 && f.endBlock()
	case atCodeCounts:
		return f.need(14) && f.readCodeCounts()
	case inHeaderCode:
		return f.readHeaderCode()
	case inCodeLengths:
		return f.readCodeLengths() && f.buildTables()
	case atSymbol:
		f.inflateFast()
		return f.step != atSymbol || f.readSymbol()
	case atLiteral:
		if f.out < len(f.dst) {
			f.dst[f.out] = f.literal
			f.out++
			return f.goTo(atSymbol)
		}
	case atDistance:
		return f.readDistance()
	case inMatch:
		return f.out < len(f.dst) && f.copyMatch()
	case atChecksum:
		return f.readChecksum()
	}
	return false
}

func (f *Inflater) readZlibHeader() bool {
	switch header := bits.ReverseBytes16(uint16(f.take(16))); {
	case header%zlibCheck != 0:
		return f.fail("incorrect header check")
	case header&zlibMethodMask != zlibMethod:
		return f.fail("unknown compression method")
	case header>>zlibWindowShift > zlibMaxWindow:
		return f.fail("invalid window size")
	case header&zlibDictionaryFlag != 0:
		return f.goTo(atDictionaryID)
	}
	return f.goTo(atBlock)
}

func (f *Inflater) readBlockHeader() bool {
	f.lastBlock = f.take(1) == 1
	switch f.take(2) {
	case storedBlock:
		f.take(f.count % 8)
		return f.goTo(atStoredLength)
	case dynamicBlock:
		return f.goTo(atCodeCounts)
	case fixedBlock:
		if f.fixed {
			return f.goTo(atSymbol)
		}
		f.literalCount, f.distanceCount, f.fixed = fixedLiteralSymbols, fixedDistanceSymbols, true
		fixedLengths(f.lengths[:f.literalCount], f.lengths[f.literalCount:])
		return f.buildTables()
	}
	return f.fail("invalid block type")
}

func (f *Inflater) endBlock() bool {
	if !f.lastBlock {
		return f.goTo(atBlock)
	}
	f.take(f.count % 8)
	return f.goTo(atChecksum)
}

func (f *Inflater) readStoredLength() bool {
	length, complement := f.take(16), f.take(16)
	if length != complement^0xFFFF {
		return f.fail("invalid stored block lengths")
	}
	f.length = int(length)
	return f.goTo(inStored)
}

func (f *Inflater) readCodeCounts() bool {
	f.literalCount, f.distanceCount, f.headerCount = firstLength+int(f.take(5)), 1+int(f.take(5)), 4+int(f.take(4))
	if f.literalCount > literalSymbols || f.distanceCount > distanceSymbols {
		return f.fail("too many length or distance symbols")
	}
	clear(f.lengths[:headerSymbols])
	f.lengthsRead, f.fixed = 0, false
	return f.goTo(inHeaderCode)
}

// readHeaderCode builds its table in f.distances, which is free until the header ends.
func (f *Inflater) readHeaderCode() bool {
	for ; f.lengthsRead < f.headerCount; f.lengthsRead++ {
		if !f.need(3) {
			return false
		}
		f.lengths[headerOrder[f.lengthsRead]] = uint8(f.take(3))
	}
	if !f.distances.build(f.lengths[:headerSymbols], headerRoot, headerMeaning) {
		return f.fail("invalid code lengths set")
	}
	f.lengthsRead = 0
	return f.goTo(inCodeLengths)
}

func (f *Inflater) readCodeLengths() bool {
	for total := f.literalCount + f.distanceCount; f.lengthsRead < total; {
		e, ok := f.decode(&f.distances, headerRoot)
		if !ok {
			return false
		}
		symbol, length := e.value(), uint8(0)
		run, _ := runOf(symbol)
		run += int(f.take(e.extra()))
		switch {
		case f.lengthsRead+run > total, symbol == repeatPrevious && f.lengthsRead == 0:
			return f.fail("invalid bit length repeat")
		case symbol == repeatPrevious:
			length = f.lengths[f.lengthsRead-1]
		case symbol < repeatPrevious:
			length = uint8(symbol)
		}
		for range run {
			f.lengths[f.lengthsRead] = length
			f.lengthsRead++
		}
	}
	return true
}

func (f *Inflater) buildTables() bool {
	switch {
	case f.lengths[endOfBlock] == 0:
		return f.fail("invalid code -- missing end-of-block")
	case !f.literals.build(f.lengths[:f.literalCount], literalRoot, literalMeaning):
		return f.fail("invalid literal/lengths set")
	case !f.distances.build(f.lengths[f.literalCount:][:f.distanceCount], distanceRoot, distanceMeaning):
		return f.fail("invalid distances set")
	}
	return f.goTo(atSymbol)
}

func (f *Inflater) readSymbol() bool {
	e, ok := f.decode(&f.literals, literalRoot)
	switch {
	case !ok:
		return false
	case e&literalEntry != 0:
		f.literal = byte(e.value())
		return f.goTo(atLiteral)
	case e&endEntry != 0:
		return f.endBlock()
	case e&invalidEntry != 0:
		return f.fail("invalid literal/length code")
	}
	f.length = e.value() + int(f.take(e.extra()))
	return f.goTo(atDistance)
}

func (f *Inflater) readDistance() bool {
	e, ok := f.decode(&f.distances, distanceRoot)
	if !ok {
		return false
	}
	if e&invalidEntry != 0 {
		return f.fail("invalid distance code")
	}
	f.distance = e.value() + int(f.take(e.extra()))
	return f.goTo(inMatch)
}

// copyMatch copies the next part of a match, from the history or from this call's output.
func (f *Inflater) copyMatch() bool {
	room := f.dst[f.out:min(f.out+f.length, len(f.dst))]
	n := len(room)
	if back := f.distance - f.out; back > f.history.size {
		return f.fail("invalid distance too far back")
	} else if back > 0 {
		n = copy(room, f.history.from(back))
	} else {
		repeat(f.dst[f.out-f.distance:f.out+n], f.distance)
	}
	if f.out, f.length = f.out+n, f.length-n; f.length == 0 {
		f.step = atSymbol
	}
	return true
}

func (f *Inflater) readChecksum() bool {
	if !f.raw {
		if f.updateChecksum(); !f.need(32) {
			return false
		}
		if bits.ReverseBytes32(f.take(32)) != f.checksum {
			return f.fail("incorrect data check")
		}
	}
	return f.goTo(atEnd)
}
