// Package classasm assembles class files from text, including ones that no compiler would
// emit. It checks nothing, and panics on a misspelt source. It imports classfile and bytecode.
//
// A constant is one word, and stands for its index in the pool:
//
//	utf8:text  class:Name  string:text  type:descriptor  nat:name:descriptor
//	int:1  long:1  float:1.5  double:1.5
//	field:Class.name:descriptor, and likewise method: and imethod:
//	handle:kind:constant  indy:bootstrap:name:descriptor, and likewise condy:
//
// An attribute is its name and then words, each a constant, a two-byte number or byte:N.
package classasm

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"

	"jvm.example/jvm/internal/classfile"
)

// Class is the source of a class file. By default it is T, of version 52, and extends Object.
type Class struct {
	Minor, Major    uint16
	Flags           classfile.Flags
	Name, Super     string
	Interfaces      []string
	Fields, Methods []Member
	Attributes      []string
	// Constants come first in the pool, where the one-byte index of an ldc reaches them.
	Constants []string
}

// Member is the source of a field or method.
type Member struct {
	Flags            classfile.Flags
	Name, Descriptor string
	Attributes       []string

	// Code, unless empty, holds statements separated by commas. A statement may begin with
	// "label:", and is an instruction (with "wide" before it if need be) or one of:
	//
	//	.limits stack locals     both are 8 by default
	//	.catch from to handler [Class]
	//	.frame local... / stack...     each is I, F, J, D, top, null, this, new:label or a class
	//	.attribute ...           an attribute of the Code
	//	.bytes N...
	//	.lines                   ends a line at each instruction that can throw, numbered by its index plus one
	//
	// A member operand needs no prefix if it has the usual tag. A tableswitch lists its default,
	// low key and targets; a lookupswitch its default and then keys and targets in turn.
	Code string
}

// Static returns a class of the version with just a static method f.
func Static(major uint16, descriptor, code string) Class {
	return Class{Major: major, Methods: []Member{{Flags: classfile.AccStatic, Name: "f", Descriptor: descriptor, Code: code}}}
}

// Bytes assembles the class.
func (c Class) Bytes() []byte {
	p := &pool{count: 1, indexes: map[string]int{}}
	for _, constant := range c.Constants {
		p.index(constant)
	}
	var body buffer
	body.u2(int(c.Flags), p.index("class:"+cmp.Or(c.Name, "T")), p.index("class:"+cmp.Or(c.Super, "java/lang/Object")), len(c.Interfaces))
	for _, name := range c.Interfaces {
		body.u2(p.index("class:" + name))
	}
	for _, members := range [][]Member{c.Fields, c.Methods} {
		body.u2(len(members))
		for _, m := range members {
			body.u2(int(m.Flags), p.index("utf8:"+m.Name), p.index("utf8:"+m.Descriptor))
			attributes := p.attributes(m.Attributes)
			if m.Code != "" {
				attributes = append(attributes, p.attribute("Code", assemble(p, m.Code)))
			}
			body.table(attributes)
		}
	}
	body.table(p.attributes(c.Attributes))
	var file buffer
	file.u2(0xCAFE, 0xBABE, int(c.Minor), int(cmp.Or(c.Major, classfile.Java8)), p.count)
	return append(append(file, p.entries...), body...)
}

// File assembles and parses the class.
func (c Class) File() *classfile.File { return must(classfile.Parse(c.Bytes())) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func number(word string) int { return int(must(strconv.ParseInt(word, 0, 64))) }

type buffer []byte

func (b *buffer) u1(values ...int) {
	for _, v := range values {
		*b = append(*b, byte(v))
	}
}

func (b *buffer) u2(values ...int) {
	for _, v := range values {
		*b = binary.BigEndian.AppendUint16(*b, uint16(v))
	}
}

func (b *buffer) u4(v int) { b.u2(v>>16, v) }

func (b *buffer) table(rows []buffer) {
	b.u2(len(rows))
	for _, row := range rows {
		*b = append(*b, row...)
	}
}

type pool struct {
	entries buffer
	count   int
	indexes map[string]int
}

// kinds has the word that starts a constant, by its tag.
var kinds = [...]string{
	classfile.TagUtf8: "utf8", classfile.TagClass: "class", classfile.TagString: "string", classfile.TagMethodType: "type",
	classfile.TagInteger: "int", classfile.TagLong: "long", classfile.TagFloat: "float", classfile.TagDouble: "double",
	classfile.TagFieldref: "field", classfile.TagMethodref: "method", classfile.TagInterfaceMethodref: "imethod",
	classfile.TagNameAndType: "nat", classfile.TagMethodHandle: "handle", classfile.TagInvokeDynamic: "indy", classfile.TagDynamic: "condy",
}

// tagOf returns the tag for a kind of constant, or 0.
func tagOf(kind string) byte { return byte(max(slices.Index(kinds[:], kind), 0)) }

// index returns the index of a constant, which it adds if need be. A number stands for itself.
func (p *pool) index(constant string) int {
	if index, ok := p.indexes[constant]; ok {
		return index
	}
	kind, value, _ := strings.Cut(constant, ":")
	first, rest, _ := strings.Cut(value, ":")
	entry, size := buffer{tagOf(kind)}, 1
	switch kind {
	case "utf8":
		entry.u2(len(value))
		entry = append(entry, value...)
	case "class", "string", "type":
		entry.u2(p.index("utf8:" + value))
	case "int":
		entry.u4(number(value))
	case "float":
		entry.u4(int(math.Float32bits(float32(must(strconv.ParseFloat(value, 32))))))
	case "long":
		entry, size = binary.BigEndian.AppendUint64(entry, uint64(number(value))), 2
	case "double":
		entry, size = binary.BigEndian.AppendUint64(entry, math.Float64bits(must(strconv.ParseFloat(value, 64)))), 2
	case "nat":
		entry.u2(p.index("utf8:"+first), p.index("utf8:"+rest))
	case "field", "method", "imethod":
		class, member, _ := strings.Cut(value, ".")
		entry.u2(p.index("class:"+class), p.index("nat:"+member))
	case "handle":
		entry.u1(number(first))
		entry.u2(p.index(rest))
	case "indy", "condy":
		entry.u2(number(first), p.index("nat:"+rest))
	default:
		return number(constant)
	}
	p.indexes[constant] = p.count
	p.entries, p.count = append(p.entries, entry...), p.count+size
	return p.indexes[constant]
}

func (p *pool) attribute(name string, body buffer) (b buffer) {
	b.u2(p.index("utf8:" + name))
	b.u4(len(body))
	return append(b, body...)
}

func (p *pool) attributes(sources []string) (all []buffer) {
	for _, source := range sources {
		var body buffer
		words := strings.Fields(source)
		for _, word := range words[1:] {
			if value, ok := strings.CutPrefix(word, "byte:"); ok {
				body.u1(number(value))
			} else {
				body.u2(p.index(word))
			}
		}
		all = append(all, p.attribute(words[0], body))
	}
	return all
}
