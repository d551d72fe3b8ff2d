package image

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"unsafe"

	"jvm.example/jvm/internal/heap"
)

// A file is a header, the key, the metadata and the objects.
type header struct {
	checksum uint32 // of all that follows it
	root     heap.Addr
	metadata uint32 // sizes in bytes
	objects  uint32
}

// MaxSize bounds each of the two parts of an image. Every address space has room for that.
const MaxSize = 128 << 20

// ErrUnusable is the error for a file that is torn, or is not the image that was asked for.
var ErrUnusable = errors.New("the image is damaged or out of date")

func (h *header) bytes() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(h)), unsafe.Sizeof(*h)) }

func (h *header) parts(m heap.Memory) [][]byte {
	return [][]byte{m.Range(heap.MetadataStart, uintptr(h.metadata)), m.Range(heap.ObjectsStart, uintptr(h.objects))}
}

func (h *header) startChecksum() uint32 {
	return crc32.ChecksumIEEE(h.bytes()[unsafe.Sizeof(h.checksum):])
}

// Write writes an image with the objects below end. Root is the record from which all others are reached.
func Write[Root any](w io.Writer, key string, b *Builder, root Root, end heap.Ref) error {
	h := header{root: Put(b, []Root{root}).start}
	h.metadata, h.objects = uint32(b.top-heap.MetadataStart), uint32(uintptr(end)<<heap.RefShift-heap.ObjectsStart)
	h.checksum = h.startChecksum()
	for _, part := range h.parts(b.Memory) {
		h.checksum = crc32.Update(h.checksum, crc32.IEEETable, part)
	}
	for _, part := range append([][]byte{h.bytes(), []byte(key)}, h.parts(b.Memory)...) {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// ErrRefused is the error for a file from WriteRefusal.
var ErrRefused = errors.New("there can be no image for these options")

// WriteRefusal writes a file that says why there can be no image for a key.
func WriteRefusal(w io.Writer, key string, reason error) error {
	var h header
	h.checksum = h.startChecksum()
	_, err := fmt.Fprintf(w, "%s%s\n%v\n", h.bytes(), key, reason)
	return err
}

// chunk is how much is read at a time, so that it is still in the processor's cache for the checksum.
const chunk = 256 << 10

// Read loads an image into a new address space, and returns its root and the end of its metadata.
// It copies, where mapping would leave the VM at the mercy of whatever happens to the file later.
// After an error the address space is good for nothing.
func Read[Root any](r io.Reader, key string, m heap.Memory) (*Root, heap.Addr, error) {
	var h header
	start := make([]byte, len(h.bytes())+len(key))
	if _, err := io.ReadFull(r, start); err != nil {
		return nil, 0, ErrUnusable
	}
	if n := copy(h.bytes(), start); string(start[n:]) != key || max(h.metadata, h.objects) > MaxSize {
		return nil, 0, ErrUnusable
	}
	checksum := h.startChecksum()
	for _, part := range h.parts(m) {
		for ; len(part) > 0; part = part[min(chunk, len(part)):] {
			n, err := io.ReadFull(r, part[:min(chunk, len(part))])
			if err != nil {
				return nil, 0, ErrUnusable
			}
			checksum = crc32.Update(checksum, crc32.IEEETable, part[:n])
		}
	}
	if checksum != h.checksum {
		return nil, 0, ErrUnusable
	}
	if h.root == 0 {
		return nil, 0, ErrRefused
	}
	return heap.At[Root](m, h.root), heap.MetadataStart + heap.Addr(h.metadata), nil
}
