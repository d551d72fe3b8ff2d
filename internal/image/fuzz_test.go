package image

import (
	"bytes"
	"errors"
	"testing"

	"jvm.example/jvm/internal/heap"
)

// FuzzRead checks that a file is either the one that was written, or is turned down.
func FuzzRead(f *testing.F) {
	m, err := heap.Reserve(MaxSize)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = m.Release(MaxSize) })
	const key, root, end = "key", uint64(42), heap.ObjectsStart>>heap.RefShift + 4
	var whole, refusal bytes.Buffer
	err = Write(&whole, key, &Builder{Memory: m, top: heap.MetadataStart}, root, end)
	if err := errors.Join(err, WriteRefusal(&refusal, key, errors.New("a reason"))); err != nil {
		f.Fatal(err)
	}
	f.Add(whole.Bytes())
	f.Add(whole.Bytes()[:whole.Len()-1])
	f.Add(refusal.Bytes())
	f.Fuzz(func(t *testing.T, file []byte) {
		got, _, err := Read[uint64](bytes.NewReader(file), key, m)
		if intact := bytes.HasPrefix(file, whole.Bytes()); intact != (err == nil) || intact && *got != root {
			t.Errorf("intact: %v, and Read says %v", intact, err)
		}
	})
}
