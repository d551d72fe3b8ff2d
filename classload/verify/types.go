package verify

import (
	"strconv"
	"sync"

	"jvm.example/jvm/internal/classfile"
)

// A vtype is a verification type (JVMS §4.10.1.2): a sort in the top byte, and a number whose meaning the sort gives.
type vtype uint32

const (
	sortSimple        vtype = iota << 24
	sortReference           // a class, interface or array; the number indexes typeTable.names
	sortUninitialized       // the number is the index of the new instruction
	sortReturnAddress       // the number is the entry of the subroutine

	numberMask = 1<<24 - 1
)

// A long or double takes two slots, of which the second has a type of its own.
const (
	top vtype = iota
	integer
	float
	double
	long
	null
	uninitializedThis
	doubleSecond
	longSecond
)

// Every type table begins with these.
const (
	object = sortReference + iota
	throwable
	cloneable
	serializable
	str
)

func (t vtype) sort() vtype { return t &^ numberMask }

func (t vtype) number() int { return int(t & numberMask) }

func (t vtype) isInitialized() bool { return t == null || t.sort() == sortReference }

func (t vtype) isUninitialized() bool { return t == uninitializedThis || t.sort() == sortUninitialized }

func (t vtype) isReference() bool { return t.isInitialized() || t.isUninitialized() }

func (t vtype) isSecond() bool { return t == longSecond || t == doubleSecond }

// second returns the type of the slot that follows t, or top if t takes only one.
func (t vtype) second() vtype {
	if t == long || t == double {
		return t - double + doubleSecond
	}
	return top
}

// appendSlots appends the one or two slots of a value.
func appendSlots(slots []vtype, t vtype) []vtype {
	if second := t.second(); second != top {
		return append(slots, t, second)
	}
	return append(slots, t)
}

// primitive returns the type for a descriptor's letter, which the opcode table uses too.
func primitive(letter byte) vtype {
	switch letter {
	case 'J':
		return long
	case 'F':
		return float
	case 'D':
		return double
	}
	return integer
}

// A typeTable numbers the reference types of one class, and remembers those of its constants.
type typeTable struct {
	constants      *classfile.Pool
	names          []string // as a Class constant spells them
	byName         map[string]vtype
	parsed         []signature // by pool index; for a Class constant, start is its type
	signatureTypes []vtype
}

// A signature locates the slots of a descriptor in signatureTypes. A field has only a result.
type signature struct{ start, result, end uint32 }

func (s signature) split(types []vtype) (parameters, result []vtype) {
	return types[s.start:s.result], types[s.result:s.end]
}

// spareTables holds empty tables, since their memory is most of what verifying a class takes.
var spareTables = sync.Pool{New: func() any { return &typeTable{byName: map[string]vtype{}} }}

func newTypeTable(pool *classfile.Pool) *typeTable {
	t := spareTables.Get().(*typeTable)
	t.constants, t.parsed = pool, append(t.parsed, make([]signature, pool.Len())...)
	t.signatureTypes = append(t.signatureTypes, 0) // unused, to keep a parsed signature from being all zeros
	for _, name := range [...]string{"java/lang/Object", "java/lang/Throwable", "java/lang/Cloneable", "java/io/Serializable", "java/lang/String"} {
		t.named(name)
	}
	return t
}

func (t *typeTable) release() {
	clear(t.names)
	clear(t.byName)
	*t = typeTable{names: t.names[:0], byName: t.byName, parsed: t.parsed[:0], signatureTypes: t.signatureTypes[:0]}
	spareTables.Put(t)
}

// named returns the type with the name of a class or the descriptor of an array.
func (t *typeTable) named(name string) vtype {
	found, ok := t.byName[name]
	if !ok {
		found = sortReference + vtype(len(t.names))
		t.names, t.byName[name] = append(t.names, name), found
	}
	return found
}

// described returns the type of a field descriptor.
func (t *typeTable) described(descriptor string) vtype {
	switch descriptor[0] {
	case 'L':
		return t.named(descriptor[1 : len(descriptor)-1])
	case '[':
		return t.named(descriptor)
	}
	return primitive(descriptor[0])
}

// classAt returns the type that a Class constant names.
func (t *typeTable) classAt(index uint16) vtype {
	if t.parsed[index].start == 0 {
		t.parsed[index].start = uint32(t.named(t.constants.Class(index)))
	}
	return vtype(t.parsed[index].start)
}

// signatureAt returns the slots of the descriptor in a member reference or dynamic constant.
func (t *typeTable) signatureAt(index uint16) (parameters, result []vtype) {
	if t.parsed[index].start == 0 {
		t.parsed[index] = t.parseSignature(t.constants.Descriptor(index))
	}
	return t.parsed[index].split(t.signatureTypes)
}

func (t *typeTable) parseSignature(descriptor string) (s signature) {
	s.start = uint32(len(t.signatureTypes))
	if descriptor[0] == '(' {
		end := 1
		for parameter := range classfile.Parameters(descriptor) {
			t.signatureTypes = appendSlots(t.signatureTypes, t.described(parameter))
			end += len(parameter)
		}
		descriptor = descriptor[end+1:]
	}
	s.result = uint32(len(t.signatureTypes))
	if descriptor != "V" {
		t.signatureTypes = appendSlots(t.signatureTypes, t.described(descriptor))
	}
	s.end = uint32(len(t.signatureTypes))
	return s
}

// element returns the descriptor of an array type's components, or "" for any other type.
func (t *typeTable) element(array vtype) string {
	if array.sort() != sortReference || t.names[array.number()][0] != '[' {
		return ""
	}
	return t.names[array.number()][1:]
}

func (t *typeTable) isArray(array vtype) bool { return t.element(array) != "" }

// component returns the type of the components of an array of references, or top for any other type.
func (t *typeTable) component(array vtype) vtype {
	if element := t.element(array); len(element) > 1 {
		return t.described(element)
	}
	return top
}

func (t *typeTable) arrayOf(component vtype) vtype {
	name := t.names[component.number()]
	if t.isArray(component) {
		return t.named("[" + name)
	}
	return t.named("[L" + name + ";")
}

// spell returns a type as messages show it.
func (t *typeTable) spell(vt vtype) string {
	switch vt.sort() {
	case sortReference:
		return "'" + t.names[vt.number()] + "'"
	case sortUninitialized:
		return "uninitialized " + strconv.Itoa(vt.number())
	case sortReturnAddress:
		return "returnAddress"
	}
	return [...]string{"top", "integer", "float", "double", "long", "null", "uninitializedThis", "double_2nd", "long_2nd"}[vt]
}
