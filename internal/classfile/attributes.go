package classfile

import "encoding/binary"

// Attributes is an attribute table as it lies in the file, without its count.
type Attributes []byte

// all yields the name index and body of each attribute.
func (a Attributes) all(yield func(uint16, []byte) bool) {
	for len(a) > 0 {
		end := 6 + binary.BigEndian.Uint32(a[2:])
		if !yield(binary.BigEndian.Uint16(a), a[6:end:end]) {
			return
		}
		a = a[end:]
	}
}

// Attribute returns the body of the first attribute with the name, or nil if there is none.
// The body of an empty attribute is not nil.
func (f *File) Attribute(attrs Attributes, name string) []byte {
	for index, body := range attrs.all {
		if f.Pool.Utf8(index) == name {
			return body
		}
	}
	return nil
}

// open returns a reader of the named attribute. That of a missing one yields zeros.
func (f *File) open(attrs Attributes, name string) reader {
	return reader{data: f.Attribute(attrs, name)}
}

// openSince is open for an attribute that means nothing before a certain version (JVMS §4.7).
func (f *File) openSince(major uint16, attrs Attributes, name string) reader {
	if f.Major < major {
		return reader{}
	}
	return f.open(attrs, name)
}

// table reads a counted table whose rows take at least size bytes. It is nil if the count is missing.
func table[T any](r *reader, size int, read func() T) []T {
	n := r.count(size)
	if r.short {
		return nil
	}
	rows := make([]T, n)
	for i := range rows {
		rows[i] = read()
	}
	return rows
}

func indexes(r reader) []uint16 { return table(&r, 2, r.u2) }

// SourceFile returns the name of the source file, or "".
func (f *File) SourceFile() string {
	r := f.open(f.Attributes, "SourceFile")
	return f.Pool.Utf8(r.u2())
}

// Signature returns the generic signature among the attributes of a class, member or record component, or "".
func (f *File) Signature(attrs Attributes) string {
	r := f.openSince(Java5, attrs, "Signature")
	return f.Pool.Utf8(r.u2())
}

// ConstantValue returns the pool index of a static field's initial value, or 0.
func (f *File) ConstantValue(field *Member) uint16 {
	if !field.Flags.IsStatic() {
		return 0
	}
	r := f.open(field.Attributes, "ConstantValue")
	return r.u2()
}

// Exceptions returns the pool indexes of the classes that a method declares it throws.
func (f *File) Exceptions(method *Member) []uint16 {
	return indexes(f.open(method.Attributes, "Exceptions"))
}

// InnerClass is a row of the InnerClasses attribute.
type InnerClass struct {
	Inner, Outer uint16 // pool indexes of classes; Outer is 0 unless Inner is a member
	Name         string // the simple name; empty for an anonymous class
	Flags        Flags
}

// InnerClasses returns the nested classes that the file mentions.
func (f *File) InnerClasses() []InnerClass {
	r := f.open(f.Attributes, "InnerClasses")
	return table(&r, 8, func() InnerClass {
		return InnerClass{r.u2(), r.u2(), f.Pool.Utf8(r.u2()), Flags(r.u2())}
	})
}

// EnclosingMethod returns the pool index of the class that encloses a local or anonymous class,
// or 0, and the enclosing method if there is one.
func (f *File) EnclosingMethod() (class uint16, name, descriptor string) {
	r := f.openSince(Java5, f.Attributes, "EnclosingMethod")
	class = r.u2()
	name, descriptor = f.Pool.NameAndType(r.u2())
	return class, name, descriptor
}

// NestHost returns the pool index of the host that the class claims, or 0.
func (f *File) NestHost() uint16 {
	r := f.openSince(Java11, f.Attributes, "NestHost")
	return r.u2()
}

// NestMembers returns the pool indexes of the classes that this one hosts.
func (f *File) NestMembers() []uint16 {
	return indexes(f.openSince(Java11, f.Attributes, "NestMembers"))
}

// PermittedSubclasses returns the pool indexes of a sealed class's subclasses. It is nil only if
// the class is not sealed.
func (f *File) PermittedSubclasses() []uint16 {
	return indexes(f.openSince(Java17, f.Attributes, "PermittedSubclasses"))
}

// RecordComponent is a component of a record class.
type RecordComponent struct {
	Name, Descriptor string
	Attributes       Attributes
}

// Record returns the components of a record. It is nil only if there is no Record attribute.
func (f *File) Record() []RecordComponent {
	r := f.openSince(Java16, f.Attributes, "Record")
	return table(&r, 6, func() RecordComponent {
		return RecordComponent{f.Pool.Utf8(r.u2()), f.Pool.Utf8(r.u2()), r.attributes()}
	})
}

// BootstrapMethod holds the pool indexes of a bootstrap method's handle and static arguments.
type BootstrapMethod struct {
	Method    uint16
	Arguments []uint16
}

// BootstrapMethods returns the table that Dynamic and InvokeDynamic entries refer to.
func (f *File) BootstrapMethods() []BootstrapMethod {
	r := f.openSince(Java7, f.Attributes, "BootstrapMethods")
	return table(&r, 4, func() BootstrapMethod { return BootstrapMethod{r.u2(), table(&r, 2, r.u2)} })
}

// MethodParameter is a row of the MethodParameters attribute. Check leaves it alone, because
// reflection reports its faults.
type MethodParameter struct {
	NameIndex uint16 // 0 for a parameter without a name
	Flags     Flags
}

// MethodParameters returns a method's formal parameters. It is nil only if the attribute is missing.
func (f *File) MethodParameters(method *Member) []MethodParameter {
	r := f.open(method.Attributes, "MethodParameters")
	n := int(r.u1())
	if r.short || 4*n > len(r.data) {
		return nil
	}
	parameters := make([]MethodParameter, n)
	for i := range parameters {
		parameters[i] = MethodParameter{r.u2(), Flags(r.u2())}
	}
	return parameters
}
