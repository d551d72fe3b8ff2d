package flate

const maxStored = 1<<16 - 1

// store is the encoder of level 0. Its blocks are as large as the caller's buffers
// allow, and short of a flush at least a window long. It keeps the window's text
// current, since the level may change.
func (d *Deflater) store(flush Flush) outcome {
	input := d.src
	last := d.storeDirectly(flush)
	d.remember(input[:len(input)-len(d.src)])
	if last {
		return closed
	}
	if flush != NoFlush && flush != Finish && len(d.src) == 0 && d.position == d.blockStart {
		return flushed
	}

	// The caller's buffers are too small for a block, so gather one in the window.
	if len(d.src) > 2*windowSize-d.position && d.blockStart >= windowSize {
		d.slide()
	}
	d.keep(d.read(d.text[d.position : 2*windowSize]))
	gathered := d.position - d.blockStart
	size := min(gathered, maxStored+1-d.bits.storedHeaderSize())
	complete := flush != NoFlush && len(d.src) == 0 && size == gathered
	last = complete && flush == Finish
	if gathered >= windowSize || complete && gathered > 0 || last {
		d.bits.writeStored(d.text[d.blockStart:][:size], last)
		d.blockStart += size
	}
	if last {
		return closed
	}
	return wantsMore
}

// storeDirectly writes blocks that fit in the caller's buffer straight into it,
// and reports whether it wrote the last one.
func (d *Deflater) storeDirectly(flush Flush) (last bool) {
	for !last {
		gathered := d.text[d.blockStart:d.position]
		all := len(gathered) + len(d.src)
		size := min(all, maxStored, len(d.dst)-d.bits.storedHeaderSize())
		last = size == all && flush == Finish
		if flushing := size == all && size > 0 && flush != NoFlush; size < windowSize && !flushing && !last {
			return false
		}
		d.bits.writeStoredHeader(size, last)
		d.drain()
		n := copy(d.dst[:size], gathered)
		d.blockStart += n
		d.read(d.dst[n:size])
		d.dst = d.dst[size:]
	}
	return true
}

// remember adds text that is already encoded to the window.
func (w *window) remember(text []byte) {
	if len(text) == 0 {
		return
	}
	if len(text) >= windowSize {
		w.forget()
		text = text[len(text)-windowSize:]
	} else if w.position+len(text) >= 2*windowSize {
		w.slide()
	}
	w.keep(copy(w.text[w.position:], text))
	w.blockStart = w.position
}

// keep steps over n bytes without hashing them.
func (c *cursor) keep(n int) { c.position, c.unhashed = c.position+n, min(c.unhashed+n, windowSize) }
