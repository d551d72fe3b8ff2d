// Package jimage reads lib/modules, the file in which a JDK keeps the classes
// and resources of all its modules. It imports no other package of the VM.
//
// The file is an index followed by the resources:
//
//	header     seven words, in the byte order of the machine
//	redirect   a word for each slot of a perfect hash table
//	offsets    a word for each slot: where its location starts
//	locations  the name, place and size of each resource
//	strings    NUL-terminated parts of names
//	resources
package jimage

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
	"os"

	"jvm.example/jvm/internal/platform"
)

const (
	magic      = 0xCAFEDADA
	version    = 1 << 16 // major 1, minor 0
	wordSize   = 4
	headerSize = 7 * wordSize
)

// The index lists directories too, under two names that are not modules.
const (
	modulesDirectory  = "modules"
	packagesDirectory = "packages"
)

// An Image is a mapped lib/modules file. It is safe for concurrent use. The
// slices that it returns are read-only, and valid until Close.
type Image struct {
	file                                             []byte
	redirect, offsets, locations, strings, resources []byte
}

// Open maps the image at path.
func Open(path string) (*Image, error) {
	file, err := mapFile(path)
	if err != nil {
		return nil, err
	}
	image, err := parse(file)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), platform.Unmap(file))
	}
	return image, nil
}

func mapFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // the mapping outlives the descriptor
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() < headerSize || info.Size() > math.MaxInt {
		return nil, fmt.Errorf("%s: not a jimage file", path)
	}
	file, err := platform.MapFile(f, int(info.Size()))
	if err != nil {
		return nil, &os.PathError{Op: "mmap", Path: path, Err: err}
	}
	return file, nil
}

// parse splits a file of at least headerSize bytes into its sections.
func parse(file []byte) (*Image, error) {
	if word(file, 0) != magic {
		return nil, errors.New("not a jimage file")
	}
	if v := word(file, 1); v != version {
		return nil, fmt.Errorf("unsupported jimage version %d.%d", v>>16, v&0xFFFF)
	}
	table, locations, strings := uint64(word(file, 4))*wordSize, uint64(word(file, 5)), uint64(word(file, 6))
	image := &Image{file: file, resources: file[headerSize:]}
	if table == 0 || 2*table+locations+strings > uint64(len(image.resources)) {
		return nil, errors.New("the jimage index is truncated or corrupt")
	}
	take := func(size uint64) (section []byte) {
		section, image.resources = image.resources[:size:size], image.resources[size:]
		return section
	}
	image.redirect, image.offsets = take(table), take(table)
	image.locations, image.strings = take(locations), take(strings)

	// Find cannot say why a resource is unreadable, so try the first one that a VM needs here.
	if object, ok := image.locate("java.base", "java/lang/Object.class"); ok {
		if _, err := image.content(&object); err != nil {
			return nil, err
		}
	}
	return image, nil
}

func word(words []byte, index int) uint32 {
	return binary.NativeEndian.Uint32(words[index*wordSize:])
}

// Trim takes the file's pages out of the process's resident set. Those still in use come back from the page cache.
func (im *Image) Trim() { _ = platform.Discard(im.file) } // a failure costs only memory

// Close unmaps the image.
func (im *Image) Close() error {
	file := im.file
	*im = Image{}
	return platform.Unmap(file)
}

// Bytes returns the whole file.
func (im *Image) Bytes() []byte { return im.file }

// Find returns the content of a resource, such as "java/lang/Object.class" in
// "java.base". It copies and allocates only if the resource is compressed.
// A corrupt resource is not found.
func (im *Image) Find(module, name string) ([]byte, bool) {
	loc, ok := im.locate(module, name)
	if !ok {
		return nil, false
	}
	content, err := im.content(&loc)
	return content, err == nil
}

// ModuleOf returns the module that holds a package, such as "java/lang", or ""
// if none does.
func (im *Image) ModuleOf(pkg string) string {
	dotted := append(make([]byte, 0, 64), pkg...)
	for i, c := range dotted {
		switch c {
		case '/':
			dotted[i] = '.'
		case '.':
			return ""
		}
	}
	// A pair of words for each module that has the directory: whether it holds
	// only other directories there, and its name.
	pairs, _ := im.Find(packagesDirectory, string(dotted))
	for ; len(pairs) >= 2*wordSize; pairs = pairs[2*wordSize:] {
		if word(pairs, 0) == 0 {
			return string(im.stringAt(uint64(word(pairs, 1))))
		}
	}
	return ""
}

// Resources yields the module and the name of every resource, in no useful order.
func (im *Image) Resources() iter.Seq2[string, string] {
	return func(yield func(module, name string) bool) {
		for slot := range im.slots() {
			loc, ok := im.locationAt(slot)
			if !ok {
				continue
			}
			switch module := string(im.stringAt(loc[attrModule])); module {
			case "", modulesDirectory, packagesDirectory:
			default:
				if !yield(module, im.nameOf(&loc)) {
					return
				}
			}
		}
	}
}
