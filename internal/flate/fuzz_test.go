package flate

import (
	"bytes"
	standard "compress/flate"
	"io"
	"testing"
)

// FuzzInflate feeds a raw stream in pieces, and checks that it expands as it does with Go's own package.
func FuzzInflate(f *testing.F) {
	text := sample()
	for level, part := range map[int][]byte{0: text[:40], 1: text[:30], 6: text[:900], 9: text[len(text)-900:]} {
		f.Add(deflate(f, newDeflater(f, level, DefaultStrategy, true), part, Finish), uint16(level*level*level))
	}
	f.Fuzz(func(t *testing.T, stream []byte, piece uint16) {
		inflater, buffer := NewInflater(true), make([]byte, int(piece)+1)
		var got []byte
		for rest := stream; !inflater.Finished(); {
			written, read, err := inflater.Inflate(buffer, rest[:min(len(rest), len(buffer))])
			if got, rest = append(got, buffer[:written]...), rest[read:]; err != nil || written+read == 0 {
				break
			}
		}
		// The two differ in which odd sets of codes they refuse, so one may stop early.
		want, err := io.ReadAll(standard.NewReader(bytes.NewReader(stream)))
		if inflater.Finished() && (err != nil || len(got) != len(want)) || !bytes.HasPrefix(got, want) && !bytes.HasPrefix(want, got) {
			t.Errorf("got %d bytes, finished: %v; want %d, error %v", len(got), inflater.Finished(), len(want), err)
		}
		_, _, _ = NewInflater(false).Inflate(buffer, stream) // zlib's header must not panic either
	})
}
