package vm

import (
	"time"

	"jvm.example/jvm/internal/meta"
)

// Engine runs bytecodes.
type Engine interface {
	// Run goes on with the thread's top frame as t.Resume says. For whatever it cannot do itself it sets t.Message
	// and calls t.Serve. It returns when that reports false.
	Run(t *Thread)
	// String returns the name by which users choose it.
	String() string
}

// Alternation makes each thread change engine at every Period-th message, wherever in a method that finds it.
// A program can only survive that if both engines agree on every word of a frame.
type Alternation struct {
	Engine Engine
	Period int
}

func (t *Thread) alternate() {
	if t.messages++; t.messages < t.Alternate.Period {
		return
	}
	if t.messages = 0; t.Running == nil {
		t.Running = t.Alternate.Engine
	} else {
		t.Running = nil
	}
}

// Code is the machine code of the template engine, as the runtime needs to know it.
type Code interface {
	// Entry returns the code that enters a method that has just been prepared.
	Entry(m *meta.Method) uintptr
	// Entries returns the interpreter's entry for each kind of method.
	Entries(t *Thread) [meta.Native + 1]uintptr
	// ReturnEntry returns the code at which any interpreted caller can go on. The zero engine puts it in its frames.
	ReturnEntry() uintptr
	// Stitches reports whether hot methods get code of their own.
	Stitches() bool
	// Hot is told that the Counter of a method has run out at an instruction. It sets the Counter anew.
	Hot(t *Thread, m *meta.Method, bci int)
	// Missed is told that one version of a method's stitched code has left an instruction to the interpreter.
	Missed(t *Thread, m *meta.Method, version uint32)
	// ResumeAt returns stitched code that takes over a complete frame at an instruction, or 0.
	ResumeAt(t *Thread, m *meta.Method, bci int) uintptr
	// StitchTime returns how long stitching has taken so far.
	StitchTime() time.Duration
	// Unload frees the code of classes that are being unloaded. No thread is running Java code.
	Unload(dead []*meta.Class)
}
