package explain

import (
	"fmt"
	"slices"
	"strings"

	"jvm.example/jvm/amd64"
	"jvm.example/jvm/internal/tools/style"
	"jvm.example/jvm/zerostack"
)

// topic is something to explain that is no opcode.
type topic struct {
	name, hotSpot, summary string
	show                   func(*Engines, *Page)
}

func topics() []topic {
	return []topic{
		{"frame", "HotSpot: frame, InterpreterFrame", "What a running method keeps on its thread's ZeroStack. " +
			"Both engines use this one layout. The stack grows down, in slots of 8 bytes.", showFrame},
		{"registers", "HotSpot: rbcp, rlocals, r15_thread", "The registers that listings name by their roles. " +
			"A name that ends in 32 is the register's low half.", showRegisters},
		{"call-stub", "HotSpot: StubRoutines::call_stub", "How Go code enters Java code, and how Java code leaves with a message. " +
			"Thread.Call has pushed an entry frame and the arguments; from there, each engine has its own main loop.", showCallStub},
		{"method-entry", "HotSpot: generate_normal_entry", "What happens between a call and the callee's first instruction: " +
			"check for room, lay the locals over the arguments and zero the rest, push the fixed frame, count the call, and dispatch.",
			stub(amd64.MethodEntry, "call", "checkStack", "clearLocals", "pushFrame")},
		{"synchronized-entry", "HotSpot: lock_method", "The entry of a synchronized method, which also locks the receiver or the class.",
			stub(amd64.SynchronizedEntry, "enter", "lock")},
		{"native-entry", "HotSpot: generate_native_entry", "The entry of a method that is written in Go. " +
			"It pushes a frame that has no bcp, and sends MsgNative.", stub(amd64.NativeEntry, "enter")},
		{"backward-branch", "HotSpot: the safepoint poll and the back-edge counter", "What each turn of a loop pays: " +
			"one from the thread's budget, so that it can be stopped, and in the template engine one from the method's counter.",
			stub(amd64.BackwardBranch, "jump", "tick", "outOfBudget")},
	}
}

func topicNames() (names []string) {
	for _, t := range topics() {
		names = append(names, t.name)
	}
	return names
}

// stub shows a stub beside the functions of the zero engine that do the same.
func stub(s amd64.Stub, functions ...string) func(*Engines, *Page) {
	return func(e *Engines, p *Page) {
		p.sideBySide(e.source.excerpt(e.source.named(functions...)...), p.machine(e.code.Stub(s)))
	}
}

func showCallStub(e *Engines, p *Page) {
	_, byHand, _ := strings.Cut(amd64.CallStubSource, "TEXT")
	machine := []string{p.Faint("; amd64/callstub_amd64.s")}
	for line := range strings.Lines("TEXT" + byHand) {
		machine = append(machine, p.goLines([]string{strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")}, p.width())...)
	}
	machine = slices.Concat(machine, []string{"", p.Value("enter:")}, p.machine(e.code.Stub(amd64.Enter)),
		[]string{"", p.Value("exit:")}, p.machine(e.code.Stub(amd64.Exit)))
	p.sideBySide(e.source.excerpt(e.source.named("Run", "Resume", "restore", "send", "Leave", "save")...), machine)
}

func showRegisters(_ *Engines, p *Page) {
	p.line("")
	row := func(name, register, holds string) {
		p.line(fmt.Sprintf("  %s %-5s %s", style.Pad(p.Name(name), 7), register, holds))
	}
	for _, r := range amd64.Roles() {
		if !r.Stitched {
			r.Holds += " (stitched code uses it for values)"
		}
		row(r.Name, r.Register, r.Holds)
	}
	row("", "rax", "the top of the stack in itos, atos and ltos; a method's result")
	row("", "xmm0", "the same in ftos and dtos")
	row("", "rbx", "the next opcode at a dispatch; the callee at a call")
}

func showFrame(_ *Engines, p *Page) {
	const inside = 31
	offset := func(n int) string { return fmt.Sprintf("fp%+d", n) }
	rule := func(left, right string) {
		p.line(strings.Repeat(" ", 10) + p.Faint(left+strings.Repeat("─", inside+2)+right))
	}
	row := func(where, holds, note string) {
		p.line(p.Name(fmt.Sprintf("%9s", where)) + " " + p.Faint("│") + " " + style.Pad(holds, inside) + " " + p.Faint("│") + " " + note)
	}
	p.line("")
	row("", "the caller's expression stack", "higher addresses")
	rule("├", "┤")
	row("locals →", "local 0", "the arguments stay where the caller pushed them,")
	row("", "…", "and become the first locals")
	row(offset(zerostack.ReturnOffset+zerostack.SlotSize), "the last local", "")
	rule("├", "┤")
	row(offset(zerostack.ReturnOffset), "Return", "the machine code at which the caller goes on")
	row("fp →", "Sender", "the caller's fp")
	row(offset(zerostack.BCPOffset), "BCP (4 bytes)", "the current instruction; 0 in a native method")
	row(offset(zerostack.MethodOffset), "Method (4 bytes)", "the method's block")
	row(offset(zerostack.LockBaseOffset), "LockBase (4 bytes)", "the height of the thread's lock stack at entry")
	rule("├", "┤")
	row(offset(zerostack.FixedOffset-zerostack.SlotSize), "the expression stack", "")
	row("sp →", "its top", "lower addresses")
	p.line("")
	p.line(p.Heading("HotSpot's word           Where it is here"))
	for _, word := range [...][2]string{
		{"return address", "Return"},
		{"saved frame pointer", "Sender"},
		{"sender sp", "derived: the slot above local 0"},
		{"last sp", "derived: the callee's locals say where the arguments ended"},
		{"method", "Method"},
		{"mirror", "not needed: the collector finds the class from the method"},
		{"profile pointer (mdp)", "not needed: a call site keeps its profile in its own cells"},
		{"constant-pool cache", "not needed: rewriting puts resolved operands in the cells"},
		{"locals pointer", fmt.Sprintf("derived: %s plus the method's LocalsSize", offset(zerostack.ReturnOffset))},
		{"bcp", "BCP"},
		{"expression-stack bottom", fmt.Sprintf("fixed: %s, since locks are on a stack of their own", offset(zerostack.FixedOffset))},
	} {
		p.line(style.Pad(word[0], 25) + word[1])
	}
}
