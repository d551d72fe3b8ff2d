// Package intrinsics does in Go what the hottest methods of the class library do in Java: strings, arrays, Math,
// checksums, digests, ciphers and BigInteger. It imports vm and those below it.
//
// A function here covers the arguments that are in range. It declines all others (vm.ErrDeclined) before it has
// written anything, and the method's own bytecode then runs, so each exception is the library's own.
package intrinsics

import (
	"unsafe"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

// Library holds what the intrinsics of one VM reuse from call to call.
type Library struct {
	digests  digests
	ciphers  ciphers
	products products
}

// New returns a Library for one VM.
func New() *Library { return &Library{} }

// Natives implements vm.Library.
func (l *Library) Natives(class string) []vm.Native {
	switch class {
	case "java/lang/StringLatin1":
		return latin1Rows()
	case "java/lang/StringUTF16":
		return utf16Rows()
	case "java/lang/StringCoding":
		return codingRows()
	case "sun/nio/cs/ISO_8859_1$Encoder":
		return []vm.Native{row("implEncodeISOArray([CI[BII)I", vm.Func5(encodeChars(latin1Limit)))}
	case "java/util/Base64$Encoder":
		return []vm.Native{row("encodeBlock([BII[BIZ)V", vm.Void7(encodeBase64))}
	case "java/util/Arrays":
		return fillRows()
	case "jdk/internal/util/ArraysSupport":
		return supportRows()
	case "java/lang/Math":
		return mathRows()
	case "java/util/zip/CRC32C":
		return checksumRows()
	case digestBase:
		return []vm.Native{row("implCompressMultiBlock0([BII)I", vm.Func4(l.digests.compressBlocks))}
	case md5Class, sha1Class, sha256Class, sha512Class:
		return []vm.Native{row("implCompress0([BI)V", vm.Void3(l.digests.compressBlock))}
	case aesClass, counterClass, chainingClass:
		return l.ciphers.rows(class)
	case "com/sun/crypto/provider/GHASH":
		return []vm.Native{
			row("processBlocks([BII[J[J)V", vm.Void5(ghashBlocks)),
			row("processBlock([BI[J[J)V", vm.Void4(ghashBlock)),
		}
	case "com/sun/crypto/provider/ChaCha20Cipher":
		return chaChaRows()
	case bigClass:
		return l.products.rows()
	case "java/math/MutableBigInteger":
		return []vm.Native{row("mulsub([I[IIII)I", vm.Func6(mulsub))}
	}
	return nil
}

func row(method string, f vm.Func) vm.Native {
	return vm.Native{Method: method, Func: f, Intrinsic: true}
}

func brief(method string, f vm.Func) vm.Native {
	return vm.Native{Method: method, Func: f, Intrinsic: true, Brief: true}
}

// lookIn reads a private field of the library's. It gives null where an update of the JDK has dropped that.
func lookIn(t *vm.Thread, object heap.Ref, field *vm.RefField) heap.Ref {
	if !field.Exists(t) {
		return heap.Null
	}
	return field.Get(t, object)
}

// whole returns the elements of an array in place, and reports false for null.
func whole[T heap.Primitive](t *vm.Thread, array heap.Ref) ([]T, bool) {
	if array == heap.Null {
		return nil, false
	}
	return heap.Elements[T](t.Memory, array), true
}

// section returns n elements of an array from an index on, and reports whether it has them.
func section[T heap.Primitive](t *vm.Thread, array heap.Ref, from, n int32) ([]T, bool) {
	all, ok := whole[T](t, array)
	if !ok {
		return nil, false
	}
	return part(all, from, n)
}

// between is section for a range that is given by its two ends.
func between[T heap.Primitive](t *vm.Thread, array heap.Ref, from, to int32) ([]T, bool) {
	if to < from {
		return nil, false
	}
	return section[T](t, array, from, to-from)
}

func part[T any](all []T, from, n int32) ([]T, bool) {
	if from < 0 || n < 0 || int(from)+int(n) > len(all) {
		return nil, false
	}
	return all[from:][:n], true
}

// bytesOf returns the memory of some elements.
func bytesOf[T heap.Primitive](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}

// as returns some memory as elements of another type. Any bytes that are left over are not among them.
func as[T heap.Primitive | uint32 | uint64](b []byte) []T {
	var element T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(element)))
}
