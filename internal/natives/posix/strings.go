//go:build linux

package posix

import (
	"strings"
	"unicode/utf8"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

// The system's strings are bytes in the encoding that sun.jnu.encoding names. ASCII reads the same in all that
// Linux offers; for the rest the library's own charsets do the work.

var (
	systemProperties = &vm.RefField{Class: "java/lang/System", Name: "props"}
	getProperty      = &vm.MethodName{Class: "java/util/Properties", Name: "getProperty", Descriptor: "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;"}
	stringGetBytes   = &vm.MethodName{Class: "java/lang/String", Name: "getBytes", Descriptor: "(Ljava/lang/String;)[B"}
	stringFromBytes  = &vm.MethodName{Class: "java/lang/String", Name: "<init>", Descriptor: "([BLjava/lang/String;)V"}
)

// Encode returns a String as the system takes it, which is up to its first NUL. It throws for null.
func Encode(t *vm.Thread, s heap.Ref) (string, error) {
	if s == heap.Null {
		return "", vm.ErrNull
	}
	text := t.Text(s)
	if !isASCII(text) {
		name, err := encoding(t)
		if err != nil {
			return "", err
		}
		encoded, err := stringGetBytes.Call(t, vm.Object(s), name)
		if err != nil {
			return "", err
		}
		text = string(t.Bytes(encoded.Ref()))
	}
	text, _, _ = strings.Cut(text, "\x00")
	return text, nil
}

// Decode returns the String for one of the system's.
func Decode(t *vm.Thread, text string) (heap.Ref, error) {
	if isASCII(text) {
		return t.NewString(text)
	}
	name, err := encoding(t)
	if err != nil {
		return heap.Null, err
	}
	encoded, err := t.NewBytes([]byte(text))
	if err != nil {
		return heap.Null, err
	}
	return stringFromBytes.New(t, vm.Object(encoded), name)
}

// DecodeAll returns a String[] for some of the system's strings.
func DecodeAll(t *vm.Thread, texts []string) (heap.Ref, error) {
	return vm.NewArrayFrom(t, "java/lang/String", texts, func(text string) (heap.Ref, error) { return Decode(t, text) })
}

func encoding(t *vm.Thread) (vm.Value, error) { return Property(t, "sun.jnu.encoding", "UTF-8") }

// Property returns a system property as a String, with no check by a security manager.
func Property(t *vm.Thread, name, fallback string) (vm.Value, error) {
	words, err := t.NewStrings([]string{name, fallback})
	if err != nil {
		return 0, err
	}
	properties := systemProperties.Get(t, heap.Null)
	return getProperty.Call(t, vm.Object(properties), vm.Object(t.Element(words, 0)), vm.Object(t.Element(words, 1)))
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// CString returns a copy of the string that ends with NUL at an address outside Go's heap.
func CString(address int64) string {
	n := 0
	for *heap.Raw[byte](uintptr(address) + uintptr(n)) != 0 {
		n++
	}
	return string(heap.RawBytes(address, n))
}
