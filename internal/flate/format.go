// Package flate compresses and expands DEFLATE streams (RFC 1951), bare or in the
// zlib wrapper (RFC 1950), the way java.util.zip needs. It imports no other
// package of the VM.
//
// The standard library's compress/flate cannot serve. Java pushes input and
// expects all the output that it determines, and an exact count of the bytes
// used; and programs print the sizes and checksums of what they compress, so the
// Deflater here makes the same choices as zlib, and gives the same bytes.
package flate

import "math/bits"

const (
	windowSize = 1 << 15 // the farthest that a match can reach back
	minMatch   = 3
	maxMatch   = 258

	maxCodeBits = 15
	endOfBlock  = 256
	firstLength = 257 // the first symbol for the length of a match

	literalSymbols  = 286 // literals, the end of a block, and lengths
	distanceSymbols = 30
	headerSymbols   = 19 // of the code in which a dynamic block describes the other two

	// The fixed codes give codewords to two symbols more, which are invalid.
	fixedLiteralSymbols  = 288
	fixedDistanceSymbols = 32
	fixedDistanceBits    = 5
)

// The types of block.
const (
	storedBlock = iota
	fixedBlock
	dynamicBlock
)

// The zlib header is a big-endian multiple of 31 with these fields.
const (
	zlibMethod         = 8 << 8
	zlibMethodMask     = 15 << 8
	zlibWindowShift    = 12
	zlibMaxWindow      = 7
	zlibLevelShift     = 6
	zlibDictionaryFlag = 1 << 5
	zlibCheck          = 31
)

// The header symbols above 15 stand for runs of code lengths.
const (
	repeatPrevious = 16 + iota
	repeatFewZeros
	repeatManyZeros
)

// runOf returns the shortest run that a header symbol stands for, and how many bits add to it.
func runOf(symbol int) (base int, extra uint) {
	switch symbol {
	case repeatPrevious:
		return 3, 2
	case repeatFewZeros:
		return 3, 3
	case repeatManyZeros:
		return 11, 7
	}
	return 1, 0
}

// headerOrder is the order in which a dynamic block lists the lengths of its header code.
var headerOrder = [headerSymbols]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

// Lengths and distances are coded like floating-point numbers: the symbol holds
// the exponent and the first bits of the mantissa, and extra bits hold the rest.

// lengthOf returns the shortest length that a symbol stands for, and how many bits add to it.
func lengthOf(symbol int) (base int, extra uint) {
	switch n := symbol - firstLength; {
	case n < 8:
		return minMatch + n, 0
	case symbol == literalSymbols-1:
		return maxMatch, 0
	default:
		extra = uint(n/4 - 1)
		return minMatch + (4+n%4)<<extra, extra
	}
}

func lengthSymbol(length int) int {
	if length == maxMatch {
		return literalSymbols - 1
	}
	n := length - minMatch
	extra := max(bits.Len(uint(n))-3, 0)
	return firstLength + 4*extra + n>>extra
}

// distanceOf returns the shortest distance that a symbol stands for, and how many bits add to it.
func distanceOf(symbol int) (base int, extra uint) {
	if symbol < 4 {
		return 1 + symbol, 0
	}
	extra = uint(symbol/2 - 1)
	return 1 + (2+symbol%2)<<extra, extra
}

func distanceSymbol(distance int) int {
	n := distance - 1
	extra := max(bits.Len(uint(n))-2, 0)
	return 2*extra + n>>extra
}

// fixedLengths fills in the lengths of the two fixed codes (RFC 1951 §3.2.6).
func fixedLengths(literals, distances []uint8) {
	for symbol := range literals {
		switch {
		case symbol < 144 || symbol >= 280:
			literals[symbol] = 8
		case symbol < endOfBlock:
			literals[symbol] = 9
		default:
			literals[symbol] = 7
		}
	}
	for symbol := range distances {
		distances[symbol] = fixedDistanceBits
	}
}

// A lengthCounts holds how many codewords a code has of each length.
type lengthCounts [maxCodeBits + 1]uint16

// assignCodewords gives each symbol with a length its canonical codeword (RFC 1951
// §3.2.2), reversed, since streams are packed from the low bit.
func assignCodewords(codewords []uint16, lengths []uint8) (counts lengthCounts) {
	for _, length := range lengths {
		counts[length&maxCodeBits]++
	}
	var next lengthCounts
	for length := 2; length <= maxCodeBits; length++ {
		next[length] = (next[length-1] + counts[length-1]) << 1
	}
	for symbol, length := range lengths {
		if length &= maxCodeBits; length != 0 {
			codewords[symbol] = bits.Reverse16(next[length]) >> (16 - length)
			next[length]++
		}
	}
	return counts
}

// Adler32 extends an Adler-32 checksum, which starts at 1, with data. Package
// hash/adler32 cannot resume from a value.
func Adler32(sum uint32, data []byte) uint32 {
	const modulus, stretch = 65521, 1 << 20 // a stretch cannot overflow 64 bits
	low, high := uint64(sum&0xFFFF), uint64(sum>>16)
	for len(data) > 0 {
		part := data[:min(len(data), stretch)]
		data = data[len(part):]
		for ; len(part) >= 4; part = part[4:] {
			a := uint64(part[0])
			b := a + uint64(part[1])
			c := b + uint64(part[2])
			d := c + uint64(part[3])
			high += 4*low + a + b + c + d
			low += d
		}
		for _, b := range part {
			low += uint64(b)
			high += low
		}
		low, high = low%modulus, high%modulus
	}
	return uint32(high<<16 | low)
}
