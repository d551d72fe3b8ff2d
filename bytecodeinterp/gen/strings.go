package gen

import "jvm.example/jvm/internal/heap"

func stringLength() {
	value, isLatin1 := popString()
	push(int32(charCount(value, isLatin1)))
}

func stringCharAt() {
	index := uint32(pop[int32]())
	value, isLatin1 := popString()
	if index >= charCount(value, isLatin1) {
		fallBack()
	}
	push(charAt(value, isLatin1, index))
}

// popString returns a string's bytes, and whether it has one of them for each char, or two.
func popString() (heap.Ref, bool) {
	str := popObject()
	value := *field[heap.Ref](str, int(env.StringValue))
	if value == heap.Null { // no constructor has run on it
		fallBack()
	}
	return value, *field[uint8](str, int(env.StringCoder)) == 0
}

func charCount(value heap.Ref, isLatin1 bool) uint32 {
	if isLatin1 {
		return length(value)
	}
	return length(value) / 2
}

func charAt(value heap.Ref, isLatin1 bool, index uint32) int32 {
	if isLatin1 {
		return int32(*element[uint8](value, index))
	}
	return int32(*element[uint16](value, index))
}
