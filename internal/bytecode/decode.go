package bytecode

import (
	"encoding/binary"
	"iter"
)

// Instruction is one decoded standard instruction.
type Instruction struct {
	Op          Op // after a wide prefix, the opcode that it modifies
	BCI, Length int
	Wide        bool
	Index       int   // local or constant-pool index, also where the opcode implies it (iload_0)
	Value       int32 // constant of bipush, sipush or iinc; newarray's type; dimensions; invokeinterface's count
	Target      int   // absolute branch target
}

// Next returns the index of the following instruction.
func (in Instruction) Next() int { return in.BCI + in.Length }

// Decode decodes the instruction at bci, which must be whole and standard, as in verified code.
func Decode(code []byte, bci int) Instruction {
	op := Op(code[bci])
	info := &standard[op]
	in := Instruction{Op: op, BCI: bci, Length: int(info.Length)}
	switch info.Format {
	case ByteValue:
		in.Value = int32(int8(code[bci+1]))
	case ShortValue:
		in.Value = int32(int16(u2(code, bci+1)))
	case LocalIndex, PoolByte:
		in.Index = int(code[bci+1])
	case ImplicitLocal:
		if op >= Istore0 {
			in.Index = int(op-Istore0) % 4
		} else {
			in.Index = int(op-Iload0) % 4
		}
	case LocalIncrement:
		in.Index, in.Value = int(code[bci+1]), int32(int8(code[bci+2]))
	case PoolIndex, DynamicCall:
		in.Index = u2(code, bci+1)
	case InterfaceCall, PoolDimensions:
		in.Index, in.Value = u2(code, bci+1), int32(code[bci+3])
	case ArrayType:
		in.Value = int32(code[bci+1])
	case Branch:
		in.Target = bci + int(int16(u2(code, bci+1)))
	case WideBranch:
		in.Target = bci + int(s4(code, bci+1))
	case JumpTable, MatchTable:
		in.Length = Length(code, bci)
	case WidePrefix:
		in.Op, in.Wide, in.Index, in.Length = Op(code[bci+1]), true, u2(code, bci+2), 4
		if in.Op == Iinc {
			in.Value, in.Length = int32(int16(u2(code, bci+4))), 6
		}
	}
	return in
}

// Length returns the length of the instruction at bci, or 0 if it is not a standard instruction
// that lies wholly inside code. It is safe on unverified code.
func Length(code []byte, bci int) int {
	if code[bci] >= NumStandard {
		return 0
	}
	length := int64(standard[code[bci]].Length)
	if length == 0 {
		length = variableLength(code, bci)
	}
	if length > int64(len(code)-bci) {
		return 0
	}
	return int(length)
}

func variableLength(code []byte, bci int) int64 {
	start := switchOperands(bci)
	switch op := Op(code[bci]); {
	case op == Tableswitch && start+12 <= len(code):
		if n := int64(s4(code, start+8)) - int64(s4(code, start+4)) + 1; n > 0 {
			return int64(start+12-bci) + 4*n
		}
	case op == Lookupswitch && start+8 <= len(code):
		if n := int64(s4(code, start+4)); n >= 0 {
			return int64(start+8-bci) + 8*n
		}
	case op == Wide && bci+1 < len(code) && code[bci+1] < NumStandard:
		switch standard[code[bci+1]].Format {
		case LocalIndex:
			return 4
		case LocalIncrement:
			return 6
		}
	}
	return 0
}

// General returns the opcode of which op is a shorter or longer spelling: iload for iload_0,
// ldc for ldc_w, goto for goto_w, jsr for jsr_w. Any other opcode is its own general form.
func (op Op) General() Op {
	switch {
	case op >= Iload0 && op <= Aload3:
		return Iload + (op-Iload0)/4
	case op >= Istore0 && op <= Astore3:
		return Istore + (op-Istore0)/4
	case op == LdcW:
		return Ldc
	case op == GotoW:
		return Goto
	case op == JsrW:
		return Jsr
	}
	return op
}

// Targets yields every place that the instruction can jump to, in the code that it was decoded from.
// That leaves out the next instruction, and where a ret goes.
func (in Instruction) Targets(code []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		switch standard[in.Op].Format {
		case Branch, WideBranch:
			yield(in.Target)
		case JumpTable, MatchTable:
			s := DecodeSwitch(code, in.BCI)
			for i := range s.Len() {
				if !yield(s.Target(i)) {
					return
				}
			}
			yield(s.Default())
		}
	}
}

// Switch is a view of a tableswitch or lookupswitch. Its targets are absolute.
type Switch struct {
	code       []byte
	bci, start int
}

// DecodeSwitch views the switch instruction at bci.
func DecodeSwitch(code []byte, bci int) Switch {
	return Switch{code, bci, switchOperands(bci)}
}

// switchOperands skips the padding that aligns a switch's operands to four bytes.
func switchOperands(bci int) int { return (bci + 4) &^ 3 }

func (s Switch) isTable() bool { return Op(s.code[s.bci]) == Tableswitch }

func (s Switch) word(i int) int32 { return s4(s.code, s.start+4*i) }

// Padding returns the bytes between the opcode and the operands.
func (s Switch) Padding() []byte { return s.code[s.bci+1 : s.start] }

// Default returns the target for keys that no case matches.
func (s Switch) Default() int { return s.bci + int(s.word(0)) }

// Len returns the number of cases.
func (s Switch) Len() int {
	if s.isTable() {
		return int(s.word(2)) - int(s.word(1)) + 1
	}
	return int(s.word(1))
}

// Key returns the key of case i. Keys ascend.
func (s Switch) Key(i int) int32 {
	if s.isTable() {
		return s.word(1) + int32(i)
	}
	return s.word(2 + 2*i)
}

// Target returns the target of case i.
func (s Switch) Target(i int) int {
	if s.isTable() {
		return s.bci + int(s.word(3+i))
	}
	return s.bci + int(s.word(3+2*i))
}

func u2(code []byte, at int) int { return int(binary.BigEndian.Uint16(code[at:])) }

func s4(code []byte, at int) int32 { return int32(binary.BigEndian.Uint32(code[at:])) }
