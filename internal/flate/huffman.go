package flate

import "slices"

// A code is a Huffman code for writing.
type code struct {
	lengths   [fixedLiteralSymbols]uint8
	codewords [fixedLiteralSymbols]uint16
	size      int // one more than the last symbol that fit gave a length
}

func (c *code) assign() { assignCodewords(c.codewords[:], c.lengths[:]) }

// write appends a symbol and the n extra bits that follow it.
func (c *code) write(w *bitWriter, symbol, extra int, n uint) {
	length := uint(c.lengths[symbol])
	w.write(int(c.codewords[symbol])|extra<<(length&63), length+n)
}

// cost returns how many bits the codewords take, given how often each is used.
func (c *code) cost(counts []uint16) (bits int) {
	for symbol, count := range counts {
		bits += int(count) * int(c.lengths[symbol])
	}
	return bits
}

// A node is a subtree in the making of a code. A leaf's id is its symbol.
type node struct {
	weight uint32
	height uint8
	id     uint16
}

// before orders nodes by weight, then height. Many codes are equally short, and
// this rule and the heap's way with ties pick the one that zlib does.
func (a node) before(b node) bool {
	return a.weight < b.weight || a.weight == b.weight && a.height <= b.height
}

// A heap keeps the lightest node first.
type heap []node

// sink moves the node at i down to its place.
func (h heap) sink(i int) {
	for child := 2*i + 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1].before(h[child]) {
			child++
		}
		if h[i].before(h[child]) {
			return
		}
		h[i], h[child] = h[child], h[i]
	}
}

// leaves appends the symbols that are used, and others if that gives fewer than
// the two that a complete code needs.
func (c *code) leaves(h heap, counts []uint16) heap {
	for symbol, count := range counts {
		if count > 0 {
			h, c.size = append(h, node{weight: uint32(count), id: uint16(symbol)}), symbol+1
		}
	}
	for len(h) < 2 {
		filler := node{weight: 1}
		if c.size <= 2 {
			filler.id = uint16(c.size)
			c.size++
		}
		h = append(h, filler)
	}
	return h
}

// fit chooses the lengths of a short code for symbols with the given counts.
func (c *code) fit(counts []uint16, limit uint8) {
	const maxNodes = 2 * literalSymbols
	h := c.leaves(make(heap, 0, literalSymbols), counts)
	for i := len(h)/2 - 1; i >= 0; i-- {
		h.sink(i)
	}

	// Join the two lightest subtrees until one is left.
	var parents [maxNodes]uint16
	joined := make([]uint16, 0, maxNodes) // lightest first
	for id := uint16(c.size); len(h) > 1; id++ {
		a := h[0]
		h[0], h = h[len(h)-1], h[:len(h)-1]
		h.sink(0)
		b := h[0]
		h[0] = node{a.weight + b.weight, max(a.height, b.height) + 1, id}
		h.sink(0)
		parents[a.id], parents[b.id], joined = id, id, append(joined, a.id, b.id)
	}

	var depths [maxNodes]uint8
	var perLength lengthCounts
	tooDeep := 0
	for _, id := range slices.Backward(joined) {
		if depths[id] = depths[parents[id]] + 1; depths[id] > limit {
			depths[id] = limit
			tooDeep++
		}
		if int(id) < c.size {
			c.lengths[id] = depths[id]
			perLength[depths[id]]++
		}
	}
	if tooDeep > 0 {
		c.shorten(joined, perLength, tooDeep, limit)
	}
}

// shorten repairs a code whose deepest nodes were cut to the limit. Each step
// moves a leaf one level down, which makes room beside it for one that was cut.
// The lengths are then dealt out again, the longest to the rarest symbols.
func (c *code) shorten(lightestFirst []uint16, perLength lengthCounts, tooDeep int, limit uint8) {
	for ; tooDeep > 0; tooDeep -= 2 {
		length := limit - 1
		for perLength[length] == 0 {
			length--
		}
		perLength[length]--
		perLength[length+1] += 2
		perLength[limit]--
	}
	length := limit
	for _, id := range lightestFirst {
		if int(id) < c.size {
			for perLength[length] == 0 {
				length--
			}
			c.lengths[id] = length
			perLength[length]--
		}
	}
}
