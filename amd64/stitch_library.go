package amd64

import (
	"slices"

	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// expand generates the work of a method of the library that the processor has an instruction for, or that becomes
// simple once an argument is known. It reports false for any other method.
func (s *stitcher) expand(m *meta.Method) bool {
	if m.Class.Loader != s.vm.BootLoader() || s.vm.NoIntrinsics {
		return false
	}
	switch m.Class.Name {
	case "java/lang/Math":
		return s.expandMath(m.Name, bytecode.TypeOf(m.Descriptor[1:]).State())
	case "java/lang/Integer":
		return s.expandBits(m.Name, itos)
	case "java/lang/Long":
		return s.expandBits(m.Name, ltos)
	case "java/lang/StringUTF16":
		return s.expandChars(m)
	case "jdk/internal/misc/Unsafe":
		return s.expandUnsafe(m.Name)
	case "java/lang/ref/Reference":
		if m.Name == "refersTo0" {
			object := s.popOperand(atos)
			reference := s.pop(atos) // the invoke has checked it
			result := s.reuse(reference, itos)
			s.Cmp(b32, inObject(reference, int(s.vm.Offsets.Referent)), object)
			s.pushIfEqual(result)
			return true
		}
	case "java/lang/invoke/MethodHandleImpl":
		if m.Name == "isCompileConstant" {
			known := s.at(0, atos).constant
			s.drop(1)
			s.pushConstant(itos, int64(vm.Bool(known)))
			return true
		}
	}
	return false
}

func (s *stitcher) expandMath(name string, state tosState) bool {
	w := width(state)
	direction := slices.Index([]string{asm.Nearest: "rint", asm.Down: "floor", asm.Up: "ceil"}, name)
	switch {
	case direction >= 0 && s.features.sse41:
		x := s.own(s.pop(dtos), dtos)
		s.Roundsd(x, x, asm.Rounding(direction))
		s.push(dtos, x)
	case isFloat(state):
		return false
	case name == "min" || name == "max":
		y := s.pop(state)
		x := s.own(s.popOperand(state), state)
		s.Cmp(w, x, y)
		if name == "min" {
			s.Cmov(asm.Greater, w, x, y)
		} else {
			s.Cmov(asm.Less, w, x, y)
		}
		s.push(state, x)
	case name == "abs":
		x, result := s.pop(state), s.temp(state)
		s.Mov(w, result, x)
		s.Neg(w, result)
		s.Cmov(asm.Sign, w, result, x)
		s.push(state, result)
	case name == "multiplyHigh" || name == "unsignedMultiplyHigh":
		s.claim(rax, rdx)
		y := s.pop(ltos)
		s.Mov(b64, rax, s.popOperand(ltos))
		if name == "multiplyHigh" {
			s.ImulWide(b64, y)
		} else {
			s.MulWide(b64, y)
		}
		s.push(ltos, rdx)
	default:
		return false
	}
	return true
}

// expandBits does the methods that Integer and Long both have.
func (s *stitcher) expandBits(name string, state tosState) bool {
	w := width(state)
	size := 8 << w
	// scan finds a bit, and gives ifZero where there is none.
	scan := func(find func(asm.Width, operand, operand), ifZero int) operand {
		x, result, otherwise := s.pop(state), s.temp(itos), s.scratch()
		s.Mov(b32, otherwise, asm.Imm(ifZero))
		find(w, result, x)
		s.Cmov(asm.Equal, b32, result, otherwise)
		s.push(itos, result)
		return result
	}
	switch name {
	case "numberOfTrailingZeros":
		scan(s.Bsf, size)
	case "numberOfLeadingZeros":
		s.Xor(b32, scan(s.Bsr, 2*size-1), asm.Imm(size-1))
	case "bitCount":
		if !s.features.popcnt {
			return false
		}
		x := s.pop(state)
		count := s.reuse(x, itos)
		s.Popcnt(w, count, x)
		s.push(itos, count)
	case "reverseBytes":
		x := s.own(s.popOperand(state), state)
		s.Bswap(w, x)
		s.push(state, x)
	case "rotateLeft":
		s.shiftInPlace(state, asm.Rol)
	case "rotateRight":
		s.shiftInPlace(state, asm.Ror)
	default:
		return false
	}
	return true
}

// expandChars does getChar and putChar, which see a byte[] as chars.
func (s *stitcher) expandChars(m *meta.Method) bool {
	put := m.Name == "putChar" && m.Descriptor == "([BII)V"
	if !put && m.Name != "getChar" || s.action != bytecode.FastInvokestatic {
		return false
	}
	depth, char := 0, asm.None
	if put {
		depth, char = 1, s.peekOperand(0, itos)
	}
	index, array, end := s.peek(depth, itos), s.peek(depth+1, atos), s.scratch()
	slow := s.fallback()
	s.Test(b32, array, array)
	s.J(asm.Equal, slow)
	s.Mov(b32, end, inObject(array, heap.LengthOffset))
	s.Shift(asm.Shr, b32, end, asm.Imm(1))
	s.Cmp(b32, index, end)
	s.J(asm.AboveEqual, slow)
	s.Lea(b64, end, inObject(array, 0))
	s.drop(depth + 2)
	if element := asm.Indexed(end, index, 1, heap.DataOffset); put {
		s.Mov(b16, element, char)
	} else {
		s.push(itos, s.loadTyped(bytecode.TChar, end, element))
	}
	return true
}

func (s *stitcher) expandUnsafe(name string) bool {
	switch name {
	case "loadFence", "storeFence", "storeStoreFence": // the processor keeps these orders anyway
		s.drop(1)
		return true
	case "allocateInstance":
		return s.action == bytecode.FastInvokedirect && s.allocateInstance()
	}
	return false
}

// allocateInstance is how a method handle for a constructor makes its object, and so how a lambda captures.
func (s *stitcher) allocateInstance() bool {
	mirror := s.at(0, atos)
	if !mirror.constant || !mirror.nonNull {
		return false
	}
	class := s.vm.ClassOfMirror(heap.Ref(mirror.bits))
	if class.State() != meta.Initialized || class.InstanceSize == 0 || class.Flags.IsAbstract() || class.Layout == meta.MirrorObject {
		return false
	}
	object, end := s.temp(atos), s.scratch()
	s.Mov(b32, end, asm.Imm(class.InstanceSize>>heap.RefShift))
	s.allocate(object, end, asm.Imm(class.Addr), s.fallback())
	s.drop(2)
	s.pushObject(object, asm.Imm(class.Addr))
	return true
}
