package intrinsics

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding"
	"encoding/binary"
	"io"
	"sync"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

const (
	digestBase  = "sun/security/provider/DigestBase"
	md5Class    = "sun/security/provider/MD5"
	sha1Class   = "sun/security/provider/SHA"
	sha256Class = "sun/security/provider/SHA2"
	sha512Class = "sun/security/provider/SHA5"
)

// Java keeps a digest's padding and length, and asks only for whole blocks to be compressed into its state.
// Go does not export that step, but it saves and restores a hash in a form that it promises to go on reading:
// four bytes that name it, the words of the state in big-endian order, a partial block, and the length.
const savedStateOffset = 4

// savable is what each of Go's hashes is.
type savable interface {
	io.Writer
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

type algorithm struct {
	state           vm.RefField
	words, wordSize int32
	blockSize       int32
	newHash         func() savable
}

var algorithms = [...]algorithm{
	{vm.RefField{Class: sha256Class, Name: "state"}, 8, 4, sha256.BlockSize, func() savable { return sha256.New().(savable) }},
	{vm.RefField{Class: sha512Class, Name: "state"}, 8, 8, sha512.BlockSize, func() savable { return sha512.New().(savable) }},
	{vm.RefField{Class: sha1Class, Name: "state"}, 5, 4, sha1.BlockSize, func() savable { return sha1.New().(savable) }},
	{vm.RefField{Class: md5Class, Name: "state"}, 4, 4, md5.BlockSize, func() savable { return md5.New().(savable) }},
}

// digests has a pool of hashers for each algorithm.
type digests [len(algorithms)]sync.Pool

// hasher is a hash that has only ever been given whole blocks, with its saved form.
type hasher struct {
	savable
	saved []byte
}

// algorithmOf returns the index of a digest's algorithm, or -1.
func algorithmOf(t *vm.Thread, digest heap.Ref) int {
	for c := t.ClassOf(digest); c != nil; c = c.Super {
		for i := range algorithms {
			if c.Name == algorithms[i].state.Class && c.Loader.Privileged {
				return i
			}
		}
	}
	return -1
}

func (d *digests) compressBlock(t *vm.Thread, digest, array heap.Ref, from int32) error {
	_, err := d.compressBlocks(t, digest, array, from, from)
	return err
}

// compressBlocks compresses the blocks that start no later than last, and returns where the next would start.
func (d *digests) compressBlocks(t *vm.Thread, digest, array heap.Ref, from, last int32) (int32, error) {
	i := algorithmOf(t, digest)
	if i < 0 || from < 0 || last < from {
		return 0, vm.ErrDeclined
	}
	a := &algorithms[i]
	size := (last-from)&-a.blockSize + a.blockSize
	data, ok := section[byte](t, array, from, size)
	words := lookIn(t, digest, &a.state)
	if !ok || words == heap.Null || t.Length(words) != a.words {
		return 0, vm.ErrDeclined
	}
	h, _ := d[i].Get().(*hasher)
	if h == nil {
		h = &hasher{savable: a.newHash()}
	}
	state := t.Contents(words, heap.DataOffset, uintptr(a.words*a.wordSize))
	if t.Process(len(data), func() { ok = h.compress(state, int(a.wordSize), data) }) != nil || !ok {
		return 0, vm.ErrDeclined
	}
	d[i].Put(h)
	return from + size, nil
}

// compress reports false where Go has been told to refuse the algorithm.
func (h *hasher) compress(state []byte, wordSize int, data []byte) bool {
	if h.saved == nil && !h.save() {
		return false
	}
	reverseWords(h.saved[savedStateOffset:], state, len(state), wordSize)
	if h.UnmarshalBinary(h.saved) != nil {
		return false
	}
	if _, err := h.Write(data); err != nil || !h.save() {
		return false
	}
	reverseWords(state, h.saved[savedStateOffset:], len(state), wordSize)
	return true
}

func (h *hasher) save() bool {
	var err error
	h.saved, err = h.AppendBinary(h.saved[:0])
	return err == nil
}

// reverseWords copies n bytes, and reverses them within each word.
func reverseWords(to, from []byte, n, wordSize int) {
	for i := 0; i < n; i += wordSize {
		if wordSize == 4 {
			binary.BigEndian.PutUint32(to[i:], binary.LittleEndian.Uint32(from[i:]))
		} else {
			binary.BigEndian.PutUint64(to[i:], binary.LittleEndian.Uint64(from[i:]))
		}
	}
}
