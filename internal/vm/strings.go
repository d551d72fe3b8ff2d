package vm

import (
	"slices"
	"unicode/utf16"
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// Go strings come in two encodings here: text is UTF-8, and a symbol, such as the name of a class or a member,
// is modified UTF-8 (JVMS §4.4.7). Whatever these functions allocate is kept as a handle.

var (
	stringValue = &RefField{"java/lang/String", "value"}
	stringCoder = &Field[int8]{"java/lang/String", "coder"}
)

const (
	coderLatin1 = 0
	coderUTF16  = 1
)

// NewString returns a String for text.
func (t *Thread) NewString(text string) (heap.Ref, error) {
	if isASCII(text) {
		return t.newString(unsafe.Slice(unsafe.StringData(text), len(text)), coderLatin1)
	}
	return t.NewStringUTF16(utf16.Encode([]rune(text)))
}

// NewSymbol returns a String for a symbol.
func (t *Thread) NewSymbol(symbol string) (heap.Ref, error) {
	if isASCII(symbol) {
		return t.NewString(symbol)
	}
	return t.NewStringUTF16(classfile.DecodeUTF16(symbol))
}

// NewStringUTF16 returns a String with the given chars.
func (t *Thread) NewStringUTF16(chars []uint16) (heap.Ref, error) {
	if slices.ContainsFunc(chars, func(c uint16) bool { return c > 0xff }) {
		return t.newString(unsafe.Slice((*byte)(unsafe.Pointer(&chars[0])), 2*len(chars)), coderUTF16)
	}
	latin1 := make([]byte, len(chars))
	for i, c := range chars {
		latin1[i] = byte(c)
	}
	return t.newString(latin1, coderLatin1)
}

// NewStrings returns a String[] for texts.
func (t *Thread) NewStrings(texts []string) (heap.Ref, error) {
	return NewArrayFrom(t, "java/lang/String", texts, t.NewString)
}

// newString does not initialise String, whose own initialiser has string constants.
func (t *Thread) newString(data []byte, coder int8) (heap.Ref, error) {
	value, err := NewPrimitives(t, bytecode.TByte, data)
	if err != nil {
		return heap.Null, err
	}
	class := t.stringClass()
	s, err := t.allocate(class, uintptr(class.InstanceSize), 0)
	if err == nil {
		stringValue.Set(t, s, value)
		stringCoder.Set(t, s, coder)
	}
	return s, err
}

func (t *Thread) stringClass() *meta.Class { return t.namedField(stringValue).Class }

// Text returns a String as text, with U+FFFD for each unpaired surrogate. Null gives "".
func (t *Thread) Text(s heap.Ref) string {
	if ascii, ok := t.ascii(s); ok {
		return ascii
	}
	return string(utf16.Decode(t.Chars(s)))
}

// Symbol returns a String as a symbol. Null gives "".
func (t *Thread) Symbol(s heap.Ref) string {
	if ascii, ok := t.ascii(s); ok {
		return ascii
	}
	return classfile.EncodeUTF16(t.Chars(s))
}

// Chars returns a copy of the chars of a String.
func (t *Thread) Chars(s heap.Ref) []uint16 {
	data := t.Bytes(stringValue.Get(t, s))
	if stringCoder.Get(t, s) == coderUTF16 {
		return slices.Clone(unsafe.Slice((*uint16)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/2))
	}
	chars := make([]uint16, len(data))
	for i, b := range data {
		chars[i] = uint16(b)
	}
	return chars
}

// ascii returns a String that reads the same in both encodings.
func (t *Thread) ascii(s heap.Ref) (string, bool) {
	if s == heap.Null {
		return "", true
	}
	if stringCoder.Get(t, s) != coderLatin1 {
		return "", false
	}
	text := string(t.Bytes(stringValue.Get(t, s)))
	return text, isASCII(text)
}

// isASCII leaves out NUL, which modified UTF-8 spells in two bytes.
func isASCII(s string) bool {
	for i := range len(s) {
		if s[i]-1 >= 0x7f {
			return false
		}
	}
	return true
}
