package thread

// Message is why an engine has left for the runtime. Every frame is complete then: the top frame's BCP is the
// instruction that sent the message, and its expression stack is as it was before that instruction.
type Message uint32

// The messages.
const (
	// MsgRewrite asks for the instruction to be resolved and rewritten to its fast form.
	MsgRewrite Message = iota
	// MsgExecute asks the runtime to carry out the instruction and step past it. It is the slow path
	// of the instructions that allocate, of monitorenter and of monitorexit.
	MsgExecute
	// MsgSelect asks for selector A to be entered in the lookup table of class B. The instruction is then tried again.
	MsgSelect
	// MsgSubtype asks for class A to be entered in the lookup table of class B. The instruction is then tried again.
	MsgSubtype
	// MsgTick says that the Budget has run out. The instruction is a branch's target, or a method's first.
	MsgTick
	// MsgHot says that the Counter of the top frame's method has run out, at the same places.
	MsgHot
	// MsgMissed says that version B of the stitched code of method A has no code for the instruction.
	MsgMissed
	// MsgStep comes before each instruction while a tool is watching. The template engine
	// says in A which TosState it has dispatched in.
	MsgStep
	// MsgSample says that the thread has Unsampled time. Engines poll for that only while the VM has a Sampler.
	// A is 1 if the engine polls at a return after it has dealt with the locks, and 0 if before.
	MsgSample

	// MsgPrepare says that the method to be called, A, is Unprepared. Its arguments are on the stack.
	MsgPrepare
	// MsgLockMethod asks for the lock of a synchronized method, whose frame has just been pushed.
	MsgLockMethod
	// MsgUnlockMethod asks for the monitors of the top frame to be settled, ahead of its return instruction.
	MsgUnlockMethod
	// MsgNative says that the frame of a native method has been pushed.
	MsgNative
	// MsgReturn says that the method called from an entry frame has returned. Its result is on the stack.
	MsgReturn
	// MsgCrash says that the generated code at offset A of the code cache has faulted. The top frame may be in any state.
	MsgCrash

	// The rest throw an exception, so they may leave the expression stack and SP in any state.

	MsgThrow         // throws the object A, which is not null
	MsgNullPointer   //
	MsgIndex         // index A is outside array B
	MsgDivideByZero  //
	MsgClassCast     // object A is no instance of the class that the checkcast names
	MsgArrayStore    // object A does not belong in the array
	MsgStackOverflow // there is no room for the frame of the method to be called

	NumMessages
)

// String returns the name of the message's constant.
func (m Message) String() string {
	return "Msg" + [NumMessages]string{
		MsgRewrite: "Rewrite", MsgExecute: "Execute", MsgSelect: "Select", MsgSubtype: "Subtype", MsgTick: "Tick",
		MsgHot: "Hot", MsgMissed: "Missed", MsgStep: "Step", MsgSample: "Sample", MsgPrepare: "Prepare",
		MsgLockMethod:   "LockMethod",
		MsgUnlockMethod: "UnlockMethod", MsgNative: "Native", MsgReturn: "Return", MsgCrash: "Crash", MsgThrow: "Throw",
		MsgNullPointer: "NullPointer", MsgIndex: "Index", MsgDivideByZero: "DivideByZero", MsgClassCast: "ClassCast",
		MsgArrayStore: "ArrayStore", MsgStackOverflow: "StackOverflow",
	}[m]
}

// Resume says how an engine goes on after a message.
type Resume uint32

// The ways to resume.
const (
	// ResumeContinue runs the instruction at the top frame's BCP.
	ResumeContinue Resume = iota
	// ResumeExecute runs Op in place of the opcode at the top frame's BCP, with that instruction's operands.
	ResumeExecute
	// ResumeCall calls Callee, whose arguments are on the stack, on behalf of the invoke at the top frame's BCP.
	ResumeCall
	// ResumeReturn returns Result from the top frame, which is a native method's.
	ResumeReturn
)
