package classfile

import (
	"strings"
	"unicode"
	"unicode/utf16"
)

const (
	// MaxDimensions is the most dimensions that an array type may have (JVMS §4.3.2).
	MaxDimensions     = 255
	maxParameterSlots = 255
)

// A nameKind selects the rules of JVMS §4.2.
type nameKind uint8

const (
	fieldName nameKind = iota
	methodName
	className
)

func (c *checker) legalName(name string, kind nameKind) bool {
	if c.Major < Java5 {
		return legalOldName(name, kind)
	}
	for i := range len(name) {
		switch name[i] {
		case '.', ';', '[':
			return false
		case '/':
			if kind != className || i == 0 || i == len(name)-1 || name[i-1] == '/' {
				return false
			}
		case '<', '>':
			if kind == methodName {
				return false
			}
		}
	}
	return name != ""
}

// legalOldName applies the rule from before Java 5: names are made of Java identifiers.
func legalOldName(name string, kind nameKind) bool {
	for i, r := range utf16.Decode(DecodeUTF16(name)) {
		switch {
		case r >= 'a' && r <= 'z', r >= 'A' && r <= 'Z', r == '_', r == '$', r == '/' && kind == className:
		case r < 0x80:
			if i == 0 || (r < '0' || r > '9') && r != 0 {
				return false
			}
		case unicode.In(r, unicode.L, unicode.Nl, unicode.Sc, unicode.Pc):
		case i == 0 || !unicode.In(r, unicode.Nd, unicode.Mc, unicode.Mn, unicode.Cf, unicode.Cc):
			return false
		}
	}
	return name != "" && !strings.Contains(name, "//")
}

// skipType returns what follows the field descriptor at the start of s.
func (c *checker) skipType(s string) (rest string, ok bool) {
	dimensions := 0
	for dimensions < len(s) && s[dimensions] == '[' {
		dimensions++
	}
	if dimensions > MaxDimensions {
		c.fail("Array type descriptor has more than 255 dimensions")
	}
	if s = s[dimensions:]; s == "" {
		return "", false
	}
	switch s[0] {
	case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z':
		return s[1:], true
	case 'L':
		if end := strings.IndexByte(s, ';'); end > 0 {
			if c.legalName(s[1:end], className) {
				return s[end+1:], true
			}
			if c.Major >= Java5 {
				c.fail("Class name is empty or contains illegal character in descriptor")
			}
		}
	}
	return "", false
}

func (c *checker) isType(s string) bool {
	rest, ok := c.skipType(s)
	return ok && rest == ""
}

func (c *checker) className(name string) {
	legal := name != ""
	if legal && name[0] == '[' {
		legal = c.isType(name)
	} else if !c.lenient {
		legal = c.legalName(name, className)
	}
	if !legal {
		c.fail(`Illegal class name "%s"`, name)
	}
}

func (c *checker) fieldName(name string) {
	if !c.lenient && !c.legalName(name, fieldName) {
		c.reject(`Illegal field name "%s" in class %s`, name, c.Name)
	}
}

func (c *checker) methodName(name string) {
	if !c.lenient && name != "<init>" && name != "<clinit>" && !c.legalName(name, methodName) {
		c.reject(`Illegal method name "%s" in class %s`, name, c.Name)
	}
}

func (c *checker) field(name, descriptor string) {
	if c.fieldName(name); !c.isType(descriptor) {
		c.illegalSignature("Field", name, descriptor)
	}
}

// methodDescriptor checks a descriptor, and returns how many slots its parameters take.
func (c *checker) methodDescriptor(name, descriptor string) (slots int) {
	rest, ok := strings.CutPrefix(descriptor, "(")
	for ok && rest != "" && rest[0] != ')' {
		slots += Slots(rest)
		rest, ok = c.skipType(rest)
	}
	switch {
	case !ok || rest == "":
		ok = false
	case name == "<clinit>" && c.Major >= Java7:
		ok = descriptor == "()V"
	case rest != ")V":
		ok = !strings.HasPrefix(name, "<") && c.isType(rest[1:])
	}
	if !ok {
		c.illegalSignature("Method", name, descriptor)
	}
	return slots
}

func (c *checker) illegalSignature(kind, name, descriptor string) {
	c.reject(`%s "%s" in class %s has illegal signature "%s"`, kind, name, c.Name, descriptor)
}
