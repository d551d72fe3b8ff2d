package flate

import "encoding/binary"

// A bitWriter packs bits from the low end of each byte, and holds the bytes until
// the caller has room for them.
type bitWriter struct {
	bytes  []byte
	sent   int // how many of them the caller has
	buffer uint64
	count  uint // below 32 between calls
}

// write appends the n bits of value, which are at most 32.
func (w *bitWriter) write(value int, n uint) {
	w.buffer |= uint64(value) << (w.count & 63)
	if w.count += n; w.count >= 32 {
		w.bytes = binary.LittleEndian.AppendUint32(w.bytes, uint32(w.buffer))
		w.buffer, w.count = w.buffer>>32, w.count-32
	}
}

// spill moves the whole bytes out of the buffer.
func (w *bitWriter) spill() {
	for ; w.count >= 8; w.buffer, w.count = w.buffer>>8, w.count-8 {
		w.bytes = append(w.bytes, byte(w.buffer))
	}
}

// align pads to a whole byte, and empties the buffer.
func (w *bitWriter) align() {
	w.write(0, -w.count%8)
	w.spill()
}

func (w *bitWriter) pending() bool { return w.sent < len(w.bytes) }

// drain moves whole bytes into dst, and returns how many.
func (w *bitWriter) drain(dst []byte) int {
	w.spill()
	n := copy(dst, w.bytes[w.sent:])
	if w.sent += n; !w.pending() {
		w.bytes, w.sent = w.bytes[:0], 0
	}
	return n
}

func (w *bitWriter) writeBlockHeader(kind int, last bool) {
	if kind <<= 1; last {
		kind |= 1
	}
	w.write(kind, 3)
}

// storedHeaderSize returns how many bytes writeStoredHeader would complete.
func (w *bitWriter) storedHeaderSize() int { return bytesFor(int(w.count)+3) + 4 }

func (w *bitWriter) writeStoredHeader(size int, last bool) {
	w.writeBlockHeader(storedBlock, last)
	w.align()
	w.write(size, 16)
	w.write(size^0xFFFF, 16)
}

func (w *bitWriter) writeStored(text []byte, last bool) {
	w.writeStoredHeader(len(text), last)
	w.bytes = append(w.bytes, text...)
}

func bytesFor(bits int) int { return (bits + 7) / 8 }
