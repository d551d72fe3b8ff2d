package classfile

import "math"

// Tag is the kind of a constant-pool entry.
type Tag uint8

// The tags (JVMS §4.4). TagInvalid stands for index 0, for the entry after a long or double, and
// for any index past the end.
const (
	TagInvalid            Tag = 0
	TagUtf8               Tag = 1
	TagInteger            Tag = 3
	TagFloat              Tag = 4
	TagLong               Tag = 5
	TagDouble             Tag = 6
	TagClass              Tag = 7
	TagString             Tag = 8
	TagFieldref           Tag = 9
	TagMethodref          Tag = 10
	TagInterfaceMethodref Tag = 11
	TagNameAndType        Tag = 12
	TagMethodHandle       Tag = 15
	TagMethodType         Tag = 16
	TagDynamic            Tag = 17
	TagInvokeDynamic      Tag = 18
	TagModule             Tag = 19
	TagPackage            Tag = 20
)

// The kinds of method handle (JVMS §5.4.3.5).
const (
	RefGetField = 1 + iota
	RefGetStatic
	RefPutField
	RefPutStatic
	RefInvokeVirtual
	RefInvokeStatic
	RefInvokeSpecial
	RefNewInvokeSpecial
	RefInvokeInterface
)

// Pool is a constant pool. An accessor returns zero values for an index that holds no entry of its kind.
type Pool struct {
	data    string   // the whole class file
	offsets []uint32 // where each entry's tag is; 0 for an unusable index
}

// MemberRef is a Fieldref, Methodref or InterfaceMethodref.
type MemberRef struct {
	ClassIndex              uint16
	Class, Name, Descriptor string
}

// Len returns constant_pool_count: one more than the highest index.
func (p *Pool) Len() int { return len(p.offsets) }

// Tag returns the kind of entry i.
func (p *Pool) Tag(i uint16) Tag {
	if int(i) >= len(p.offsets) || p.offsets[i] == 0 {
		return TagInvalid
	}
	return Tag(p.data[p.offsets[i]])
}

// half returns the two bytes at an offset into entry i, counted from after its tag.
func (p *Pool) half(i uint16, offset uint32) uint16 {
	at := p.offsets[i] + 1 + offset
	return uint16(p.data[at])<<8 | uint16(p.data[at+1])
}

// number returns the size bytes of entry i, if it has the tag.
func (p *Pool) number(i uint16, tag Tag, size uint32) (bits uint64) {
	if p.Tag(i) == tag {
		for offset := uint32(0); offset < size; offset += 2 {
			bits = bits<<16 | uint64(p.half(i, offset))
		}
	}
	return bits
}

// text returns the Utf8 that entry i points at, if it has the tag.
func (p *Pool) text(i uint16, tag Tag) string {
	if p.Tag(i) != tag {
		return ""
	}
	return p.Utf8(p.half(i, 0))
}

// Utf8 returns the raw modified UTF-8 of entry i.
func (p *Pool) Utf8(i uint16) string {
	if p.Tag(i) != TagUtf8 {
		return ""
	}
	start := p.offsets[i] + 3
	return p.data[start : start+uint32(p.half(i, 0))]
}

// Class returns the name in a Class entry.
func (p *Pool) Class(i uint16) string { return p.text(i, TagClass) }

// String returns the modified UTF-8 of a String entry.
func (p *Pool) String(i uint16) string { return p.text(i, TagString) }

// MethodType returns the descriptor in a MethodType entry.
func (p *Pool) MethodType(i uint16) string { return p.text(i, TagMethodType) }

// Int returns the value of an Integer entry.
func (p *Pool) Int(i uint16) int32 { return int32(p.number(i, TagInteger, 4)) }

// Float returns the value of a Float entry.
func (p *Pool) Float(i uint16) float32 { return math.Float32frombits(uint32(p.number(i, TagFloat, 4))) }

// Long returns the value of a Long entry.
func (p *Pool) Long(i uint16) int64 { return int64(p.number(i, TagLong, 8)) }

// Double returns the value of a Double entry.
func (p *Pool) Double(i uint16) float64 { return math.Float64frombits(p.number(i, TagDouble, 8)) }

// NameAndType returns the parts of a NameAndType entry.
func (p *Pool) NameAndType(i uint16) (name, descriptor string) {
	if p.Tag(i) != TagNameAndType {
		return "", ""
	}
	return p.Utf8(p.half(i, 0)), p.Utf8(p.half(i, 2))
}

// Member returns the parts of a Fieldref, Methodref or InterfaceMethodref entry.
func (p *Pool) Member(i uint16) MemberRef {
	if tag := p.Tag(i); tag < TagFieldref || tag > TagInterfaceMethodref {
		return MemberRef{}
	}
	class := p.half(i, 0)
	name, descriptor := p.NameAndType(p.half(i, 2))
	return MemberRef{class, p.Class(class), name, descriptor}
}

// Descriptor returns the descriptor in a member reference, Dynamic or InvokeDynamic entry.
func (p *Pool) Descriptor(i uint16) string {
	switch p.Tag(i) {
	case TagFieldref, TagMethodref, TagInterfaceMethodref, TagDynamic, TagInvokeDynamic:
		if nameAndType := p.half(i, 2); p.Tag(nameAndType) == TagNameAndType {
			return p.Utf8(p.half(nameAndType, 2))
		}
	}
	return ""
}

// MethodHandle returns the kind (RefGetField and so on) of a MethodHandle entry and the index of its member.
func (p *Pool) MethodHandle(i uint16) (kind uint8, index uint16) {
	if p.Tag(i) != TagMethodHandle {
		return 0, 0
	}
	return p.data[p.offsets[i]+1], p.half(i, 1)
}

// Dynamic returns the parts of a Dynamic or InvokeDynamic entry. Bootstrap indexes BootstrapMethods.
func (p *Pool) Dynamic(i uint16) (bootstrap uint16, name, descriptor string) {
	if tag := p.Tag(i); tag != TagDynamic && tag != TagInvokeDynamic {
		return 0, "", ""
	}
	name, descriptor = p.NameAndType(p.half(i, 2))
	return p.half(i, 0), name, descriptor
}
