package classfile

import (
	"fmt"
	"slices"
)

// previewMinor marks a class that depends on the preview features of its release (JVMS §4.1).
const previewMinor = 0xffff

// Check makes the format checks of JVMS §4.8. MaxMajor is the newest version that the class library
// supports, and preview says whether its preview features are enabled.
func (f *File) Check(maxMajor uint16, preview bool) error {
	return (&checker{File: f}).check(maxMajor, preview)
}

// CheckLeniently is Check without the rules on the spelling of names and against members that are declared twice,
// which the VM does not need in order to run a class. It is for a user who has turned verification off.
func (f *File) CheckLeniently(maxMajor uint16, preview bool) error {
	return (&checker{File: f, lenient: true}).check(maxMajor, preview)
}

// CheckVersion is the part of Check that even a trusted class needs.
func (f *File) CheckVersion(maxMajor uint16, preview bool) error {
	var format string
	switch {
	case f.Major < Java1:
		format = "%[1]s (class file version %[2]d.%[3]d) was compiled with an invalid major version"
	case f.Major > maxMajor:
		format = "%[1]s has been compiled by a more recent version of the Java Runtime (class file version %[2]d.%[3]d), " +
			"this version of the Java Runtime only recognizes class file versions up to %[4]d.0"
	case f.Major < Java12 || f.Minor == 0:
		return nil
	case f.Minor != previewMinor:
		format = "%[1]s (class file version %[2]d.%[3]d) was compiled with an invalid non-zero minor version"
	case f.Major != maxMajor:
		format = "%[1]s (class file version %[2]d.%[3]d) was compiled with preview features that are unsupported. " +
			"This version of the Java Runtime only recognizes preview features for class file version %[4]d.65535"
	case !preview:
		format = "Preview features are not enabled for %[1]s (class file version %[2]d.%[3]d). Try running with '--enable-preview'"
	default:
		return nil
	}
	return &Error{UnsupportedClassVersionError, fmt.Sprintf(format, f.Name, f.Major, f.Minor, maxMajor)}
}

// A checker keeps the first fault that it finds, and goes on safely after it.
type checker struct {
	*File
	lenient       bool
	bootstraps    int        // how many bootstrap methods the pool needs
	locals, typed []localKey // rows of the current method's local-variable tables
	err           *Error
}

// reject records a ClassFormatError.
func (c *checker) reject(format string, args ...any) {
	if c.err == nil {
		c.err = &Error{ClassFormatError, fmt.Sprintf(format, args...)}
	}
}

// fail is reject for the usual message, which ends by naming the class.
func (c *checker) fail(format string, args ...any) {
	c.reject(format+" in class file %s", append(args, c.Name)...)
}

// expect fails unless the pool has the tag at index, which is the format's only argument.
func (c *checker) expect(index uint16, tag Tag, format string) {
	if c.Pool.Tag(index) != tag {
		c.fail(format, index)
	}
}

// expectOptional is expect for an index that may be 0.
func (c *checker) expectOptional(index uint16, tag Tag, format string) {
	if index != 0 {
		c.expect(index, tag, format)
	}
}

func (c *checker) check(maxMajor uint16, preview bool) error {
	if err := c.CheckVersion(maxMajor, preview); err != nil {
		return err
	}
	c.classFlags(c.Flags)
	for _, step := range [...]func(*checker){(*checker).pool, (*checker).supertypes, (*checker).fields, (*checker).methods, (*checker).classAttributes} {
		if c.err == nil {
			step(c)
		}
	}
	if c.err != nil {
		return c.err
	}
	return nil
}

func (c *checker) supertypes() {
	const object = "java/lang/Object"
	switch {
	case c.Name[0] == '[':
		c.fail("Bad class name")
	case c.Super == "" && c.Name != object:
		c.fail("Invalid superclass index 0")
	case c.Super != "" && c.Super[0] == '[':
		c.fail("Bad superclass name")
	case c.Flags.IsInterface() && c.Super != object:
		c.fail("Interfaces must have java.lang.Object as superclass")
	}
	for _, name := range c.Interfaces {
		if name[0] == '[' {
			c.fail("Bad interface name")
		}
	}
	if name, found := repeated(c.Interfaces, func(name *string) string { return *name }); found {
		c.fail(`Duplicate interface name "%s"`, name)
	}
}

func (c *checker) fields() {
	for i := range c.Fields {
		field := &c.Fields[i]
		c.fieldFlags(field.Flags)
		c.field(field.Name, field.Descriptor)
		c.fieldAttributes(field)
	}
	c.distinct("field", c.Fields)
}

func (c *checker) methods() {
	for i := range c.Methods {
		method := &c.Methods[i]
		c.methodName(method.Name)
		c.methodFlags(method)
		slots := c.methodDescriptor(method.Name, method.Descriptor)
		if !method.Flags.IsStatic() {
			slots++
		}
		if slots > maxParameterSlots {
			c.fail("Too many arguments in method signature")
		}
		c.methodAttributes(method, slots)
	}
	c.distinct("method", c.Methods)
}

func (c *checker) distinct(kind string, members []Member) {
	type signature struct{ name, descriptor string }
	if s, found := repeated(members, func(m *Member) signature { return signature{m.Name, m.Descriptor} }); found && !c.lenient {
		c.fail(`Duplicate %s name "%s" with signature "%s"`, kind, s.name, s.descriptor)
	}
}

// repeated returns a key that two items share.
func repeated[T any, K comparable](items []T, key func(*T) K) (K, bool) {
	// Most lists are short, and comparing every pair needs no memory.
	var few [24]K
	var many map[K]struct{}
	if len(items) > len(few) {
		many = make(map[K]struct{}, len(items))
	}
	for i := range items {
		k := key(&items[i])
		if many == nil {
			if few[i] = k; slices.Contains(few[:i], k) {
				return k, true
			}
		} else if many[k] = struct{}{}; len(many) == i {
			return k, true
		}
	}
	return few[0], false
}
