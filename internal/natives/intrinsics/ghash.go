package intrinsics

import (
	"encoding/binary"
	"math/bits"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

// GHASH (NIST SP 800-38D) multiplies polynomials over GF(2) modulo x¹²⁸ + x⁷ + x² + x + 1. Go's is not exported.

const ghashBlockSize = 16

// element is such a polynomial. The highest bit of its first word is the coefficient of x⁰.
type element = [2]uint64

func ghashBlock(t *vm.Thread, array heap.Ref, from int32, state, key heap.Ref) error {
	return ghashBlocks(t, array, from, 1, state, key)
}

func ghashBlocks(t *vm.Thread, array heap.Ref, from, blocks int32, state, key heap.Ref) error {
	data, ok := section[byte](t, array, from, blocks*ghashBlockSize)
	y, ok2 := section[int64](t, state, 0, 2)
	h, ok3 := section[int64](t, key, 0, 2)
	if !ok || !ok2 || !ok3 || len(data)/ghashBlockSize != int(blocks) || state == key {
		return vm.ErrDeclined
	}
	return t.Process(len(data), func() {
		sum := ghash(element{uint64(y[0]), uint64(y[1])}, element{uint64(h[0]), uint64(h[1])}, data, hasCarrylessMultiply())
		y[0], y[1] = int64(sum[0]), int64(sum[1])
	})
}

// ghash extends y with whole blocks. It takes the same time whatever they and the key hold.
func ghash(y, h element, data []byte, inHardware bool) element {
	for ; len(data) >= ghashBlockSize; data = data[ghashBlockSize:] {
		y0, y1 := y[0]^binary.BigEndian.Uint64(data), y[1]^binary.BigEndian.Uint64(data[8:])
		var p0, p1, p2, p3 uint64
		if inHardware {
			p0, p1, p2, p3 = carrylessProductInHardware(y0, y1, h[0], h[1])
		} else {
			p0, p1, p2, p3 = carrylessProduct(y0, y1, h[0], h[1])
		}
		// With the bits in this order the product lies one place too low, and to multiply by x is to shift right.
		p0, p1, p2, p3 = p0<<1|p1>>63, p1<<1|p2>>63, p2<<1|p3>>63, p3<<1
		p2 ^= p3<<63 ^ p3<<62 ^ p3<<57
		y[1] = p1 ^ p3 ^ p3>>1 ^ p3>>2 ^ p3>>7 ^ p2<<63 ^ p2<<62 ^ p2<<57
		y[0] = p0 ^ p2 ^ p2>>1 ^ p2>>2 ^ p2>>7
	}
	return y
}

// carrylessProduct multiplies two numbers of two words, the high word first, by Karatsuba's method.
func carrylessProduct(a0, a1, b0, b1 uint64) (p0, p1, p2, p3 uint64) {
	p0, p1 = carrylessWords(a0, b0)
	p2, p3 = carrylessWords(a1, b1)
	m0, m1 := carrylessWords(a0^a1, b0^b1)
	return p0, p1 ^ m0 ^ p0 ^ p2, p2 ^ m1 ^ p1 ^ p3, p3
}

// carrylessWords uses ordinary products of every fifth bit, in which a sum of 13 ones cannot carry as far as the next.
func carrylessWords(a, b uint64) (high, low uint64) {
	const fifth = 0x1084210842108421
	masks := [5]uint64{fifth, fifth << 1, fifth << 2, fifth << 3, fifth << 4 & (1<<64 - 1)}
	for k := range masks {
		var h, l uint64
		for i, j := 0, k; i < len(masks); i, j = i+1, j-1 {
			if j < 0 {
				j += len(masks)
			}
			ph, pl := bits.Mul64(a&masks[i], b&masks[j])
			h, l = h^ph, l^pl
		}
		high, low = high|h&masks[(k+1)%len(masks)], low|l&masks[k]
	}
	return high, low
}
