package classfile

import "math/bits"

const (
	visibility = AccPublic | AccPrivate | AccProtected

	classFlags  = AccPublic | AccFinal | AccSuper | AccInterface | AccAbstract | AccSynthetic | AccAnnotation | AccEnum
	fieldFlags  = visibility | AccStatic | AccFinal | AccVolatile | AccTransient | AccSynthetic | AccEnum
	methodFlags = visibility | AccStatic | AccFinal | AccSynchronized | AccBridge | AccVarargs | AccNative | AccAbstract | AccStrict | AccSynthetic
)

func (f Flags) hasAll(mask Flags) bool { return f&mask == mask }

func (f Flags) visibilities() int { return bits.OnesCount16(uint16(f & visibility)) }

// since returns flags if the file is of the version or later, and otherwise none.
func (c *checker) since(major uint16, flags Flags) Flags {
	if c.Major < major {
		return 0
	}
	return flags
}

// classFlags checks the flags of the class or of a row of InnerClasses (JVMS §4.1).
func (c *checker) classFlags(flags Flags) {
	if flags&c.since(Java9, AccModule) != 0 && c.err == nil {
		c.err = &Error{NoClassDefFoundError, c.Name + " is not a class because access_flag ACC_MODULE is set"}
	}
	illegal := flags.hasAll(AccAbstract | AccFinal)
	if flags.IsInterface() {
		illegal = flags.IsFinal() || !flags.hasAll(c.since(Java6, AccAbstract)) || flags&c.since(Java5, AccSuper|AccEnum) != 0
	} else if flags&c.since(Java5, AccAnnotation) != 0 {
		illegal = true
	}
	if illegal {
		c.reject("Illegal class modifiers in class %s: 0x%X", c.Name, uint16(flags&classFlags))
	}
}

// fieldFlags follows JVMS §4.5.
func (c *checker) fieldFlags(flags Flags) {
	illegal := flags.visibilities() > 1 || flags.hasAll(AccFinal|AccVolatile)
	if c.Flags.IsInterface() {
		illegal = illegal || !flags.hasAll(AccPublic|AccStatic|AccFinal) || flags&(AccTransient|c.since(Java5, AccEnum)) != 0
	}
	if illegal {
		c.reject("Illegal field modifiers in class %s: 0x%X", c.Name, uint16(flags&fieldFlags))
	}
}

// methodFlags follows JVMS §4.6.
func (c *checker) methodFlags(m *Member) {
	flags := m.Flags
	if m.Name == "<clinit>" {
		if !flags.IsStatic() {
			c.fail("Method <clinit> is not static")
		}
		return
	}
	var required, forbidden Flags
	illegal := flags.visibilities() > 1
	if flags.IsAbstract() {
		strict := AccStrict &^ c.since(Java17, AccStrict)
		forbidden = AccPrivate | AccStatic | AccFinal | AccNative | c.since(Java5, AccSynchronized|strict)
	}
	switch {
	case c.Flags.IsInterface() && c.Major >= Java8:
		forbidden |= AccProtected | AccFinal | AccSynchronized | AccNative
		illegal = flags.visibilities() != 1
	case c.Flags.IsInterface():
		required = AccPublic | AccAbstract
		if c.Major < Java5 {
			forbidden, illegal = forbidden&^AccPrivate, false
		}
	case m.Name == "<init>":
		forbidden = AccStatic | AccFinal | AccSynchronized | AccNative | AccAbstract | c.since(Java5, AccBridge)
	}
	if illegal || !flags.hasAll(required) || flags&forbidden != 0 {
		c.reject("Method %s in class %s has illegal modifiers: 0x%X", m.Name, c.Name, uint16(flags&methodFlags))
	}
	if c.Flags.IsInterface() && m.Name == "<init>" {
		c.fail("Interface cannot have a method named <init>")
	}
}
