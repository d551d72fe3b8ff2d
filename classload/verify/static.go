package verify

import (
	"slices"
	"strings"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
)

// primitiveArrays holds the descriptor for each operand of newarray, from firstArrayType on.
const (
	primitiveArrays = "[Z[C[F[D[B[S[I[J"
	firstArrayType  = 4
)

// markInstructions finds where the instructions begin, and checks that each is whole.
func (v *verifier) markInstructions() {
	code := v.code.Bytecode
	v.marks = append(v.marks[:0], make([]mark, len(code)+1)...)
	for bci := 0; bci < len(code); {
		length := bytecode.Length(code, bci)
		if length == 0 {
			v.fail("Bad instruction 0x%02x at %d", code[bci], bci)
			return
		}
		v.marks[bci] = boundary
		bci += length
	}
	v.marks[len(code)] = boundary
}

func (v *verifier) isInstruction(bci int) bool {
	return bci >= 0 && bci < len(v.code.Bytecode) && v.marks[bci] != 0
}

func (v *verifier) checkHandlerTable() {
	for _, h := range v.code.Handlers {
		switch {
		case v.marks[h.Start] == 0:
			v.malformed("Illegal exception table start_pc %d", h.Start)
		case v.marks[h.End] == 0:
			v.malformed("Illegal exception table end_pc %d", h.End)
		case v.marks[h.Target] == 0:
			v.malformed("Illegal exception table handler_pc %d", h.Target)
		case !v.assignable(v.caught(h), throwable):
			v.fail("Catch type is not a subclass of Throwable in exception handler %d", h.Target)
		}
		v.marks[h.Start] |= tryStart
	}
}

func (v *verifier) caught(h classfile.Handler) vtype {
	if h.CatchType == 0 {
		return throwable
	}
	return v.classAt(h.CatchType)
}

// checkOperands enforces the static constraints (JVMS §4.9.1), which hold for unreachable code too.
func (v *verifier) checkOperands() {
	in := &v.in
	switch info := in.Op.Info(); info.Format {
	case bytecode.LocalIndex, bytecode.ImplicitLocal, bytecode.LocalIncrement:
		last := in.Index
		if primitive(localLetter(info)).second() != top {
			last++
		}
		if last >= v.code.MaxLocals {
			v.fail("Illegal local variable number")
		}
	case bytecode.Branch, bytecode.WideBranch:
		v.checkTarget(in.Target)
	case bytecode.JumpTable, bytecode.MatchTable:
		v.checkSwitch(bytecode.DecodeSwitch(v.code.Bytecode, in.BCI))
	case bytecode.ArrayType:
		if in.Value < firstArrayType || int(in.Value) >= firstArrayType+len(primitiveArrays)/2 {
			v.fail("Illegal primitive array type")
		}
	case bytecode.PoolByte, bytecode.PoolIndex, bytecode.InterfaceCall, bytecode.DynamicCall, bytecode.PoolDimensions:
		if !v.takesConstant(v.pool.Tag(uint16(in.Index))) {
			v.fail("Illegal type at constant pool entry %d in class %s", in.Index, v.file.Name)
		} else if info.Flags&bytecode.Invokes != 0 {
			v.checkCall()
		} else if in.Op >= bytecode.New {
			v.checkClassOperand(v.pool.Class(uint16(in.Index)))
		}
	}
}

// localLetter returns the kind of local that an instruction uses.
func localLetter(info *bytecode.Info) byte {
	switch {
	case info.Pops != "":
		return info.Pops[0]
	case info.Pushes != "":
		return info.Pushes[0]
	}
	return 'I'
}

func (v *verifier) checkTarget(target int) {
	if !v.isInstruction(target) {
		v.fail("Illegal target of jump or branch")
	}
}

func (v *verifier) checkSwitch(s bytecode.Switch) {
	if v.file.Major < classfile.Java7 && slices.ContainsFunc(s.Padding(), func(b byte) bool { return b != 0 }) {
		v.fail("Nonzero padding byte in lookupswitch or tableswitch")
	}
	v.checkTarget(s.Default())
	for i := range s.Len() {
		if i > 0 && s.Key(i-1) >= s.Key(i) {
			v.fail("Bad lookupswitch instruction")
		}
		v.checkTarget(s.Target(i))
	}
}

// takesConstant reports whether the instruction may refer to a constant with the tag.
func (v *verifier) takesConstant(tag classfile.Tag) bool {
	switch op := v.in.Op; op {
	case bytecode.Ldc, bytecode.LdcW, bytecode.Ldc2W:
		if tag == classfile.TagClass && v.file.Major < classfile.Java5 {
			return false
		}
		t := v.constantType(uint16(v.in.Index))
		return t != top && (t.second() != top) == (op == bytecode.Ldc2W)
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		return tag == classfile.TagFieldref
	case bytecode.Invokevirtual:
		return tag == classfile.TagMethodref
	case bytecode.Invokespecial, bytecode.Invokestatic:
		return tag == classfile.TagMethodref || tag == classfile.TagInterfaceMethodref && v.file.Major >= classfile.Java8
	case bytecode.Invokeinterface:
		return tag == classfile.TagInterfaceMethodref
	case bytecode.Invokedynamic:
		return tag == classfile.TagInvokeDynamic
	}
	return tag == classfile.TagClass
}

// constantType returns the type of a loadable constant, or top for any other index.
func (v *verifier) constantType(index uint16) vtype {
	switch v.pool.Tag(index) {
	case classfile.TagInteger:
		return integer
	case classfile.TagFloat:
		return float
	case classfile.TagLong:
		return long
	case classfile.TagDouble:
		return double
	case classfile.TagString:
		return str
	case classfile.TagClass:
		return v.named("java/lang/Class")
	case classfile.TagMethodHandle:
		return v.named("java/lang/invoke/MethodHandle")
	case classfile.TagMethodType:
		return v.named("java/lang/invoke/MethodType")
	case classfile.TagDynamic:
		return v.described(v.pool.Descriptor(index))
	}
	return top
}

func (v *verifier) checkCall() {
	in, index := &v.in, uint16(v.in.Index)
	ref, tail := v.pool.Member(index), v.code.Bytecode[in.Next()-2:]
	switch in.Op {
	case bytecode.Invokeinterface:
		if parameters, _ := v.signatureAt(index); int(in.Value) != len(parameters)+1 {
			v.fail("Inconsistent args count operand in invokeinterface")
		} else if tail[1] != 0 {
			v.fail("Fourth operand byte of invokeinterface must be zero")
		}
	case bytecode.Invokedynamic:
		if _, ref.Name, _ = v.pool.Dynamic(index); tail[0] != 0 || tail[1] != 0 {
			v.fail("Third and fourth operand bytes of invokedynamic must be zero")
		}
	case bytecode.Invokespecial:
		if ref.Name == "<init>" {
			return
		}
		v.checkSpecialClass(ref)
	}
	if ref.Name[0] == '<' {
		v.fail("Illegal call to internal method")
	}
}

// checkSpecialClass checks that invokespecial names this class, a superclass or a direct superinterface.
func (v *verifier) checkSpecialClass(ref classfile.MemberRef) {
	switch {
	case v.classAt(ref.ClassIndex) == v.this || ref.Class == v.file.Super:
	case v.inferring:
		if !v.hasSuperclassNamed(ref.Class) {
			v.fail("Illegal use of nonvirtual function call")
		}
	case slices.Contains(v.file.Interfaces, ref.Class):
	case !v.assignable(v.this, v.classAt(ref.ClassIndex)):
		v.fail("Bad invokespecial instruction: current class isn't assignable to reference class.")
	case v.pool.Tag(uint16(v.in.Index)) == classfile.TagInterfaceMethodref:
		v.fail("Bad invokespecial instruction: interface method reference is in an indirect superinterface.")
	}
}

func (v *verifier) checkClassOperand(name string) {
	dimensions := len(name) - len(strings.TrimLeft(name, "["))
	switch in := &v.in; {
	case in.Op == bytecode.New && dimensions > 0:
		v.fail("Illegal new instruction")
	case in.Op == bytecode.Anewarray && dimensions >= classfile.MaxDimensions:
		v.fail("Illegal anewarray instruction, array has more than 255 dimensions")
	case in.Op == bytecode.Multianewarray && (in.Value == 0 || int(in.Value) > dimensions):
		v.fail("Illegal dimension in multianewarray instruction: %d", in.Value)
	}
}
