package bytecode

// The fast forms. A standard instruction that has an operand, that returns, or that is an iconst_n, is slow
// (see Op.IsSlow): all it does is ask the runtime to rewrite it to one of these, with its operands decoded
// and resolved. In the comments, half is the operand in the first cell, and [n] is the n-th cell after it.
//
// One action can stand for instructions of several lengths, as FastIload does for iload_0, iload and wide iload.
// The constant is the opcode for the shortest; Forms gives the others.
const (
	// half: LocalBias minus the index of the local.
	FastIload Op = NumStandard + iota
	FastLload
	FastFload
	FastDload
	FastAload
	FastIstore
	FastLstore
	FastFstore
	FastDstore
	FastAstore
	FastIinc // [1]: the increment
	FastRet  // the local holds the index of the instruction to go on with

	FastIconst // half: the value, signed
	FastIldc   // [1]: the value
	FastFldc
	FastAldc
	FastLldc // [1], [2]: the low and high halves of the value
	FastDldc

	// [1]: the distance from this cell to the target, in bytes. A branch backwards, or to itself, ticks.
	FastIfeq
	FastIfne
	FastIflt
	FastIfge
	FastIfgt
	FastIfle
	FastIfIcmpeq
	FastIfIcmpne
	FastIfIcmplt
	FastIfIcmpge
	FastIfIcmpgt
	FastIfIcmple
	FastIfAcmpeq
	FastIfAcmpne
	FastGoto
	FastJsr // half: the index of the next instruction, which is the returnAddress to push
	FastIfnull
	FastIfnonnull
	FastTableswitch  // [1]: the default's distance; [2]: the number of cases; [3]: the lowest key; then each distance
	FastLookupswitch // [1], [2]: the same; then each key, ascending, with its distance

	FastIreturn
	FastLreturn
	FastFreturn
	FastDreturn
	FastAreturn
	FastReturn
	FastZreturn // ireturn, narrowed to the type that the method declares (JVMS §6.5)
	FastBreturn
	FastCreturn
	FastSreturn
	// These two take no cell, and occur only fused before a return. Each compares the height of the lock stack
	// with the frame's lock base, and sends MsgUnlockMethod where its fast path does not apply.
	FastUnlockMethod // of a synchronized method: one lock is held, and is released
	FastCheckLocks   // of a method with a monitorenter: none is held

	FastNew        // [1]: the class; [2]: the size of an instance, divided by 8
	FastNewarray   // [1]: the array class; half: the binary logarithm of the size of an element
	FastCheckcast  // [1]: the class; [2]: its CheckOffset
	FastInstanceof // the same

	// half: a CallSite.
	FastInvokestatic    // [1]: the method
	FastInvokedirect    // [1]: the method; the receiver is checked for null
	FastInvokevirtual   // [1]: the offset of the vtable entry in a class's block; [2]: the profile, see below
	FastInvokeinterface // [1]: the selector; [2]: the profile: 0, the one class of receiver seen, or Megamorphic
	FastInvokehandle    // [1]: the adapter; [2]: the appendix, pushed last; the receiver is checked for null
	FastInvokedynamic   // the same, with no receiver
	// These find the method in Java objects, at the offsets that vm.Offsets gives.
	FastInvokebasic     // calls receiver.form.vmentry.vmtarget; the receiver is checked for null
	FastLinkToStatic    // pops a MemberName, and calls its vmtarget
	FastLinkToSpecial   // the same; the receiver is checked for null
	FastLinkToVirtual   // pops a MemberName, whose vmindex is the offset of a vtable entry, or a selector
	FastLinkToInterface // pops a MemberName, whose vmindex is a selector

	// FastReturnToHost follows the pseudo-invoke that an entry frame is at. It sends MsgReturn.
	FastReturnToHost

	// firstAccess starts the forms that Access.Op gives.
	firstAccess
	// firstIntrinsic starts the forms that stand for a call of one method of the library.
	firstIntrinsic = firstAccess + numAccesses
)

// fastNames has the names that do not follow from a standard opcode's.
var fastNames = [firstAccess]string{
	FastIinc:            "iinc",
	FastRet:             "ret",
	FastIconst:          "iconst",
	FastIldc:            "ildc",
	FastFldc:            "fldc",
	FastAldc:            "aldc",
	FastLldc:            "lldc",
	FastDldc:            "dldc",
	FastGoto:            "goto",
	FastJsr:             "jsr",
	FastIfnull:          "ifnull",
	FastIfnonnull:       "ifnonnull",
	FastTableswitch:     "tableswitch",
	FastLookupswitch:    "lookupswitch",
	FastZreturn:         "zreturn",
	FastBreturn:         "breturn",
	FastCreturn:         "creturn",
	FastSreturn:         "sreturn",
	FastUnlockMethod:    "unlock_method",
	FastCheckLocks:      "check_locks",
	FastNew:             "new",
	FastNewarray:        "newarray",
	FastCheckcast:       "checkcast",
	FastInstanceof:      "instanceof",
	FastInvokestatic:    "invokestatic",
	FastInvokedirect:    "invokedirect",
	FastInvokevirtual:   "invokevirtual",
	FastInvokeinterface: "invokeinterface",
	FastInvokehandle:    "invokehandle",
	FastInvokedynamic:   "invokedynamic",
	FastInvokebasic:     "invokebasic",
	FastLinkToStatic:    "link_to_static",
	FastLinkToSpecial:   "link_to_special",
	FastLinkToVirtual:   "link_to_virtual",
	FastLinkToInterface: "link_to_interface",
	FastReturnToHost:    "return_to_host",
}

// fastName returns the name of a fast action, without its prefix.
func fastName(op Op) string {
	if access, ok := op.Access(); ok {
		return access.name()
	}
	switch {
	case op >= firstIntrinsic:
		return intrinsicNames[op-firstIntrinsic]
	case op <= FastAload:
		return standard[Iload+op-FastIload].Name
	case op <= FastAstore:
		return standard[Istore+op-FastIstore].Name
	case op >= FastIfeq && op <= FastIfAcmpne:
		return standard[Ifeq+op-FastIfeq].Name
	case op >= FastIreturn && op <= FastReturn:
		return standard[Ireturn+op-FastIreturn].Name
	}
	return fastNames[op]
}

// lengths returns the lengths that an action comes in, one in each byte. A switch counts as 1: it never falls through.
func lengths(op Op) string {
	switch {
	case op < NumStandard:
		return string(rune(max(standard[op].Length, 1)))
	case op <= FastAstore:
		return "\x01\x02\x04"
	case op >= FastTableswitch && op <= FastSreturn, op == FastReturnToHost:
		return "\x01"
	}
	switch op {
	case FastIinc:
		return "\x03\x06"
	case FastRet:
		return "\x02\x04"
	case FastIconst:
		return "\x01\x02\x03"
	case FastIldc, FastFldc, FastAldc, FastNewarray:
		return "\x02\x03"
	case FastGoto, FastJsr, FastInvokestatic, FastInvokedirect, FastInvokevirtual, FastInvokeinterface:
		return "\x03\x05"
	case FastInvokedynamic:
		return "\x05"
	case FastUnlockMethod, FastCheckLocks:
		return "\x00"
	}
	return "\x03"
}

// IsSlow reports whether op is a standard opcode that has to be rewritten before it can do its work.
// A slow checkcast or instanceof does deal with null itself, since null must not resolve the class (JVMS §6.5).
func (op Op) IsSlow() bool {
	if op >= NumStandard || op == Multianewarray {
		return false
	}
	return standard[op].Length != 1 || standard[op].Format == ImplicitLocal ||
		op >= IconstM1 && op <= Iconst5 || op >= Ireturn && op <= Return
}
