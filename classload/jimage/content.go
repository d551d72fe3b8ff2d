package jimage

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// A compressed resource opens with a header: a magic word, the compressed and
// the expanded size, the name of the jlink plug-in, and five more bytes.
const (
	compressedMagic      = 0xCAFEFAFA
	pluginWord           = 5
	compressedHeaderSize = 29
)

// maxExpansion is the most bytes that one byte of a deflate stream can stand for.
const maxExpansion = 1032

var errCorruptResource = errors.New("a jimage resource is truncated or corrupt")

// content returns the bytes of the resource at loc.
func (im *Image) content(loc *location) ([]byte, error) {
	stored, size := tail(im.resources, loc[attrOffset]), loc[attrSize]
	compressed := loc[attrCompressedSize] != 0
	if compressed {
		size = loc[attrCompressedSize]
	}
	if size > uint64(len(stored)) {
		return nil, errCorruptResource
	}
	if stored = stored[:size:size]; compressed {
		return im.expand(stored, loc[attrSize])
	}
	return stored, nil
}

func (im *Image) expand(stored []byte, size uint64) ([]byte, error) {
	if len(stored) < compressedHeaderSize || binary.NativeEndian.Uint32(stored) != compressedMagic {
		return nil, errCorruptResource
	}
	if plugin := im.stringAt(uint64(word(stored, pluginWord))); string(plugin) != "zip" {
		return nil, fmt.Errorf("jimage compression %q is not supported; link the image with zip compression or none", plugin)
	}
	if size > uint64(len(stored))*maxExpansion {
		return nil, errCorruptResource
	}
	stream, err := zlib.NewReader(bytes.NewReader(stored[compressedHeaderSize:]))
	if err != nil {
		return nil, errCorruptResource
	}
	content := make([]byte, size)
	if _, err := io.ReadFull(stream, content); err != nil {
		return nil, errCorruptResource
	}
	return content, nil
}
