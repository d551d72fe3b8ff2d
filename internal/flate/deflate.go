package flate

import (
	"encoding/binary"
	"errors"
)

// A Flush says how much of the input so far a call of Deflate must encode. The
// values are those of zlib and of java.util.zip.Deflater.
type Flush int

// The kinds of flush.
const (
	NoFlush   Flush = 0 // as much as suits compression
	SyncFlush Flush = 2 // all of it, up to a byte boundary
	FullFlush Flush = 3 // the same, and nothing later refers to it
	Finish    Flush = 4 // all of it, and end the stream

	blockFlush  Flush = 1  // end the block, at any bit
	interrupted Flush = -1 // the last call ran out of room, so any flush may follow it
	neverCalled Flush = -2
)

// A Strategy adapts compression to a kind of data.
type Strategy int

// The strategies, numbered as in zlib.
const (
	DefaultStrategy Strategy = iota
	Filtered                 // pass over short matches
	HuffmanOnly              // look for no matches
)

// DefaultLevel asks for level 6.
const DefaultLevel = -1

// The errors of a Deflater.
var (
	ErrParameters = errors.New("invalid compression level or strategy")
	ErrFinished   = errors.New("the stream is already finished")
)

// An outcome is where an encoder stopped.
type outcome uint8

const (
	wantsMore outcome = iota // input or room
	flushed                  // all input is in complete blocks
	closed                   // the last block is written
)

// A phase is how much of a stream is written.
type phase uint8

const (
	beforeHeader phase = iota
	inBody
	beforeTrailer
	afterTrailer
	finished // and handed out
)

// A Deflater compresses a stream that is given to it in pieces.
type Deflater struct {
	raw      bool
	level    int
	strategy Strategy

	phase     phase
	lastFlush Flush
	checksum  uint32

	window
	block block
	bits  bitWriter

	src, dst []byte // what remains of the arguments of the call in progress
}

// NewDeflater returns a Deflater for a zlib stream, or if raw for a bare one. The
// level is DefaultLevel, or from 0 (store) to 9 (smallest).
func NewDeflater(level int, strategy Strategy, raw bool) (*Deflater, error) {
	level, err := checkParameters(level, strategy)
	if err != nil {
		return nil, err
	}
	d := &Deflater{raw: raw, level: level, strategy: strategy}
	d.Reset()
	return d, nil
}

func checkParameters(level int, strategy Strategy) (int, error) {
	if level == DefaultLevel {
		level = 6
	}
	if level < 0 || level >= len(efforts) || strategy < DefaultStrategy || strategy > HuffmanOnly {
		return 0, ErrParameters
	}
	return level, nil
}

// Reset prepares for a new stream with the same parameters.
func (d *Deflater) Reset() {
	d.phase, d.lastFlush, d.checksum = beforeHeader, neverCalled, 1
	d.forget()
	d.cursor = cursor{matchLength: minMatch - 1, previousLength: minMatch - 1}
	d.block.reset()
	d.bits = bitWriter{bytes: d.bits.bytes[:0]}
}

// Finished reports whether the whole stream has been handed out.
func (d *Deflater) Finished() bool { return d.phase == finished }

// Adler returns the checksum of the input so far, or 1 for a bare stream.
func (d *Deflater) Adler() uint32 { return d.checksum }

// SetDictionary supplies text that matches may refer to. For a zlib stream it must
// come first; for a bare one, it may also follow a flush.
func (d *Deflater) SetDictionary(dictionary []byte) error {
	if d.lookahead > 0 || !d.raw && d.phase != beforeHeader {
		return ErrDictionary
	}
	checksum := d.checksum
	if !d.raw {
		checksum = Adler32(checksum, dictionary)
	}
	if len(dictionary) >= windowSize {
		dictionary = dictionary[len(dictionary)-windowSize:]
		if d.raw {
			d.forget()
		}
	}
	d.src = dictionary
	for d.fill(); d.lookahead >= minMatch; d.fill() {
		for ; d.lookahead >= minMatch; d.skip(1) {
			d.insert(d.position)
		}
	}
	d.position += d.lookahead
	d.cursor = cursor{
		position: d.position, blockStart: d.position, unhashed: d.lookahead,
		matchLength: minMatch - 1, previousLength: minMatch - 1,
	}
	d.src, d.checksum = nil, checksum
	return nil
}

// SetParameters changes the level and the strategy. If that changes the encoder,
// the old one must first encode all of src and end its block; done is false if
// dst was too small for that, and the call must be repeated.
func (d *Deflater) SetParameters(dst, src []byte, level int, strategy Strategy) (written, read int, done bool, err error) {
	if level, err = checkParameters(level, strategy); err != nil {
		return 0, 0, false, err
	}
	if d.lastFlush != neverCalled && (strategy != d.strategy || efforts[level].parser != efforts[d.level].parser) {
		written, read, err = d.Deflate(dst, src, blockFlush)
		if err != nil || read < len(src) || d.position+d.lookahead != d.blockStart {
			return written, read, false, err
		}
	}
	d.level, d.strategy = level, strategy
	return written, read, true, nil
}

// Deflate compresses src into dst until it needs more of either. A flush is
// complete once a call leaves room in dst.
func (d *Deflater) Deflate(dst, src []byte, flush Flush) (written, read int, err error) {
	if d.phase >= beforeTrailer && flush != Finish {
		return 0, 0, ErrFinished
	}
	if len(dst) == 0 {
		return 0, 0, nil
	}
	d.src, d.dst = src, dst
	if d.run(flush); len(d.dst) == 0 {
		d.lastFlush = interrupted
	}
	written, read = len(dst)-len(d.dst), len(src)-len(d.src)
	d.src, d.dst = nil, nil
	return written, read, nil
}

func (d *Deflater) run(flush Flush) {
	repeated := len(d.src) == 0 && flush <= d.lastFlush && flush != Finish && !d.bits.pending()
	if d.lastFlush = flush; repeated || d.bits.pending() && !d.drain() {
		return
	}
	if d.phase == beforeHeader {
		d.writeHeader()
		if d.drain(); d.bits.pending() {
			return
		}
	}
	if d.phase == inBody && (len(d.src) > 0 || d.lookahead > 0 || flush != NoFlush) {
		switch d.encode(flush) {
		case flushed:
			d.markFlush(flush)
		case closed:
			d.phase = beforeTrailer
		}
		if !d.drain() {
			return
		}
	}
	if d.phase == beforeTrailer && len(d.src) == 0 {
		if d.phase = afterTrailer; !d.raw {
			d.bits.bytes = binary.BigEndian.AppendUint32(d.bits.bytes, d.checksum)
			d.drain()
		}
	}
	if d.phase == afterTrailer && !d.bits.pending() {
		d.phase = finished
	}
}

func (d *Deflater) writeHeader() {
	if d.phase = inBody; d.raw {
		return
	}
	header := uint16(zlibMaxWindow<<zlibWindowShift | zlibMethod)
	if d.strategy != HuffmanOnly {
		header |= efforts[d.level].advertised << zlibLevelShift
	}
	hasDictionary := d.position > 0
	if hasDictionary {
		header |= zlibDictionaryFlag
	}
	d.bits.bytes = binary.BigEndian.AppendUint16(d.bits.bytes, header+zlibCheck-header%zlibCheck)
	if hasDictionary {
		d.bits.bytes = binary.BigEndian.AppendUint32(d.bits.bytes, d.checksum)
	}
	d.checksum = 1
}

func (d *Deflater) encode(flush Flush) outcome {
	switch parser := efforts[d.level].parser; {
	case parser == storing:
		return d.store(flush)
	case d.strategy == HuffmanOnly:
		return d.parseLiterals(flush)
	case parser == greedy:
		return d.parseGreedily(flush)
	}
	return d.parseLazily(flush)
}

// markFlush reaches a byte boundary by way of an empty stored block.
func (d *Deflater) markFlush(flush Flush) {
	if flush != blockFlush {
		d.bits.writeStored(nil, false)
	}
	if flush == FullFlush {
		d.forget()
	}
}

// read moves input into p, and returns how much.
func (d *Deflater) read(p []byte) int {
	n := copy(p, d.src)
	if d.src = d.src[n:]; !d.raw {
		d.checksum = Adler32(d.checksum, p[:n])
	}
	return n
}

// drain hands out the whole bytes that are ready, and reports whether room remains.
func (d *Deflater) drain() bool {
	d.dst = d.dst[d.bits.drain(d.dst):]
	return len(d.dst) > 0
}

// endBlock encodes the symbols gathered so far, and reports whether room remains.
func (d *Deflater) endBlock(last bool) bool {
	var text []byte
	if d.blockStart >= 0 {
		text = d.text[d.blockStart:d.position]
	}
	d.block.write(&d.bits, text, last)
	d.blockStart = d.position
	return d.drain()
}

// endInput ends the block after a parser has used all the input of a flush.
func (d *Deflater) endInput(flush Flush) outcome {
	if flush == Finish {
		d.endBlock(true)
		return closed
	}
	if d.block.size > 0 && !d.endBlock(false) {
		return wantsMore
	}
	return flushed
}
