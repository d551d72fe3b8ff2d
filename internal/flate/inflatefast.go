package flate

import "encoding/binary"

// inflateFast decodes symbols while a word of input and room for any match remain,
// which spares it the checks of the stepwise path. It stops before anything
// unusual (the end of the block, an invalid codeword, a match that reaches into
// the history), for that path to handle.
func (f *Inflater) inflateFast() {
	src, dst, in, out := f.src, f.dst, f.in, f.out
	buffer, count := f.buffer, f.count
	if count >= 8 {
		return // a symbol begun in an earlier call, whose bytes could not be given back
	}
	for in+8 <= len(src) && out+maxMatch <= len(dst) {
		// Top up to 56 bits or more, enough for three literals or one match. The
		// bits above count are the ones that the next load brings again.
		buffer |= binary.LittleEndian.Uint64(src[in:]) << (count & 63)
		in += int(63-count) >> 3
		count |= 56

		e := f.literals.lookup(buffer, literalRoot)
		if e&literalEntry != 0 {
			for left := 3; ; {
				buffer, count = buffer>>e.length(), count-e.length()
				dst[out] = byte(e.value())
				out++
				if left--; left == 0 {
					break
				}
				if e = f.literals[buffer&(1<<literalRoot-1)]; e&literalEntry == 0 {
					break
				}
			}
			continue
		}
		if e&(endEntry|invalidEntry) != 0 {
			break
		}
		buffer >>= e.length()
		length := e.plus(buffer)
		buffer, count = buffer>>e.extra(), count-e.length()-e.extra()

		if e = f.distances.lookup(buffer, distanceRoot); e&invalidEntry != 0 {
			f.step, f.length = atDistance, length
			break
		}
		buffer >>= e.length()
		distance := e.plus(buffer)
		buffer, count = buffer>>e.extra(), count-e.length()-e.extra()
		if distance > out {
			f.step, f.length, f.distance = inMatch, length, distance
			break
		}

		// The last store overlaps the one before, so as not to write past the match.
		to, from := dst[out:out+length], dst[out-distance:out-distance+length]
		switch {
		case length == minMatch:
			to[0] = from[0]
			to[1] = from[1]
			to[2] = from[2]
		case length <= 8 && distance >= 4:
			*(*[4]byte)(to) = [4]byte(from)
			*(*[4]byte)(to[length-4:]) = [4]byte(from[length-4:])
		case distance >= 8:
			for i := 0; i < length-8; i += 8 {
				*(*[8]byte)(to[i:]) = [8]byte(from[i:])
			}
			*(*[8]byte)(to[length-8:]) = [8]byte(from[length-8:])
		default:
			repeat(dst[out-distance:out+length], distance)
		}
		out += length
	}
	// Give back the whole bytes that were read ahead.
	f.in, f.out, f.count = in-int(count>>3), out, count&7
	f.buffer = buffer & (1<<f.count - 1)
}

// repeat fills text with copies of its first period bytes.
func repeat(text []byte, period int) {
	for n := period; n < len(text); {
		n += copy(text[n:], text[:n])
	}
}

// A history is a ring of the last bytes that earlier calls wrote. A stream that
// is expanded in one call, as most class files are, never allocates it.
type history struct {
	ring      []byte
	end, size int
}

func (h *history) reset() { h.end, h.size = 0, 0 }

func (h *history) add(text []byte) {
	if len(text) == 0 {
		return
	}
	if h.ring == nil {
		h.ring = make([]byte, windowSize)
	}
	text = text[max(len(text)-windowSize, 0):]
	n := copy(h.ring[h.end:], text)
	copy(h.ring, text[n:])
	h.end, h.size = (h.end+len(text))%windowSize, min(h.size+len(text), windowSize)
}

// from returns the history from back bytes before its end, as far as that is contiguous.
func (h *history) from(back int) []byte {
	if back > h.end {
		return h.ring[windowSize+h.end-back:]
	}
	return h.ring[h.end-back : h.end]
}
