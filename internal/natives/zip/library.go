// Package zip supplies the natives of java.util.zip: Inflater, Deflater, CRC32
// and Adler32. They are the same on JDK 17, 21 and 25. It imports vm and flate.
//
// Each native comes in variants for byte arrays and for the addresses of direct
// buffers. The Java side has checked every range.
package zip

import (
	"hash/crc32"

	"jvm.example/jvm/internal/flate"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

// Library holds the open streams of one VM.
type Library struct {
	inflaters streams[*flate.Inflater]
	deflaters streams[*flate.Deflater]
}

// New returns a Library for one VM.
func New() *Library { return &Library{} }

// Natives implements vm.Library.
func (l *Library) Natives(class string) []vm.Native {
	switch class {
	case inflaterClass:
		return l.inflaterNatives()
	case "java/util/zip/Deflater":
		return l.deflaterNatives()
	case "java/util/zip/CRC32":
		return checksum(updateCRC).natives("updateBytes0", "updateByteBuffer0")
	case "java/util/zip/Adler32":
		return checksum(flate.Adler32).natives("updateBytes", "updateByteBuffer")
	}
	return nil
}

func section(t *vm.Thread, array heap.Ref, offset, length int32) []byte {
	return t.Bytes(array)[offset:][:length]
}

func direct(address int64, length int32) []byte {
	if length == 0 {
		return nil // an empty buffer may have no address
	}
	return heap.RawBytes(address, int(length))
}

// A checksum extends a sum with more data.
type checksum func(sum uint32, data []byte) uint32

func updateCRC(sum uint32, data []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, data) }

func (c checksum) extend(t *vm.Thread, sum int32, data []byte) (int32, error) {
	err := t.Process(len(data), func() { sum = int32(c(uint32(sum), data)) })
	return sum, err
}

func (c checksum) natives(ofArray, ofBuffer string) []vm.Native {
	return []vm.Native{
		{Method: "update", Func: vm.Func2(func(t *vm.Thread, sum, b int32) (int32, error) {
			return c.extend(t, sum, []byte{byte(b)})
		})},
		{Method: ofArray, Func: vm.Func4(func(t *vm.Thread, sum int32, array heap.Ref, offset, length int32) (int32, error) {
			return c.extend(t, sum, section(t, array, offset, length))
		})},
		{Method: ofBuffer, Func: vm.Func4(func(t *vm.Thread, sum int32, address int64, offset, length int32) (int32, error) {
			return c.extend(t, sum, direct(address+int64(offset), length))
		})},
	}
}
