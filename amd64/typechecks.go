package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/internal/vm"
)

// checkcast: ..., object → ..., object
func (t *templates) checkcast() {
	t.transition(atos, atos)
	target := t.notMemory(t.cell(1))
	if is, known := t.knownInstance(target); known && is {
		return
	} else if known { // no code may follow, since it would take what is known of the object to be true of the target
		t.leaveTo(t.fault(thread.MsgClassCast, t.peek(0, atos), asm.None))
		return
	}
	object, check, done := t.peek(0, atos), t.subtypeRegisters(), t.NewLabel()
	if !t.at(0, atos).nonNull {
		t.Test(b32, object, object)
		t.J(asm.Equal, done)
	}
	t.checkSubtype(check, object, target, t.cell(2), t.fault(thread.MsgClassCast, object, asm.None))
	t.Bind(done)
}

// instanceof: ..., object → ..., result
//
// Nearly always a branch follows, and then the result stays in the flags.
func (t *templates) instanceof() {
	t.transition(atos, itos)
	t.testInstance(t.notMemory(t.cell(1)), t.cell(2), 1)
}

// checkcast and instanceof before they are rewritten. Null passes, and does not resolve the class (JVMS §6.5).
func (t *templates) slowTypeCheck(out tosState) {
	t.transition(atos, out)
	object := t.peek(0, atos)
	t.Test(b32, object, object)
	t.J(asm.NotEqual, t.unresolved())
	t.drop(1)
	t.pushConstant(out, 0)
}

// testInstance replaces some slots with whether the reference on top of them is an instance of the target.
func (t *templates) testInstance(target, checkOffset operand, slots int) {
	if is, known := t.knownInstance(target); known {
		t.drop(slots)
		t.pushConstant(itos, int64(vm.Bool(is)))
		return
	}
	object, check, done := t.peek(0, atos), t.subtypeRegisters(), t.NewLabel()
	if !t.at(0, atos).nonNull {
		t.Cmp(b32, object, asm.Imm(1))
		t.J(asm.Below, done)
	}
	t.checkSubtype(check, object, target, checkOffset, done)
	t.Bind(done)
	t.drop(slots)
	t.pushIfEqual(check.class)
}

// pushIfEqual pushes whether the flags say Equal, in a register of the template's own, or branches on that at once.
func (t *templates) pushIfEqual(r operand) {
	switch next, ok := t.nextBranch(); {
	case ok && next == bytecode.FastIfeq:
		t.branch(asm.NotEqual)
	case ok && next == bytecode.FastIfne:
		t.branch(asm.Equal)
	default:
		t.Set(asm.Equal, r)
		t.Movzx(b8, r, r)
		if ok {
			t.branchOn(b32, r, asm.Imm(0), conditions[next-bytecode.FastIfeq])
		} else {
			t.push(itos, r)
		}
	}
}

// knownInstance answers instanceof for the top of the stack, where both classes are known now.
func (t *templates) knownInstance(target operand) (is, known bool) {
	class := t.at(0, atos).class
	if class == 0 || !target.IsImm() {
		return false, false
	}
	return t.vm.ClassAt(class).IsSubtypeOf(t.classAt(target)), true
}

func (t *templates) classAt(class operand) *meta.Class { return t.vm.ClassAt(heap.Addr(class.Value())) }

// subtypeCheck holds the registers that checkSubtype changes. A template asks for them before its first jump.
type subtypeCheck struct{ class, probe, entry operand }

func (t *templates) subtypeRegisters() subtypeCheck {
	return subtypeCheck{t.scratch(), t.scratch(), t.scratch()}
}

// checkSubtype jumps to fail unless an object, which is not null, is an instance of the target class.
// A superclass that has a CheckOffset is found there in one comparison; any other needs the lookup table.
// Either way the flags then say Equal for an instance, and only for one.
func (t *templates) checkSubtype(r subtypeCheck, object, target, checkOffset operand, fail label) {
	if target.IsImm() && t.classAt(target).Flags.IsFinal() && !t.classAt(target).IsArray() {
		t.Cmp(b32, inObject(object, heap.ClassOffset), target)
		t.J(asm.NotEqual, fail)
		return
	}
	inTable := func() {
		t.lookup(r, target, thread.MsgSubtype)
		t.Cmp(b32, metadata(r.entry, lookupValue), asm.Imm(1))
		t.J(asm.NotEqual, fail)
	}
	t.Mov(b32, r.class, inObject(object, heap.ClassOffset))
	switch {
	case checkOffset == asm.Imm(0):
		inTable()
	case checkOffset.IsImm():
		t.Cmp(b32, metadata(r.class, int(checkOffset.Value())), target)
		t.J(asm.NotEqual, fail)
	default:
		done := t.NewLabel()
		t.Mov(b32, r.entry, checkOffset)
		t.Test(b32, r.entry, r.entry)
		t.J(asm.Equal, t.Cold(func() {
			inTable()
			t.Jmp(done)
		}))
		t.Add(b32, r.entry, r.class)
		t.Cmp(b32, metadata(r.entry, 0), target)
		t.J(asm.NotEqual, fail)
		t.Bind(done)
	}
}

// lookup finds the entry for a key in the lookup table of r.class, and leaves its Addr in r.entry.
// Where there is none, it sends the message that has one made.
func (t *templates) lookup(r subtypeCheck, key operand, missing thread.Message) {
	retry := t.Here()
	t.Mov(b32, r.probe, key)
	again := t.Here()
	t.Mov(b32, r.entry, metadata(r.class, classLookupMask))
	t.And(b32, r.entry, r.probe)
	t.Add(b32, r.entry, metadata(r.class, classLookup))
	t.Cmp(b32, metadata(r.entry, 0), key)
	t.J(asm.NotEqual, t.Cold(func() {
		t.Add(b32, r.probe, asm.Imm(meta.LookupEntrySize))
		t.Cmp(b32, metadata(r.entry, 0), asm.Imm(0))
		t.J(asm.NotEqual, again)
		t.Jmp(t.slowPath(missing, key, r.class, retry))
	}))
}
