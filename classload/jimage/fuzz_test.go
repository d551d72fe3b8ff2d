package jimage

import "testing"

// FuzzImage checks that no file makes the reader panic, or take much more memory than the file could expand to.
func FuzzImage(f *testing.F) {
	f.Add(sample("zip"))
	f.Add(sample("compact-cp"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if len(file) < headerSize { // Open refuses that
			return
		}
		image, err := parse(file)
		if err != nil {
			return
		}
		for module, name := range image.Resources() {
			if content, _ := image.Find(module, name); len(content) > maxExpansion*len(file) {
				t.Errorf("%s has %d bytes, in a file of %d", name, len(content), len(file))
			}
			image.ModuleOf(name)
		}
	})
}
