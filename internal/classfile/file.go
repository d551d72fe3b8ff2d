// Package classfile reads class files (JVMS §4). Parse finds the structure without copying: every
// name is a Go string of raw modified UTF-8 that views the class's bytes, and attributes are
// decoded only when asked for. Check makes the format checks that untrusted classes need.
// It imports only the standard library.
package classfile

import (
	"fmt"
	"unsafe"
)

// File is a parsed class file. It is immutable, and so safe for concurrent use.
type File struct {
	Minor, Major    uint16
	Pool            Pool
	Flags           Flags
	ThisIndex       uint16
	Name, Super     string // Super is empty for java/lang/Object
	Interfaces      []string
	Fields, Methods []Member
	Attributes      Attributes
}

// Member is a field or a method.
type Member struct {
	Flags            Flags
	Name, Descriptor string
	Attributes       Attributes
}

// The major versions at which the rules change.
const (
	Java1  = 45
	Java4  = 48
	Java5  = 49
	Java6  = 50
	Java7  = 51
	Java8  = 52
	Java9  = 53
	Java11 = 55
	Java12 = 56
	Java16 = 60
	Java17 = 61
)

// The Java classes of the errors that a class file can cause.
const (
	ClassFormatError             = "java/lang/ClassFormatError"
	UnsupportedClassVersionError = "java/lang/UnsupportedClassVersionError"
	NoClassDefFoundError         = "java/lang/NoClassDefFoundError"
	VerifyError                  = "java/lang/VerifyError"
)

// Error describes the Java error to throw for a bad class file.
type Error struct {
	Class   string // internal name of a subclass of LinkageError
	Message string
}

func (e *Error) Error() string { return e.Class + ": " + e.Message }

const magic = 0xCAFEBABE

// Parse reads the structure of a class file. It is safe on any input, but only Check tells whether
// the result is well formed. The File views data, which must never change afterwards.
func Parse(data []byte) (*File, error) { return ParseNamed("", data) }

// Version returns as much of a File as CheckVersion needs, or nil if data does not start as a class file does.
func Version(name string, data []byte) *File {
	r := reader{data: data}
	if m, minor, major := r.u4(), r.u2(), r.u2(); m == magic && !r.short {
		return &File{Name: name, Minor: minor, Major: major}
	}
	return nil
}

// ParseNamed is Parse for a caller that expects a certain class. The name serves only in the
// messages of faults that are found before the file has named itself.
func ParseNamed(name string, data []byte) (*File, error) {
	if name == "" {
		name = "<Unknown>"
	}
	p := parser{reader: reader{data: data}, file: &File{Name: name}}
	p.parse()
	switch {
	case p.err != nil:
		return nil, p.err
	case p.short:
		return nil, &Error{ClassFormatError, "Truncated class file"}
	}
	return p.file, nil
}

type parser struct {
	reader
	file *File
	err  *Error
}

// fail records the first fault, unless it merely follows from the zeros read past the end.
func (p *parser) fail(format string, value any) {
	if p.ok() {
		p.err = &Error{ClassFormatError, fmt.Sprintf(format, value) + " in class file " + p.file.Name}
	}
}

func (p *parser) ok() bool { return p.err == nil && !p.short }

func (p *parser) parse() {
	f := p.file
	if m := p.u4(); m != magic && len(p.data) >= 8 {
		p.fail("Incompatible magic value %d", m)
		return
	}
	f.Minor, f.Major = p.u2(), p.u2()
	if p.pool(); !p.ok() {
		return
	}
	f.Flags, f.ThisIndex = Flags(p.u2()), p.u2()
	if name := p.class(f.ThisIndex, "Invalid this class index %d in constant pool"); p.ok() {
		f.Name = name
	}
	if super := p.u2(); super != 0 {
		f.Super = p.class(super, "Invalid superclass index %d")
	}
	f.Interfaces = make([]string, p.count(2))
	for i := range f.Interfaces {
		f.Interfaces[i] = p.class(p.u2(), "Interface name has bad constant pool index %d")
	}
	f.Fields = p.members("Invalid constant pool index %d for field name", "Invalid constant pool index %d for field signature")
	f.Methods = p.members("Illegal constant pool index %d for method name", "Illegal constant pool index %d for method signature")
	f.Attributes = p.attributes()
	f.implyFlags()
	if p.pos != len(p.data) && p.ok() {
		p.err = &Error{ClassFormatError, "Extra bytes at the end of class file " + f.Name}
	}
}

// implyFlags sets the flags that old compilers could leave out, and drops those that a class
// initialiser ignores (JVMS §2.9.2, §4.6).
func (f *File) implyFlags() {
	if f.Major < Java6 && f.Flags.IsInterface() {
		f.Flags |= AccAbstract
	}
	for i := range f.Methods {
		if m := &f.Methods[i]; m.Name == "<clinit>" {
			if m.Flags &= AccStatic; f.Major < Java7 {
				m.Flags = AccStatic
			}
		}
	}
}

func (p *parser) pool() {
	count := p.count(0)
	if count == 0 {
		p.fail("Illegal constant pool size %d", count)
		return
	}
	data, pos := p.data, p.pos
	if 3*(count-1) > len(data)-pos {
		p.short = true
		return
	}
	offsets := make([]uint32, count)
	for i := 1; i < count; i++ {
		if pos+3 > len(data) {
			p.short = true
			return
		}
		offsets[i] = uint32(pos)
		switch tag := Tag(data[pos]); tag {
		case TagUtf8:
			pos += 3 + int(data[pos+1])<<8 + int(data[pos+2])
		case TagClass, TagString, TagMethodType, TagModule, TagPackage:
			pos += 3
		case TagMethodHandle:
			pos += 4
		case TagInteger, TagFloat, TagFieldref, TagMethodref, TagInterfaceMethodref, TagNameAndType, TagDynamic, TagInvokeDynamic:
			pos += 5
		case TagLong, TagDouble:
			pos += 9
			if i++; i == count {
				p.fail("Invalid constant pool entry %d", i-1)
			}
		default:
			p.fail("Unknown constant tag %d", uint8(tag))
			return
		}
	}
	p.bytes(pos - p.pos)
	p.file.Pool = Pool{unsafe.String(unsafe.SliceData(data), len(data)), offsets}
}

func (p *parser) class(index uint16, fault string) string {
	name := p.file.Pool.Class(index)
	if name == "" {
		p.fail(fault, index)
	}
	return name
}

func (p *parser) utf8(fault string) string {
	index := p.u2()
	s := p.file.Pool.Utf8(index)
	if s == "" && p.file.Pool.Tag(index) != TagUtf8 {
		p.fail(fault, index)
	}
	return s
}

func (p *parser) members(badName, badDescriptor string) []Member {
	members := make([]Member, p.count(8))
	for i := range members {
		m := &members[i]
		m.Flags = Flags(p.u2())
		m.Name = p.utf8(badName)
		m.Descriptor = p.utf8(badDescriptor)
		m.Attributes = p.attributes()
	}
	return members
}

// Bytes returns the class file that f views. The caller must not change it.
func (f *File) Bytes() []byte {
	return unsafe.Slice(unsafe.StringData(f.Pool.data), len(f.Pool.data))
}
