package jimage

import (
	"bytes"
)

// The attributes of a location. The first four are offsets of the strings that
// spell its name, /module/parent/base.extension.
const (
	attrEnd = iota
	attrModule
	attrParent
	attrBase
	attrExtension
	attrOffset
	attrCompressedSize // zero if the resource is stored as it is
	attrSize
	attrCount
)

// A location describes one resource.
type location [attrCount]uint64

// fnvPrime is both the multiplier and the first seed of the index's hash.
const fnvPrime = 0x01000193

func (im *Image) slots() int { return len(im.offsets) / wordSize }

// slotOf hashes "/module/name".
func (im *Image) slotOf(seed uint32, module, name string) int {
	for _, part := range [...]string{module, name} {
		seed = seed*fnvPrime ^ '/'
		for i := range len(part) {
			seed = seed*fnvPrime ^ uint32(part[i])
		}
	}
	return int(seed&0x7FFFFFFF) % im.slots()
}

// locate looks a name up in the perfect hash table. The first hash picks a
// redirection: either the complement of the slot, or the seed of a second hash
// under which the names that collided do not.
func (im *Image) locate(module, name string) (location, bool) {
	if im.slots() == 0 {
		return location{}, false
	}
	redirect := int32(word(im.redirect, im.slotOf(fnvPrime, module, name)))
	slot := int(^redirect)
	if redirect > 0 {
		slot = im.slotOf(uint32(redirect), module, name)
	}
	// A name that is not in the table lands on the slot of another.
	loc, ok := im.locationAt(slot)
	return loc, ok && string(im.stringAt(loc[attrModule])) == module && im.isNamed(&loc, name)
}

// locationAt decodes the location in a slot. Each attribute is a byte holding
// its kind and its length less one, then a big-endian value.
func (im *Image) locationAt(slot int) (loc location, ok bool) {
	if slot < 0 || slot >= im.slots() {
		return loc, false
	}
	stream := tail(im.locations, uint64(word(im.offsets, slot)))
	for len(stream) > 0 {
		kind, length := stream[0]>>3, int(stream[0]&7)+1
		if kind == attrEnd {
			return loc, true
		}
		if kind >= attrCount || length >= len(stream) {
			break
		}
		for _, b := range stream[1 : 1+length] {
			loc[kind] = loc[kind]<<8 | uint64(b)
		}
		stream = stream[1+length:]
	}
	return loc, false
}

// appendName appends parent/base.extension, leaving out the parts that are empty.
func (im *Image) appendName(name []byte, loc *location) []byte {
	if parent := im.stringAt(loc[attrParent]); len(parent) > 0 {
		name = append(append(name, parent...), '/')
	}
	name = append(name, im.stringAt(loc[attrBase])...)
	if extension := im.stringAt(loc[attrExtension]); len(extension) > 0 {
		name = append(append(name, '.'), extension...)
	}
	return name
}

func (im *Image) nameOf(loc *location) string { return string(im.appendName(nil, loc)) }

func (im *Image) isNamed(loc *location, name string) bool {
	var buffer [256]byte
	return string(im.appendName(buffer[:0], loc)) == name
}

func (im *Image) stringAt(offset uint64) []byte {
	s, _, _ := bytes.Cut(tail(im.strings, offset), []byte{0})
	return s
}

// tail returns what follows offset in a section: nothing, if that is past its end.
func tail(section []byte, offset uint64) []byte {
	return section[min(offset, uint64(len(section))):]
}
