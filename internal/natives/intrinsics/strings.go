package intrinsics

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

// A String holds a byte[], with one byte or two for each char. The chars that can take one lie below latin1Limit.
const (
	asciiLimit  = 0x80
	latin1Limit = 0x100
)

func latin1Rows() []vm.Native {
	return []vm.Native{
		row("equals([B[B)Z", vm.Func2(equalStrings)),
		brief("compareTo([B[B)I", vm.Func2(compareStrings[byte])),
		brief("hashCode([B)I", vm.Func1(hashString[byte])),
		row("indexOfChar([BIII)I", vm.Func4(indexOfByte)),
		brief("lastIndexOf([BII)I", vm.Func3(lastIndexOfByte)),
		row("indexOf([BI[BII)I", vm.Func5(indexOfString)),
		row("inflate([BI[CII)V", vm.Void5(inflater(section[uint16]))),
	}
}

func utf16Rows() []vm.Native {
	return []vm.Native{
		brief("compareTo([B[B)I", vm.Func2(compareStrings[uint16])),
		brief("hashCode([B)I", vm.Func1(hashString[uint16])),
		brief("indexOfChar([BIII)I", vm.Func4(indexOfChar)),
		row("inflate([BI[BII)V", vm.Void5(inflater(packed))),
		row("compress([CI[BII)I", vm.Func5(compressor(section[uint16]))),
		row("compress([BI[BII)I", vm.Func5(compressor(packed))),
		row("getChars([BII[CI)V", vm.Void5(getChars)),
	}
}

func codingRows() []vm.Native {
	return []vm.Native{
		row("countPositives([BII)I", vm.Func3(countPositives)),
		row("hasNegatives([BII)Z", vm.Func3(hasNegatives)),
		row("implEncodeISOArray([BI[BII)I", vm.Func5(encoder(packed, latin1Limit))),
		row("implEncodeAsciiArray([CI[BII)I", vm.Func5(encodeChars(asciiLimit))),
	}
}

// chars finds n chars in an array, from an index on. It is section for a char[], and packed for a byte[].
type chars func(t *vm.Thread, array heap.Ref, from, n int32) ([]uint16, bool)

func packed(t *vm.Thread, array heap.Ref, from, n int32) ([]uint16, bool) {
	all, ok := whole[byte](t, array)
	found, inRange := part(as[uint16](all), from, n)
	return found, ok && inRange
}

func equalStrings(t *vm.Thread, a, b heap.Ref) (bool, error) {
	if a == heap.Null || b == heap.Null {
		return false, vm.ErrDeclined
	}
	return bytes.Equal(t.Bytes(a), t.Bytes(b)), nil
}

func compareStrings[C byte | uint16](t *vm.Thread, a, b heap.Ref) (int32, error) {
	if a == heap.Null || b == heap.Null {
		return 0, vm.ErrDeclined
	}
	x, y := as[C](t.Bytes(a)), as[C](t.Bytes(b))
	n := min(len(x), len(y))
	if i := mismatch(x[:n], y[:n]); i < n {
		return int32(x[i]) - int32(y[i]), nil
	}
	return int32(len(x) - len(y)), nil
}

func hashString[C byte | uint16](t *vm.Thread, value heap.Ref) (int32, error) {
	if value == heap.Null {
		return 0, vm.ErrDeclined
	}
	return hash(0, as[C](t.Bytes(value))), nil
}

// found turns an index in a section that starts at from into one in the array.
func found(from int32, i int) int32 {
	if i < 0 {
		return -1
	}
	return from + int32(i)
}

func indexOfByte(t *vm.Thread, value heap.Ref, c, from, to int32) (int32, error) {
	text, ok := between[byte](t, value, from, to)
	if !ok {
		return 0, vm.ErrDeclined
	}
	return found(from, bytes.IndexByte(text, byte(c))), nil
}

func indexOfChar(t *vm.Thread, value heap.Ref, c, from, to int32) (int32, error) {
	text, ok := packed(t, value, from, to-from)
	if !ok || to < from || c != int32(uint16(c)) {
		return 0, vm.ErrDeclined
	}
	return found(from, slices.Index(text, uint16(c))), nil
}

func lastIndexOfByte(t *vm.Thread, value heap.Ref, c, from int32) (int32, error) {
	text, ok := whole[byte](t, value)
	if !ok || from < 0 || uint32(c) >= latin1Limit {
		return 0, vm.ErrDeclined
	}
	return int32(bytes.LastIndexByte(text[:min(int(from)+1, len(text))], byte(c))), nil
}

func indexOfString(t *vm.Thread, value heap.Ref, valueCount int32, str heap.Ref, strCount, from int32) (int32, error) {
	text, ok := between[byte](t, value, from, valueCount)
	sought, ok2 := section[byte](t, str, 0, strCount)
	if !ok || !ok2 || len(sought) == 0 {
		return 0, vm.ErrDeclined
	}
	return found(from, bytes.Index(text, sought)), nil
}

func getChars(t *vm.Thread, value heap.Ref, from, to int32, dst heap.Ref, at int32) error {
	source, ok := packed(t, value, from, to-from)
	target, ok2 := section[uint16](t, dst, at, to-from)
	if !ok || !ok2 || to < from {
		return vm.ErrDeclined
	}
	heap.Copy(bytesOf(target), bytesOf(source))
	return nil
}

// inflater returns a function that widens bytes to chars.
func inflater(targets chars) func(t *vm.Thread, src heap.Ref, from int32, dst heap.Ref, at, n int32) error {
	return func(t *vm.Thread, src heap.Ref, from int32, dst heap.Ref, at, n int32) error {
		source, ok := section[byte](t, src, from, n)
		target, ok2 := targets(t, dst, at, n)
		if !ok || !ok2 || src == dst {
			return vm.ErrDeclined
		}
		inflate(target, source)
		return nil
	}
}

// The loops below take four chars at once, as the four lanes of a little-endian word.
const lanes = 0x0001_0001_0001_0001

func inflate(target []uint16, source []byte) {
	out := bytesOf(target)
	for ; len(source) >= 4 && len(out) >= 8; source, out = source[4:], out[8:] {
		w := uint64(binary.LittleEndian.Uint32(source))
		w = (w | w<<16) & 0x0000ffff_0000ffff
		binary.LittleEndian.PutUint64(out, (w|w<<8)&(0xff*lanes))
	}
	for i, b := range source {
		binary.LittleEndian.PutUint16(out[2*i:], uint16(b))
	}
}

// narrow copies chars to bytes up to the first that is not below limit, and returns how many it has copied.
func narrow(target []byte, source []uint16, limit uint16) int {
	in, tooHigh, i := bytesOf(source), uint64(-limit)*lanes, 0
	for ; i+4 <= len(target); i += 4 {
		w := binary.LittleEndian.Uint64(in[2*i:])
		if w&tooHigh != 0 {
			break
		}
		w = (w | w>>8) & 0x0000ffff_0000ffff
		binary.LittleEndian.PutUint32(target[i:], uint32(w|w>>16))
	}
	for ; i < len(target); i++ {
		c := source[i] // read once, since another thread may be writing it
		if c >= limit {
			break
		}
		target[i] = byte(c)
	}
	return i
}

// narrower is a method that copies n chars to bytes, and returns a count.
type narrower = func(t *vm.Thread, src heap.Ref, from int32, dst heap.Ref, at, n int32) (int32, error)

func encoder(sources chars, limit uint16) narrower {
	return func(t *vm.Thread, src heap.Ref, from int32, dst heap.Ref, at, n int32) (int32, error) {
		source, ok := sources(t, src, from, n)
		target, ok2 := section[byte](t, dst, at, n)
		if !ok || !ok2 || src == dst {
			return 0, vm.ErrDeclined
		}
		return int32(narrow(target, source, limit)), nil
	}
}

func encodeChars(limit uint16) narrower { return encoder(section[uint16], limit) }

// compressor is an encoder, but for what it returns when it stops short. That has changed between updates of one JDK,
// so it is left to the bytecode, which first stores the same bytes again.
func compressor(sources chars) narrower {
	encode := encoder(sources, latin1Limit)
	return func(t *vm.Thread, src heap.Ref, from int32, dst heap.Ref, at, n int32) (int32, error) {
		if done, err := encode(t, src, from, dst, at, n); err != nil || done != n {
			return 0, vm.ErrDeclined
		}
		return n, nil
	}
}

func countPositives(t *vm.Thread, array heap.Ref, from, n int32) (int32, error) {
	text, ok := section[byte](t, array, from, n)
	if !ok {
		return 0, vm.ErrDeclined
	}
	const signs = 0x8080_8080_8080_8080
	i := 0
	for ; i+8 <= len(text); i += 8 {
		if w := binary.LittleEndian.Uint64(text[i:]) & signs; w != 0 {
			return int32(i + bits.TrailingZeros64(w)/8), nil
		}
	}
	for i < len(text) && text[i] < asciiLimit {
		i++
	}
	return int32(i), nil
}

func hasNegatives(t *vm.Thread, array heap.Ref, from, n int32) (bool, error) {
	count, err := countPositives(t, array, from, n)
	return count != n, err
}
