package intrinsics

import (
	"crypto/subtle"
	"encoding/binary"
	"math/bits"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

const (
	chaChaWords     = 16
	chaChaBlockSize = 4 * chaChaWords
	chaChaCounter   = 12 // the index of its word
)

func chaChaRows() []vm.Native {
	return []vm.Native{
		row("chaCha20Block([IJ[B)V", vm.Void3(chaChaBlock)), // JDK 17 passes the counter apart from the state
		row("implChaCha20Block([I[B)I", vm.Func2(func(t *vm.Thread, state, result heap.Ref) (int32, error) {
			words, ok := section[int32](t, state, 0, chaChaWords)
			if !ok {
				return 0, vm.ErrDeclined
			}
			return chaChaBlockSize, chaChaBlock(t, state, int64(words[chaChaCounter]), result)
		})),
		row("xor([BI[BI[BII)V", vm.Void7(xorStream)),
	}
}

// chaChaBlock makes a block of the key stream (RFC 8439, §2.3).
func chaChaBlock(t *vm.Thread, state heap.Ref, counter int64, result heap.Ref) error {
	words, ok := section[int32](t, state, 0, chaChaWords)
	out, ok2 := section[byte](t, result, 0, chaChaBlockSize)
	if !ok || !ok2 {
		return vm.ErrDeclined
	}
	var start [chaChaWords]uint32
	copy(start[:], as[uint32](bytesOf(words)))
	start[0], start[1], start[2], start[3], start[chaChaCounter] = 0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, uint32(counter)
	x := start
	for range 10 {
		x[0], x[4], x[8], x[12] = quarterRound(x[0], x[4], x[8], x[12])
		x[1], x[5], x[9], x[13] = quarterRound(x[1], x[5], x[9], x[13])
		x[2], x[6], x[10], x[14] = quarterRound(x[2], x[6], x[10], x[14])
		x[3], x[7], x[11], x[15] = quarterRound(x[3], x[7], x[11], x[15])
		x[0], x[5], x[10], x[15] = quarterRound(x[0], x[5], x[10], x[15])
		x[1], x[6], x[11], x[12] = quarterRound(x[1], x[6], x[11], x[12])
		x[2], x[7], x[8], x[13] = quarterRound(x[2], x[7], x[8], x[13])
		x[3], x[4], x[9], x[14] = quarterRound(x[3], x[4], x[9], x[14])
	}
	for i, word := range x {
		binary.LittleEndian.PutUint32(out[4*i:], word+start[i])
	}
	return nil
}

func quarterRound(a, b, c, d uint32) (uint32, uint32, uint32, uint32) {
	a += b
	d = bits.RotateLeft32(d^a, 16)
	c += d
	b = bits.RotateLeft32(b^c, 12)
	a += b
	d = bits.RotateLeft32(d^a, 8)
	c += d
	return a, bits.RotateLeft32(b^c, 7), c, d
}

func xorStream(t *vm.Thread, src heap.Ref, from int32, stream heap.Ref, offset int32, dst heap.Ref, at, n int32) error {
	in, out, ok := streams(t, src, from, dst, at, n)
	with, ok2 := section[byte](t, stream, offset, n)
	if !ok || !ok2 || stream == dst {
		return vm.ErrDeclined
	}
	copy(out, in)
	subtle.XORBytes(out, out, with)
	return nil
}
