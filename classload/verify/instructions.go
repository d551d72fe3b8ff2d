package verify

import (
	"slices"
	"strings"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
)

// execute applies the type rule of the current instruction (JVMS §4.10.1.9) to the frame. Its operands
// have passed checkOperands. Where control goes next is the caller's concern, and so are jsr and ret.
func (v *verifier) execute() {
	in := &v.in
	index := uint16(in.Index)
	switch op := in.Op; {
	case op >= bytecode.Iload && op <= bytecode.Aload3, op == bytecode.Iinc:
		v.readLocal(localLetter(op.Info()))
	case op >= bytecode.Istore && op <= bytecode.Astore3:
		v.writeLocal(localLetter(op.Info()))
	case op >= bytecode.Invokevirtual && op <= bytecode.Invokedynamic:
		v.invoke(index)
	case op >= bytecode.Getstatic && op <= bytecode.Putfield:
		v.accessField(index)
	case op.IsShuffle():
		v.shuffle()
	case op >= bytecode.Iaload && op <= bytecode.Saload:
		v.loadElement(elementLetters[op-bytecode.Iaload])
	case op >= bytecode.Iastore && op <= bytecode.Sastore:
		v.storeElement(elementLetters[op-bytecode.Iastore])
	case op >= bytecode.Ireturn && op <= bytecode.Return:
		v.leave(op.Info().Pops)
	default:
		v.executeOther(index)
	}
}

func (v *verifier) executeOther(index uint16) {
	switch in := &v.in; in.Op {
	case bytecode.AconstNull:
		v.push(null)
	case bytecode.Ldc, bytecode.LdcW, bytecode.Ldc2W:
		v.push(v.constantType(index))
	case bytecode.New:
		v.push(sortUninitialized + vtype(in.BCI))
	case bytecode.Newarray:
		v.pop(integer)
		v.push(v.named(primitiveArrays[2*(in.Value-firstArrayType):][:2]))
	case bytecode.Anewarray:
		v.pop(integer)
		v.push(v.arrayOf(v.classAt(index)))
	case bytecode.Multianewarray:
		for range in.Value {
			v.pop(integer)
		}
		v.push(v.classAt(index))
	case bytecode.Arraylength:
		if array := v.popSlot(); array != null && !v.isArray(array) {
			v.badOperand(array, "an array")
		}
		v.push(integer)
	case bytecode.Athrow:
		v.pop(throwable)
	case bytecode.Checkcast:
		v.pop(object)
		v.push(v.classAt(index))
	case bytecode.Instanceof:
		v.pop(object)
		v.push(integer)
	default:
		v.executeByTable(in.Op.Info())
	}
}

// executeByTable serves the instructions whose row in the opcode table says it all.
func (v *verifier) executeByTable(info *bytecode.Info) {
	for i := len(info.Pops) - 1; i >= 0; i-- {
		switch {
		case info.Pops[i] != 'A':
			v.pop(primitive(info.Pops[i]))
		case v.inferring && v.in.Op != bytecode.Ifnull && v.in.Op != bytecode.Ifnonnull:
			v.pop(object) // only type checking lets code compare or lock an uninitialised object
		default:
			v.popReference()
		}
	}
	if info.Pushes != "" {
		v.push(primitive(info.Pushes[0]))
	}
}

func (v *verifier) readLocal(letter byte) {
	const bad = "Bad local variable type"
	i := v.in.Index
	t := v.local(i)
	if letter == 'A' {
		if !t.isReference() {
			v.mismatch(bad, t, "reference type")
		}
	} else if want := primitive(letter); t != want {
		v.mismatch(bad, t, v.spell(want))
	} else if second := want.second(); second != top {
		if v.local(i+1) != second {
			v.mismatch(bad, v.local(i+1), v.spell(second))
		}
		v.subroutines.Touch(i, 2)
	}
	v.subroutines.Touch(i, 1)
	if v.in.Op != bytecode.Iinc {
		v.push(t)
	}
}

func (v *verifier) writeLocal(letter byte) {
	t := primitive(letter)
	if letter != 'A' {
		v.pop(t)
	} else if t = v.popSlot(); !t.isReference() && t.sort() != sortReturnAddress {
		v.badOperand(t, "reference type")
	}
	if letter == 'J' || letter == 'D' {
		v.setLocal(v.in.Index+1, t.second())
	}
	v.setLocal(v.in.Index, t)
	v.localsChanged = true
}

// shuffle checks that a pop, dup or swap moves whole values only.
func (v *verifier) shuffle() {
	pops, pushes := v.in.Op.Shuffle()
	if pops > len(v.stack) {
		v.underflow()
		return
	}
	moved := v.stack[len(v.stack)-pops:]
	upper := moved
	if len(pushes) > 0 {
		upper = moved[pushes[0]:]
	}
	switch {
	case slices.Contains(moved, top):
		v.badOperand(top, "category1 type")
	case moved[0].isSecond():
		v.badOperand(moved[0], "category1 type")
	case upper[0].isSecond():
		v.badOperand(upper[0], "category1 type")
	}
	v.stack = bytecode.ApplyShuffle(v.in.Op, v.stack)
	v.checkDepth()
}

// elementLetters lists, for each array load or store, how the descriptor of the components may begin.
var elementLetters = [...]string{"I", "J", "F", "D", "L[", "BZ", "C", "S"}

// popArray pops an index and an array, and returns the type of the array's components.
func (v *verifier) popArray(letters string) vtype {
	v.pop(integer)
	array := v.popSlot()
	if element := v.element(array); array != null && (element == "" || strings.IndexByte(letters, element[0]) < 0) {
		v.mismatch("Bad type on operand stack in "+v.in.Op.String(), array, "an array of the instruction's type")
	}
	switch {
	case letters[0] != 'L':
		return primitive(letters[0])
	case array == null:
		return null
	}
	return v.component(array)
}

func (v *verifier) loadElement(letters string) { v.push(v.popArray(letters)) }

func (v *verifier) storeElement(letters string) {
	if letters[0] == 'L' {
		v.pop(object) // aastore checks the class when it runs
	} else {
		v.pop(primitive(letters[0]))
	}
	v.popArray(letters)
}

// leave checks a return instruction, which pops the kind of value that the opcode table lists.
func (v *verifier) leave(pops string) {
	switch {
	case pops == "" && len(v.result) > 0:
		v.fail("Method expects a return value")
	case pops == "":
		if v.thisUninitialized && v.method.Name == "<init>" {
			v.fail("Constructor must call super() or this() before return")
		}
	case len(v.result) == 0:
		v.fail("Method does not expect a return value")
	case pops == "A":
		if t := v.popReference(); !v.assignable(t, v.result[0]) {
			v.mismatch("Bad return type", t, v.spell(v.result[0]))
		}
	default:
		t := primitive(pops[0])
		if v.pop(t); t != v.result[0] {
			v.mismatch("Bad return type", t, v.spell(v.result[0]))
		}
	}
}

func (v *verifier) accessField(index uint16) {
	op := v.in.Op
	_, value := v.signatureAt(index)
	if op == bytecode.Putstatic || op == bytecode.Putfield {
		v.popSlots(value)
	}
	if op == bytecode.Getfield || op == bytecode.Putfield {
		ref := v.pool.Member(index)
		class, receiver := v.classAt(ref.ClassIndex), v.popSlot()
		// A constructor may set its class's own fields before it calls another constructor.
		if op == bytecode.Putfield && receiver == uninitializedThis && class == v.this && declared(v.file, ref.Name, ref.Descriptor) != nil {
			receiver = v.this
		}
		if v.isArray(class) {
			v.fail("Expecting reference to class in class %s at constant pool index %d", v.file.Name, index)
		} else if !v.assignable(receiver, class) {
			v.badOperand(receiver, v.spell(class))
		}
		v.checkProtected(ref, receiver)
	}
	if op == bytecode.Getstatic || op == bytecode.Getfield {
		v.pushSlots(value)
	}
}

func (v *verifier) invoke(index uint16) {
	parameters, result := v.signatureAt(index)
	v.popSlots(parameters)
	if op := v.in.Op; op != bytecode.Invokestatic && op != bytecode.Invokedynamic {
		ref := v.pool.Member(index)
		switch class := v.classAt(ref.ClassIndex); {
		case ref.Name == "<init>":
			v.construct(ref, class)
		case op == bytecode.Invokespecial:
			v.pop(v.this)
		case op == bytecode.Invokevirtual:
			v.checkProtected(ref, v.popAs(class))
		default:
			v.pop(class)
		}
	}
	v.pushSlots(result)
}

// construct checks a call of a constructor of class, and initialises every copy of its receiver.
func (v *verifier) construct(ref classfile.MemberRef, class vtype) {
	receiver := v.popReference()
	switch {
	case receiver == uninitializedThis:
		if class != v.this && ref.Class != v.file.Super {
			v.mismatch("Bad <init> method call", class, v.spell(v.this))
		}
		class, v.thisUninitialized = v.this, false
	case receiver.sort() == sortUninitialized:
		created := uint16(bytecode.Decode(v.code.Bytecode, receiver.number()).Index)
		// A stack map may name a new that lies ahead, and so has not been checked yet.
		if v.pool.Class(created) != ref.Class || v.classAt(created) != class {
			v.fail("Call to wrong <init> method")
		}
		v.checkProtected(ref, class)
	default:
		v.mismatch("Bad operand type when invoking <init>", receiver, "an uninitialized type")
	}
	v.replace(func(t vtype) bool { return t == receiver }, class)
}
