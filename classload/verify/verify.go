// Package verify checks that a class's code is type-safe (JVMS §4.9, §4.10): by type checking against
// its stack maps or, in old class files, by type inference. Both apply the same rules to each
// instruction. It imports classfile, bytecode and flow.
package verify

import (
	"fmt"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
)

// Classes finds classes through the loader of the class that is being verified.
type Classes interface {
	// Load loads a class or interface without linking it. It is never asked for an array class or
	// for the verified class itself. Its error ends verification and is returned unchanged.
	Load(name string) (Class, error)
}

// Class is a loaded class or interface.
type Class interface {
	// File returns the class's file. Two classes are the same if their files are.
	File() *classfile.File
	// Super returns the superclass, or nil for java/lang/Object.
	Super() Class
	// SharesLoader reports whether the loader of the verified class also defined this one.
	SharesLoader() bool
}

// The limits on one method. They are far above what compilers emit, and keep a small hostile class
// from taking gigabytes or minutes, here or in later analyses.
const (
	maxFrameSlots = 1 << 26 // merge points times the size of a frame
	maxWork       = 1 << 30 // slots and handlers visited
	maxNesting    = 64      // subroutines in progress at once
)

// Verify verifies a class that has passed the format checks and whose superclasses are loaded.
// A fault is a *classfile.Error: a VerifyError or, for a malformed table, a ClassFormatError.
//
// A hidden class goes by another name than its file gives. The file's name then means this class only in
// its this_class entry, and anywhere else it means another.
func Verify(name string, file *classfile.File, classes Classes) error {
	v := newVerifier(name, file, classes)
	defer v.release()
	if file.Major >= classfile.Java6 {
		// Version 50 may lack stack maps or have stale ones, and so gets a second chance (JVMS §4.10).
		if v.methods(); v.err == nil || v.fatal || file.Major > classfile.Java6 {
			return v.err
		}
	}
	v.err, v.inferring = nil, true
	v.methods()
	return v.err
}

// A verifier keeps the first error that it meets. Every step is safe to take after an error, and
// the loops over instructions stop at one.
type verifier struct {
	file      *classfile.File
	pool      *classfile.Pool
	classes   Classes
	inferring bool
	err       error
	fatal     bool // err stands even where inference could be tried instead

	*typeTable
	this      vtype
	ancestors []Class // the superclasses, nearest first; nil until needed
	loaded    map[vtype]Class

	// The current method.
	method *classfile.Member
	code   classfile.Code
	result []vtype
	marks  []mark // by bytecode index, with one more for the end
	work   int
	in     bytecode.Instruction
	frame
	localsChanged bool  // since the handlers last saw them
	thrown        frame // what a handler sees

	maps     []mapFrame
	mapTypes []vtype // storage for maps
}

// A mark is a set of facts about a bytecode index.
type mark uint8

const (
	boundary   mark = 1 << iota // an instruction begins, or the code ends
	tryStart                    // a handler's range begins
	mergePoint                  // inference keeps a frame
)

func newVerifier(name string, file *classfile.File, classes Classes) *verifier {
	v := &verifier{file: file, pool: &file.Pool, classes: classes, typeTable: newTypeTable(&file.Pool)}
	v.this = v.named(name)
	v.parsed[file.ThisIndex].start = uint32(v.this)
	return v
}

func (v *verifier) methods() {
	for i := 0; i < len(v.file.Methods) && v.err == nil; i++ {
		v.method = &v.file.Methods[i]
		code := v.file.Code(v.method)
		if code == nil {
			continue
		}
		v.code, v.work = *code, 0
		v.enter()
		if v.markInstructions(); v.err != nil {
			return
		}
		if v.checkHandlerTable(); v.err != nil {
			return
		}
		if v.inferring {
			v.infer()
		} else {
			v.typeCheck()
		}
	}
}

// enter sets up the frame at the start of the method.
func (v *verifier) enter() {
	v.in = bytecode.Instruction{Op: bytecode.Nop, BCI: -1}
	v.locals, v.stack, v.subroutines = v.locals[:0], v.stack[:0], nil
	v.thisUninitialized = v.method.Name == "<init>" && v.this != object
	if v.thisUninitialized {
		v.locals = append(v.locals, uninitializedThis)
	} else if !v.method.Flags.IsStatic() {
		v.locals = append(v.locals, v.this)
	}
	var parameters []vtype
	parameters, v.result = v.parseSignature(v.method.Descriptor).split(v.signatureTypes)
	v.locals = append(v.locals, parameters...)
}

// spend charges steps against the method's limit.
func (v *verifier) spend(steps int) {
	if v.work += steps; v.work > maxWork {
		v.fail("Method is too complex to verify")
	}
}

// reserve checks that frames for so many merge points are within the limit.
func (v *verifier) reserve(frames int) {
	if int64(frames+3*len(v.code.Handlers))*int64(v.code.MaxLocals+v.code.MaxStack) > maxFrameSlots {
		v.fail("Method is too complex to verify")
	}
}

// fail records a VerifyError at the current instruction.
func (v *verifier) fail(format string, args ...any) { v.failBecause(fmt.Sprintf(format, args...), "") }

func (v *verifier) failBecause(message, reason string) {
	if v.err != nil {
		return
	}
	if v.inferring {
		message = fmt.Sprintf("(class: %s, method: %s signature: %s) %s", v.file.Name, v.method.Name, v.method.Descriptor, message)
	} else {
		message += v.details(reason)
	}
	v.err = &classfile.Error{Class: classfile.VerifyError, Message: message}
}

// details describes the place of a fault in HotSpot's layout.
func (v *verifier) details(reason string) string {
	place := v.file.Name + "." + v.method.Name + v.method.Descriptor
	if v.in.BCI >= 0 {
		place += fmt.Sprintf(" @%d: %s", v.in.BCI, v.in.Op)
	}
	if reason == "" {
		reason = "Error exists in the bytecode"
	}
	return "\nException Details:\n  Location:\n    " + place + "\n  Reason:\n    " + reason + "\n" + v.listing()
}

// malformed records a ClassFormatError.
func (v *verifier) malformed(format string, args ...any) {
	if v.err == nil {
		v.err = &classfile.Error{Class: classfile.ClassFormatError, Message: fmt.Sprintf(format, args...)}
	}
}
