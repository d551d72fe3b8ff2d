package meta

// Packing hands out the offsets of fields, each aligned to its size, with no more padding than the last word has.
// Space comes in words of 8 bytes that are halved as needed, so there is at most one hole of each smaller size.
type Packing struct {
	End   uint32    // the size so far, a multiple of 8
	holes [3]uint32 // by the logarithm of their size; 0 for none
}

// Place returns the offset for a field of 1<<shift bytes.
func (p *Packing) Place(shift uint8) uint32 {
	if int(shift) == len(p.holes) {
		p.End += 1 << shift
		return p.End - 1<<shift
	}
	offset := p.holes[shift]
	if offset != 0 {
		p.holes[shift] = 0
		return offset
	}
	offset = p.Place(shift + 1)
	p.holes[shift] = offset + 1<<shift
	return offset
}

// Pad keeps the fields that follow off the cache lines of those so far. Processors fetch lines in pairs.
func (p *Packing) Pad() {
	const twoCacheLines = 128
	*p = Packing{End: p.End + twoCacheLines}
}
