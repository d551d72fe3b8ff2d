package intrinsics

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

func fillRows() []vm.Native {
	var rows []vm.Native
	for _, pair := range [...][2]vm.Func{
		fills[bool](), fills[int8](), fills[uint16](), fills[int16](), fills[int32](), fills[int64](), fills[float32](), fills[float64](),
		{vm.Void2(fillObjects), vm.Void4(fillObjectRange)},
	} {
		rows = append(rows, row("fill", pair[0]), row("fill", pair[1]))
	}
	return rows
}

// fills returns the two forms of Arrays.fill for one type.
func fills[T bool | int8 | uint16 | int16 | int32 | int64 | float32 | float64]() [2]vm.Func {
	return [...]vm.Func{
		vm.Void2(func(t *vm.Thread, array heap.Ref, v T) error {
			elements, ok := whole[T](t, array)
			return fillIf(ok, elements, v)
		}),
		vm.Void4(func(t *vm.Thread, array heap.Ref, from, to int32, v T) error {
			elements, ok := between[T](t, array, from, to)
			return fillIf(ok, elements, v)
		}),
	}
}

func fillIf[T heap.Primitive](ok bool, elements []T, v T) error {
	if !ok {
		return vm.ErrDeclined
	}
	if b, isBoolean := any(&v).(*bool); isBoolean { // as bastore does
		*(*byte)(unsafe.Pointer(b)) &= 1
	}
	fill(elements, v)
	return nil
}

// fill stores whole words where it can. It does not copy from what it has stored, which another thread may change.
func fill[T heap.Primitive](elements []T, v T) {
	var pattern struct {
		_      [0]uint64
		copies [32]T
	}
	if len(elements) >= 2*len(pattern.copies) && !heap.CopyTears {
		for i := range pattern.copies {
			pattern.copies[i] = v
		}
		for ; uintptr(unsafe.Pointer(&elements[0]))%8 != 0; elements = elements[1:] {
			elements[0] = v
		}
		for ; len(elements) >= len(pattern.copies); elements = elements[len(pattern.copies):] {
			*(*[32]T)(elements) = pattern.copies
		}
	}
	for i := range elements {
		elements[i] = v
	}
}

func fillObjects(t *vm.Thread, array, v heap.Ref) error {
	if array == heap.Null {
		return vm.ErrDeclined
	}
	return fillObjectRange(t, array, 0, t.Length(array), v)
}

func fillObjectRange(t *vm.Thread, array heap.Ref, from, to int32, v heap.Ref) error {
	elements, ok := between[int32](t, array, from, to)
	if !ok || v != heap.Null && !t.ClassOf(v).IsSubtypeOf(t.ClassOf(array).Component) {
		return vm.ErrDeclined
	}
	if v != heap.Null {
		t.MarkElements(array, int(from), len(elements))
	}
	for i := range elements {
		heap.Publish((*heap.Ref)(unsafe.Pointer(&elements[i])), v)
	}
	return nil
}

func supportRows() []vm.Native {
	return []vm.Native{
		brief("vectorizedMismatch", vm.Func6(vectorizedMismatch)),
		brief("vectorizedHashCode", vm.Func5(vectorizedHashCode)),
	}
}

// mismatch returns the index of the first element that differs in two slices of one length, or that length.
func mismatch[T heap.Primitive](x, y []T) int {
	const stride = 128 // bytes.Equal uses the widest vectors, but does not say where it stopped
	a, b, i := bytesOf(x), bytesOf(y), 0
	for i+stride <= len(a) && bytes.Equal(a[i:i+stride], b[i:i+stride]) {
		i += stride
	}
	for ; i+8 <= len(a); i += 8 {
		if differing := binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:]); differing != 0 {
			return (i + bits.TrailingZeros64(differing)/8) / int(unsafe.Sizeof(x[0]))
		}
	}
	for i < len(a) && a[i] == b[i] {
		i++
	}
	return i / int(unsafe.Sizeof(x[0]))
}

// memory returns what an object and an offset name, as they do for Unsafe, if that is an address or lies in an array.
func memory(t *vm.Thread, object heap.Ref, offset, size int64) ([]byte, bool) {
	if object == heap.Null {
		if offset <= 0 || offset+size < offset {
			return nil, false
		}
		return heap.RawBytes(offset, int(size)), true
	}
	class := t.ClassOf(object)
	if class.Layout != meta.PrimitiveArray || offset < heap.DataOffset ||
		offset-heap.DataOffset > int64(t.Length(object))<<class.ElementShift-size {
		return nil, false
	}
	return t.Contents(object, uintptr(offset), uintptr(size)), true
}

// vectorizedMismatch leaves to its caller the elements that do not fill four bytes, and returns the complement of their number.
func vectorizedMismatch(t *vm.Thread, a heap.Ref, aOffset int64, b heap.Ref, bOffset int64, length, shift int32) (int32, error) {
	if length < 0 || uint32(shift) > 3 {
		return 0, vm.ErrDeclined
	}
	size := int64(length) << shift &^ 3
	x, ok := memory(t, a, aOffset, size)
	y, ok2 := memory(t, b, bOffset, size)
	var i int
	if !ok || !ok2 || t.Process(len(x), func() { i = mismatch(x, y) }) != nil {
		return 0, vm.ErrDeclined
	}
	if i < len(x) {
		return int32(i >> shift), nil
	}
	return ^(length - int32(size>>shift)), nil
}

// hash extends the hash code that String and Arrays define. It takes four elements at once, to shorten the chain of products.
func hash[T byte | int8 | uint16 | int16 | int32](h int32, elements []T) int32 {
	for ; len(elements) >= 4; elements = elements[4:] {
		h = 31*31*31*31*h + (31*31*31*int32(elements[0]) + 31*31*int32(elements[1]) + 31*int32(elements[2]) + int32(elements[3]))
	}
	for _, e := range elements {
		h = 31*h + int32(e)
	}
	return h
}

// vectorizedHashCode is told the type by newarray's code for it. In a byte[], boolean means unsigned, and char means packed.
func vectorizedHashCode(t *vm.Thread, array heap.Ref, from, n, h, code int32) (int32, error) {
	const tBoolean, tChar, tByte, tShort, tInt = 4, 5, 8, 9, 10
	if array == heap.Null {
		return 0, vm.ErrDeclined
	}
	component := t.ClassOf(array).Component
	of := func(element bytecode.BasicType) bool { return component == t.Primitive(element) }
	switch {
	case code == tBoolean && of(bytecode.TByte):
		return hashOf(section[byte], t, array, from, n, h)
	case code == tByte && of(bytecode.TByte):
		return hashOf(section[int8], t, array, from, n, h)
	case code == tChar && of(bytecode.TByte):
		return hashOf(packed, t, array, from, n, h)
	case code == tChar && of(bytecode.TChar):
		return hashOf(section[uint16], t, array, from, n, h)
	case code == tShort && of(bytecode.TShort):
		return hashOf(section[int16], t, array, from, n, h)
	case code == tInt && of(bytecode.TInt):
		return hashOf(section[int32], t, array, from, n, h)
	}
	return 0, vm.ErrDeclined
}

func hashOf[T byte | int8 | uint16 | int16 | int32](
	find func(*vm.Thread, heap.Ref, int32, int32) ([]T, bool), t *vm.Thread, array heap.Ref, from, n, h int32,
) (int32, error) {
	elements, ok := find(t, array, from, n)
	if !ok {
		return 0, vm.ErrDeclined
	}
	return hash(h, elements), nil
}

func encodeBase64(t *vm.Thread, _, src heap.Ref, from, to int32, dst heap.Ref, at int32, isURL bool) error {
	source, ok := between[byte](t, src, from, to)
	target, ok2 := section[byte](t, dst, at, int32(len(source)/3*4))
	if !ok || !ok2 || src == dst || len(source)%3 != 0 {
		return vm.ErrDeclined
	}
	encoding := base64.StdEncoding
	if isURL {
		encoding = base64.URLEncoding
	}
	return t.Process(len(source), func() { encoding.Encode(target, source) })
}

func checksumRows() []vm.Native {
	// CRC32C keeps the complement of the sum, which is what Go's function starts and ends by taking.
	extend := func(t *vm.Thread, sum int32, data []byte, ok bool) (int32, error) {
		if !ok || t.Process(len(data), func() { sum = int32(^crc32.Update(^uint32(sum), crc32.MakeTable(crc32.Castagnoli), data)) }) != nil {
			return 0, vm.ErrDeclined
		}
		return sum, nil
	}
	return []vm.Native{
		row("updateBytes(I[BII)I", vm.Func4(func(t *vm.Thread, sum int32, array heap.Ref, from, to int32) (int32, error) {
			data, ok := between[byte](t, array, from, to)
			return extend(t, sum, data, ok)
		})),
		row("updateDirectByteBuffer", vm.Func4(func(t *vm.Thread, sum int32, address int64, from, to int32) (int32, error) {
			data, ok := memory(t, heap.Null, address+int64(from), int64(to)-int64(from))
			return extend(t, sum, data, ok)
		})),
	}
}
