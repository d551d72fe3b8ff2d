package bytecode

// BasicType is the type of a field, an array element or a result, with all reference types taken as one.
type BasicType uint8

// The basic types. TVoid comes last, so that the others can index a table of the types of values.
const (
	TBoolean BasicType = iota
	TByte
	TChar
	TShort
	TInt
	TLong
	TFloat
	TDouble
	TReference
	TVoid
)

// TypeOf returns the basic type of a field descriptor, or of V.
func TypeOf(descriptor string) BasicType {
	switch descriptor[0] {
	case 'Z':
		return TBoolean
	case 'B':
		return TByte
	case 'C':
		return TChar
	case 'S':
		return TShort
	case 'I':
		return TInt
	case 'J':
		return TLong
	case 'F':
		return TFloat
	case 'D':
		return TDouble
	case 'V':
		return TVoid
	}
	return TReference
}

// NewarrayType returns the element type that the operand of newarray names (JVMS §6.5).
func NewarrayType(atype int32) BasicType { return TypeOf("ZCFDBSIJ"[atype-4:]) }

// Letter returns the first letter of the type's descriptor, which is L for a reference.
func (t BasicType) Letter() byte { return "ZBCSIJFDLV"[t] }

// Shift returns the binary logarithm of the size of a field or element of the type.
func (t BasicType) Shift() uint8 { return "\x00\x00\x01\x01\x02\x03\x02\x03\x02\x00"[t] }

// Slots returns how many slots of a frame a value of the type takes.
func (t BasicType) Slots() int { return int("\x01\x01\x01\x01\x01\x02\x01\x02\x01\x00"[t]) }

// String returns the type's name in the Java language.
func (t BasicType) String() string {
	return [...]string{"boolean", "byte", "char", "short", "int", "long", "float", "double", "object", "void"}[t]
}
