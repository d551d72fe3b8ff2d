package classfile

import "strings"

// pool checks every constant (JVMS §4.4): first what it points at, then what it spells.
func (c *checker) pool() {
	for i := 1; i < c.Pool.Len() && c.err == nil; i++ {
		c.links(uint16(i))
	}
	for i := 1; i < c.Pool.Len() && c.err == nil; i++ {
		c.spelling(uint16(i))
	}
}

func (c *checker) links(i uint16) {
	const invalid = "Invalid constant pool index %d"
	p := &c.Pool
	tag := p.Tag(i)
	if tag >= TagMethodHandle && tag <= TagInvokeDynamic && c.Major < Java7 || tag == TagDynamic && c.Major < Java11 {
		c.fail("Class file version does not support constant tag %d", uint8(tag))
	}
	switch tag {
	case TagUtf8:
		if !validUTF8(p.Utf8(i), c.Major < Java4) {
			c.fail("Illegal UTF8 string in constant pool")
		}
	case TagClass, TagString, TagMethodType:
		c.expect(p.half(i, 0), TagUtf8, invalid)
	case TagNameAndType:
		c.expect(p.half(i, 0), TagUtf8, invalid)
		c.expect(p.half(i, 2), TagUtf8, invalid)
	case TagFieldref, TagMethodref, TagInterfaceMethodref:
		c.expect(p.half(i, 0), TagClass, invalid)
		c.expect(p.half(i, 2), TagNameAndType, invalid)
	case TagDynamic, TagInvokeDynamic:
		c.bootstraps = max(c.bootstraps, int(p.half(i, 0))+1)
		c.expect(p.half(i, 2), TagNameAndType, invalid)
	case TagMethodHandle:
		c.methodHandle(i)
	case TagModule, TagPackage:
		c.fail("Unknown constant tag %d", uint8(tag))
	}
}

func (c *checker) methodHandle(i uint16) {
	kind, member := c.Pool.MethodHandle(i)
	tag := c.Pool.Tag(member)
	want, what := TagMethodref, "a method"
	switch kind {
	case RefGetField, RefGetStatic, RefPutField, RefPutStatic:
		want, what = TagFieldref, "a field"
	case RefInvokeStatic, RefInvokeSpecial:
		if c.Major >= Java8 && tag == TagInterfaceMethodref {
			want = tag
		}
	case RefInvokeInterface:
		want, what = TagInterfaceMethodref, "an interface method"
	case RefInvokeVirtual, RefNewInvokeSpecial:
	default:
		c.fail("Bad method handle kind at constant pool index %d", i)
	}
	if tag != want {
		c.reject("Invalid constant pool index %d in class file %s (not %s)", member, c.Name, what)
	}
}

func (c *checker) spelling(i uint16) {
	p := &c.Pool
	switch tag := p.Tag(i); tag {
	case TagClass:
		c.className(p.Class(i))
	case TagMethodType:
		c.methodDescriptor("", p.MethodType(i))
	case TagNameAndType:
		switch name, descriptor := p.NameAndType(i); {
		case name == "":
			c.reject("Illegal zero length constant pool entry at %d in class %s", p.half(i, 0), c.Name)
		case descriptor == "":
			c.reject("Illegal zero length constant pool entry at %d in class %s", p.half(i, 2), c.Name)
		case descriptor[0] == '(':
			c.methodName(name)
			c.methodDescriptor(name, descriptor)
		default:
			c.field(name, descriptor)
		}
	case TagFieldref, TagDynamic:
		if name, descriptor := p.NameAndType(p.half(i, 2)); strings.HasPrefix(descriptor, "(") {
			c.illegalSignature("Field", name, descriptor)
		}
	case TagMethodref, TagInterfaceMethodref, TagInvokeDynamic:
		name, descriptor := p.NameAndType(p.half(i, 2))
		if !strings.HasPrefix(descriptor, "(") {
			c.illegalSignature("Method", name, descriptor)
		}
		if tag == TagMethodref && strings.HasPrefix(name, "<") && name != "<init>" {
			c.fail("Bad method name at constant pool index %d", p.half(p.half(i, 2), 0))
		}
	case TagMethodHandle:
		kind, member := p.MethodHandle(i)
		name := p.half(p.half(member, 2), 0)
		if isInit := p.Utf8(name) == "<init>"; kind == RefNewInvokeSpecial && !isInit {
			c.fail("Bad constructor name at constant pool index %d", name)
		} else if kind >= RefInvokeVirtual && kind != RefNewInvokeSpecial && isInit {
			c.fail("Bad method name at constant pool index %d", name)
		}
	}
}
