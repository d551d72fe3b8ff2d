package explain

import (
	"fmt"
	"strings"

	bc "jvm.example/jvm/internal/bytecode"
)

func typeName(letter byte) string {
	return map[byte]string{'I': "int", 'J': "long", 'F': "float", 'D': "double", 'A': "reference", 'R': "returnAddress"}[letter]
}

// Summary says in a sentence or two what a form does.
func Summary(op bc.Op) string {
	if op < bc.NumStandard {
		return standardSummary(op)
	}
	steps := bc.Forms().Steps(op)
	if len(steps) == 1 {
		return fastSummary(steps[0].Action)
	}
	names := make([]string, len(steps))
	for i, step := range steps {
		names[i] = step.Action.String()
	}
	return "A fused form: it does " + strings.Join(names, ", then ") + ", with one dispatch for them all."
}

func standardSummary(op bc.Op) string {
	info, general := op.Info(), op.General()
	var popped, pushed string
	if info.Pops != "" {
		popped = typeName(info.Pops[0])
	}
	if info.Pushes != "" {
		pushed = typeName(info.Pushes[0])
	}
	local := "the local that its operand names"
	if info.Format == bc.ImplicitLocal {
		local = "local " + info.Name[len(info.Name)-1:]
	}
	elements := [...]string{"an int", "a long", "a float", "a double", "a reference", "a byte or boolean", "a char", "a short"}
	relations := [...]string{"equal to", "not equal to", "less than", "greater than or equal to", "greater than", "less than or equal to"}
	switch {
	case op >= bc.IconstM1 && op <= bc.Dconst1:
		return fmt.Sprintf("Pushes the %s %s.", pushed, strings.Replace(info.Name[len("iconst_"):], "m", "-", 1))
	case general >= bc.Iload && general <= bc.Aload:
		return fmt.Sprintf("Pushes the %s in %s.", pushed, local)
	case general >= bc.Istore && general <= bc.Astore:
		return fmt.Sprintf("Pops the %s on top of the stack into %s.", popped, local)
	case op >= bc.Iaload && op <= bc.Saload:
		return fmt.Sprintf("Pushes an element of %s array. Throws if the array is null or the index is outside it.", elements[op-bc.Iaload])
	case op == bc.Aastore:
		return "Stores an element of a reference array. Throws if the array is null, the index is outside it, or the value is of the wrong class."
	case op >= bc.Iastore && op <= bc.Sastore:
		return fmt.Sprintf("Stores an element of %s array. Throws if the array is null or the index is outside it.", elements[op-bc.Iastore])
	case op >= bc.Iadd && op <= bc.Lxor:
		return arithmeticSummary(info.Name[1:], popped)
	case op >= bc.I2l && op <= bc.D2f:
		return fmt.Sprintf("Converts the %s on top of the stack to %s, as a cast does.", popped, pushed)
	case op >= bc.I2b && op <= bc.I2s:
		return fmt.Sprintf("Cuts an int down to a %s, and extends it to an int again.", [...]string{"byte", "char", "short"}[op-bc.I2b])
	case op >= bc.Fcmpl && op <= bc.Dcmpg:
		return fmt.Sprintf("Compares two %ss, and pushes -1, 0 or 1. If either is NaN it pushes %d.", popped, 2*int((op-bc.Fcmpl)%2)-1)
	case op >= bc.Ifeq && op <= bc.Ifle:
		return fmt.Sprintf("Pops an int, and branches if it is %s zero.", relations[op-bc.Ifeq])
	case op >= bc.IfIcmpeq && op <= bc.IfIcmple:
		return fmt.Sprintf("Pops two ints, and branches if the first is %s the second.", relations[op-bc.IfIcmpeq])
	case op >= bc.Ireturn && op <= bc.Areturn:
		return fmt.Sprintf("Pops the frame, and pushes the %s that was on top of its stack on the caller's.", popped)
	}
	return sentence(general)
}

func arithmeticSummary(verb, of string) string {
	text := map[string]string{
		"add": "Adds two %ss.", "sub": "Subtracts the top %s from the one under it.", "mul": "Multiplies two %ss.",
		"div": "Divides one %s by the one on top of it.", "rem": "Takes the remainder of one %s by the one on top of it.",
		"neg": "Negates the %s on top of the stack.", "shl": "Shifts the %s left, by the count on top of it.",
		"shr": "Shifts the %s right by the count on top of it, and keeps its sign.", "ushr": "Shifts the %s right by the count on top of it, and fills with zeros.",
		"and": "Takes the bitwise and of two %ss.", "or": "Takes the bitwise or of two %ss.", "xor": "Takes the bitwise exclusive or of two %ss.",
	}[verb]
	if of == "int" || of == "long" {
		switch verb {
		case "add", "sub", "mul":
			text += " Overflow wraps around."
		case "div", "rem":
			text += " Throws ArithmeticException if that is zero."
		}
	}
	return fmt.Sprintf(text, of)
}

// sentence describes the opcodes that belong to no family.
func sentence(op bc.Op) string {
	return [bc.NumActions]string{
		bc.Nop:             "Does nothing.",
		bc.AconstNull:      "Pushes null.",
		bc.Bipush:          "Pushes its operand, a signed byte, as an int.",
		bc.Sipush:          "Pushes its operand, a signed short, as an int.",
		bc.Ldc:             "Pushes a constant from the constant pool: an int, a float, a string, a class or a method handle.",
		bc.Ldc2W:           "Pushes a long or a double from the constant pool.",
		bc.Pop:             "Drops the top slot.",
		bc.Pop2:            "Drops the top two slots: a long, a double, or two other values.",
		bc.Dup:             "Pushes a copy of the top slot.",
		bc.DupX1:           "Puts a copy of the top slot under the top two.",
		bc.DupX2:           "Puts a copy of the top slot under the top three.",
		bc.Dup2:            "Pushes a copy of the top two slots.",
		bc.Dup2X1:          "Puts a copy of the top two slots under the top three.",
		bc.Dup2X2:          "Puts a copy of the top two slots under the top four.",
		bc.Swap:            "Exchanges the top two slots.",
		bc.Iinc:            "Adds a constant to an int local, and leaves the stack alone.",
		bc.Lcmp:            "Compares two longs, and pushes -1, 0 or 1.",
		bc.IfAcmpeq:        "Pops two references, and branches if they are the same.",
		bc.IfAcmpne:        "Pops two references, and branches if they differ.",
		bc.Ifnull:          "Pops a reference, and branches if it is null.",
		bc.Ifnonnull:       "Pops a reference, and branches unless it is null.",
		bc.Goto:            "Branches.",
		bc.Jsr:             "Pushes the address of the next instruction, and branches. Old compilers used it for finally.",
		bc.Ret:             "Goes on at the address in a local, which a jsr has pushed.",
		bc.Tableswitch:     "Pops an int, and branches through a table that it indexes.",
		bc.Lookupswitch:    "Pops an int, searches a sorted list of keys for it, and branches.",
		bc.Return:          "Pops the frame of a method that has no result.",
		bc.Getstatic:       "Pushes a static field, whose class it first initialises.",
		bc.Putstatic:       "Pops a value into a static field, whose class it first initialises.",
		bc.Getfield:        "Pops an object, and pushes one of its fields. Throws if the object is null.",
		bc.Putfield:        "Pops a value and an object, and stores the value in a field. Throws if the object is null.",
		bc.Invokevirtual:   "Calls the method that the receiver's class has in its vtable. The arguments become the callee's first locals.",
		bc.Invokespecial:   "Calls a constructor, a private method or a superclass's method, whatever the receiver's class.",
		bc.Invokestatic:    "Calls a static method, whose class it first initialises. The arguments become the callee's first locals.",
		bc.Invokeinterface: "Calls the method with which the receiver's class implements one of an interface.",
		bc.Invokedynamic:   "Calls whatever a bootstrap method has chosen, once, for this call site. Lambdas and string concatenation use it.",
		bc.New:             "Allocates an object with all its fields zero. A constructor has yet to run on it.",
		bc.Newarray:        "Pops a length, and allocates an array of a primitive type.",
		bc.Anewarray:       "Pops a length, and allocates an array of references.",
		bc.Multianewarray:  "Pops a length for each dimension, and allocates an array of arrays.",
		bc.Arraylength:     "Pops an array, and pushes its length. Throws if it is null.",
		bc.Athrow:          "Throws the object on top of the stack: pops frames until one has a handler for it.",
		bc.Checkcast:       "Throws ClassCastException unless the top of the stack is null or an instance of a class.",
		bc.Instanceof:      "Pops a reference, and pushes 1 if it is an instance of a class, or else 0.",
		bc.Monitorenter:    "Pops an object and locks it, as at the start of a synchronized block.",
		bc.Monitorexit:     "Pops an object and unlocks it, as at the end of a synchronized block.",
		bc.Wide:            "Makes the next instruction take a local's index, and iinc its constant, in two bytes.",

		bc.FastIconst:          "Pushes the int that is in its own cell.",
		bc.FastUnlockMethod:    "Unlocks a synchronized method. It occurs only fused with a return.",
		bc.FastCheckLocks:      "Checks that a method has left all its synchronized blocks. It occurs only fused with a return.",
		bc.FastInvokedirect:    "Calls a method that cannot be overridden, after checking the receiver for null.",
		bc.FastInvokehandle:    "Calls a method handle through an adapter, with one more argument that says what type the caller expects.",
		bc.FastInvokebasic:     "Calls the method that implements a method handle.",
		bc.FastLinkToStatic:    "Pops a MemberName, and calls the static method that it names.",
		bc.FastLinkToSpecial:   "Pops a MemberName, and calls the instance method that it names.",
		bc.FastLinkToVirtual:   "Pops a MemberName, and calls the receiver's version of the method that it names.",
		bc.FastLinkToInterface: "Pops a MemberName, and calls the receiver's version of the interface method that it names.",
		bc.FastReturnToHost:    "Leaves for the Go code that called Java. Only entry frames run it.",
	}[op]
}

func fastSummary(action bc.Op) string {
	name := strings.TrimPrefix(action.String(), "fast_")
	switch access, isAccess := action.Access(); {
	case sentence(action) != "":
		return sentence(action)
	case isAccess:
		return accessSummary(access)
	case action.Fallback() != bc.Nop:
		return "An intrinsic: it takes the place of a call of the library, and does the work of " + strings.ReplaceAll(name, "_", " ") + " itself."
	case action >= bc.FastIldc && action <= bc.FastDldc:
		return "Pushes a constant from the constant pool, which rewriting has copied into its cells."
	case action >= bc.FastZreturn && action <= bc.FastSreturn:
		return fmt.Sprintf("Returns an int, cut down to the %v that the method declares.", bc.BasicType(action-bc.FastZreturn))
	}
	for op := range bc.Op(bc.NumStandard) {
		if op.String() == name {
			return standardSummary(op)
		}
	}
	return ""
}

func accessSummary(a bc.Access) string {
	verb, kind := "Loads", ""
	if a.Put {
		verb = "Stores"
	}
	if a.Volatile {
		kind = " volatile"
	}
	of := strings.Replace(a.Type.String(), "object", "reference", 1)
	return fmt.Sprintf("%s a%s field of type %s %s.", verb, kind, of, [...]string{
		bc.OfInstance: "in an object, at the offset that rewriting has put in its cells",
		bc.OfClass:    "in a class's mirror, at the offset that rewriting has put in its cells",
		bc.OfUnsafe:   "at an offset that is on the stack, in place of a call of Unsafe",
	}[a.Holder])
}

// StackEffect draws what a standard opcode takes from the stack and leaves there.
func StackEffect(op bc.Op) string {
	list := func(letters string) (text string) {
		for i := range len(letters) {
			text += ", " + typeName(letters[i])
		}
		return text
	}
	switch info := op.Info(); {
	case op.IsShuffle():
		after := bc.ApplyShuffle(op, []string{"d", "c", "b", "a"})
		takes := map[bc.Op]int{bc.Pop: 1, bc.Pop2: 2, bc.Dup: 1, bc.DupX1: 2, bc.DupX2: 3, bc.Dup2: 2, bc.Dup2X1: 3, bc.Dup2X2: 4, bc.Swap: 2}[op]
		return "…, " + strings.Join([]string{"d", "c", "b", "a"}[4-takes:], ", ") + " → " + strings.Join(append([]string{"…"}, after[4-takes:]...), ", ")
	case info.Flags&bc.VariableEffect == 0:
		return "…" + list(info.Pops) + " → …" + list(info.Pushes)
	}
	return map[bc.Op]string{
		bc.Ldc: "… → …, value", bc.Ldc2W: "… → …, value", bc.Getstatic: "… → …, value", bc.Putstatic: "…, value → …",
		bc.Getfield: "…, object → …, value", bc.Putfield: "…, object, value → …", bc.Multianewarray: "…, lengths → …, array",
		bc.Invokestatic: "…, arguments → …, result", bc.Invokedynamic: "…, arguments → …, result",
		bc.Invokevirtual: "…, receiver, arguments → …, result", bc.Invokespecial: "…, receiver, arguments → …, result",
		bc.Invokeinterface: "…, receiver, arguments → …, result", bc.Wide: "that of the next instruction",
	}[op.General()]
}

// typicalForm returns what a slow opcode is most often rewritten to, and what decides that if it can be something else.
func typicalForm(op bc.Op) (form bc.Op, depends string) {
	const byType = "by the field's type"
	action := op
	switch general := op.General(); general {
	case bc.IconstM1, bc.Iconst0, bc.Iconst1, bc.Iconst2, bc.Iconst3, bc.Iconst4, bc.Iconst5, bc.Bipush, bc.Sipush:
		action = bc.FastIconst
	case bc.Ldc:
		action, depends = bc.FastAldc, "by the constant's type"
	case bc.Ldc2W:
		action, depends = bc.FastLldc, "by the constant's type"
	case bc.Getfield, bc.Putfield:
		action, depends = bc.Access{Type: bc.TInt, Put: op == bc.Putfield}.Op(), byType
	case bc.Getstatic, bc.Putstatic:
		action, depends = bc.Access{Holder: bc.OfClass, Type: bc.TInt, Put: op == bc.Putstatic}.Op(), byType
	case bc.Invokespecial:
		action = bc.FastInvokedirect
	case bc.Anewarray:
		action = bc.FastNewarray
	case bc.Wide:
		return bc.Forms().Single(bc.Step{Action: bc.FastIload, Length: 4}), "by the next instruction"
	default:
		for action = bc.NumStandard; action.String() != "fast_"+general.String(); {
			action++
		}
		if op == bc.Ireturn || op.Info().Flags&bc.Invokes != 0 {
			depends = "by the method"
		}
	}
	return bc.Forms().Single(bc.Step{Action: action, Length: max(1, op.Info().Length)}), depends
}
