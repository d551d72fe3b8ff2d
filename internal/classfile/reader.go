package classfile

import "encoding/binary"

// reader reads big-endian items. Past the end it yields zeros and sets short, so that callers
// check once, after a whole structure.
type reader struct {
	data  []byte
	pos   int
	short bool
}

func (r *reader) overrun() { r.pos, r.short = len(r.data), true }

// exhausted reports whether exactly all the data has been read.
func (r *reader) exhausted() bool { return r.pos == len(r.data) && !r.short }

func (r *reader) u1() uint8 {
	if r.pos >= len(r.data) {
		r.overrun()
		return 0
	}
	r.pos++
	return r.data[r.pos-1]
}

func (r *reader) u2() uint16 {
	if r.pos+2 > len(r.data) {
		r.overrun()
		return 0
	}
	r.pos += 2
	return binary.BigEndian.Uint16(r.data[r.pos-2:])
}

func (r *reader) u4() uint32 {
	if r.pos+4 > len(r.data) {
		r.overrun()
		return 0
	}
	r.pos += 4
	return binary.BigEndian.Uint32(r.data[r.pos-4:])
}

func (r *reader) bytes(n int) []byte {
	if n < 0 || n > len(r.data)-r.pos {
		r.overrun()
		return nil
	}
	r.pos += n
	return r.data[r.pos-n : r.pos : r.pos]
}

// count reads the length of a table whose entries take at least size bytes each. It yields 0 if
// they cannot all be there, so the result is safe to allocate for.
func (r *reader) count(size int) int {
	n := int(r.u2())
	if n*size > len(r.data)-r.pos {
		r.overrun()
		return 0
	}
	return n
}

// attributes steps over an attribute table.
func (r *reader) attributes() Attributes {
	n := r.count(6)
	start := r.pos
	for range n {
		r.u2()
		r.bytes(int(r.u4()))
	}
	if r.short {
		return nil
	}
	return r.data[start:r.pos:r.pos]
}
