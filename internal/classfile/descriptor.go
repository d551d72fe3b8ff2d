package classfile

import (
	"iter"
	"strings"
)

// typeEnd returns the end of the field descriptor that begins at desc[start].
// Like the rest of this file, it needs a well-formed descriptor (JVMS §4.3).
func typeEnd(desc string, start int) int {
	for desc[start] == '[' {
		start++
	}
	if desc[start] == 'L' {
		start += strings.IndexByte(desc[start:], ';')
	}
	return start + 1
}

// Parameters yields the field descriptor of each parameter in a method descriptor.
func Parameters(desc string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := 1; desc[start] != ')'; {
			end := typeEnd(desc, start)
			if !yield(desc[start:end]) {
				return
			}
			start = end
		}
	}
}

// ReturnType returns the result of a method descriptor: a field descriptor or "V".
func ReturnType(desc string) string {
	// A class name may hold a parenthesis, so searching for one would not do.
	end := 1
	for desc[end] != ')' {
		end = typeEnd(desc, end)
	}
	return desc[end+1:]
}

// ParameterSlots returns how many slots a method's parameters take, without any receiver.
func ParameterSlots(desc string) int {
	slots := 0
	for parameter := range Parameters(desc) {
		slots += Slots(parameter)
	}
	return slots
}

// Slots returns how many slots a value of the type takes: 2 for long and double, 0 for void, otherwise 1.
func Slots(desc string) int {
	switch desc[0] {
	case 'J', 'D':
		return 2
	case 'V':
		return 0
	}
	return 1
}

// SourceName returns a field descriptor or "V" as Java source spells it, such as "java.lang.String[]".
func SourceName(desc string) string {
	element := strings.TrimLeft(desc, "[")
	brackets := strings.Repeat("[]", len(desc)-len(element))
	if element[0] == 'L' {
		return strings.ReplaceAll(element[1:len(element)-1], "/", ".") + brackets
	}
	keywords := [...]string{"byte", "char", "double", "float", "int", "long", "short", "boolean", "void"}
	return keywords[strings.IndexByte("BCDFIJSZV", element[0])] + brackets
}
