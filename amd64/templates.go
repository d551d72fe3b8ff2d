package amd64

import (
	"fmt"

	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/internal/vm"
)

// templates generates the machine code of instructions. Each is described once, as a method of this type,
// and serves both the interpreter and stitched code: what differs between the two is behind mode.
type templates struct {
	asm.Assembler
	model
	mode

	vm       *vm.VM
	features features
	table    *templateTable

	pool    registerSet // the registers that hold values
	held    registerSet // those that the current template is using
	lastUse [asm.NumRegisters]uint32
	clock   uint32

	action bytecode.Op // of the current template
	ended  bool        // control does not reach the next instruction
}

// mode is the part of code generation that differs between the interpreter, which reads an instruction's operands
// through rbcp and dispatches on the next opcode, and the stitcher, which knows both.
type mode interface {
	// cell returns the n-th cell after the instruction's first: memory, or an immediate.
	cell(n int) operand
	// half returns the operand in the first cell, sign-extended: a register, or an immediate.
	half() operand

	// reach brings the next value under the model into it.
	reach(s tosState)
	// home returns the memory of a slot of the model, and spill makes that hold the slot's value.
	home(i int) operand
	spill(i int)

	loadLocal(s tosState)
	storeLocal(s tosState)
	incrementLocal(by operand)

	// branch goes to the instruction's target if the flags meet the condition, and jump goes there in any case.
	branch(c asm.Cond)
	jump()
	// nextBranch moves on to the next instruction if that is one of ifeq to ifle, and is only reached from this one.
	nextBranch() (bytecode.Op, bool)
	tableSwitch(index operand)
	lookupSwitch(key operand)
	// returnFromSubroutine goes to the instruction whose index is on the stack.
	returnFromSubroutine()

	// receiver returns the first argument of the call, which it checks for null, and receiverClass its class.
	receiver() operand
	receiverClass() operand
	// call calls a method, whose arguments, with extra slots more than the instruction has, are on the stack.
	call(method operand, extra int)
	// leave returns from the method with a result in the state.
	leave(s tosState)

	// fault returns a label that sends a message that throws. Either operand may be asm.None.
	fault(m thread.Message, a, b operand) label
	// slowPath returns a label that sends a message with the stack as it now is. Stitched code then goes on at resume,
	// with the registers as they were. The interpreter never does: it goes on as the runtime says.
	slowPath(m thread.Message, a, b operand, resume label) label
	// execute is slowPath for MsgExecute, where the runtime replaces some slots with an object, which goes to result.
	execute(slots int, result operand, resume label) label
	// unresolved has the instruction rewritten, by the interpreter.
	unresolved() label
	// fallback returns a label that makes the call which an intrinsic stands for, with the stack as it now is,
	// and then goes on after the instruction.
	fallback() label

	// constantField returns the value of the field that the instruction reads, if it will never change.
	constantField(object operand) (vm.Value, bool)
	// constantElement is the same for an element of the array that is under an index on the stack.
	constantElement(of bytecode.BasicType) (vm.Value, bool)
	// keep makes an object that the code relies on live as long as the code.
	keep(object heap.Ref)
}

// generate runs the template of an action.
func (t *templates) generate(action bytecode.Op) {
	t.action, t.held = action, 0
	row := &t.table[action]
	if t.vm.Sampler != nil && row.endsBlock() && !action.IsSlow() && action != bytecode.FastReturnToHost {
		t.poll()
	}
	row.generate(t)
	if row.flags&dispatches != 0 != t.ended && row.flags&branches == 0 {
		panic(fmt.Sprintf("the template of %v does not dispatch as its flags say", action))
	}
}

// poll comes before each branch, call and return while the VM is profiled, so time goes to the block that used it.
// The budget would not do: another thread cannot cut it short while it is in a register.
func (t *templates) poll() {
	done := t.NewLabel()
	t.Cmp(b64, threadUnsampled, asm.Imm(0))
	t.J(asm.NotEqual, t.slowPath(thread.MsgSample, asm.Imm(1), asm.None, done))
	t.Bind(done)
}

// transition states what a template takes from the top of the stack and leaves there. It must agree with the table.
func (t *templates) transition(in, out tosState) {
	if row := &t.table[t.action]; row.in != in || row.out != out {
		panic(fmt.Sprintf("the template of %v goes from %v to %v, and the table says %v to %v", t.action, in, out, row.in, row.out))
	}
}

// expect checks that the table gives the current template a flag.
func (t *templates) expect(flag templateFlags) {
	if t.table[t.action].flags&flag == 0 {
		panic(fmt.Sprintf("the template of %v lacks flag %d", t.action, flag))
	}
}

// leaveTo jumps to a label from which control does not come back.
func (t *templates) leaveTo(l label) {
	t.Jmp(l)
	t.ended = true
}

// setOperands puts a message's operands in the thread.
func (t *templates) setOperands(a, b operand) {
	if a != asm.None {
		t.Mov(b32, threadA, a)
	}
	if b != asm.None {
		t.Mov(b32, threadB, b)
	}
}

// rewrite is the template of every slow instruction.
func (t *templates) rewrite() {
	t.transition(vtos, vtos)
	t.leaveTo(t.unresolved())
}
