package zerostack

import (
	"jvm.example/jvm/internal/heap"
)

// ZeroStack is a thread's stack as it stands whenever an engine has left for the runtime. It holds no Go pointers.
type ZeroStack struct {
	FP InterpreterFrame // the top frame
	SP Slot             // the top of its expression stack
	// Limit is the lowest address that a frame may reach. A reserve lies below it, for throwing StackOverflowError.
	Limit Slot
	// Parked is where the template engine has left registers, below SP, while it waits to go on in the
	// middle of some machine code; or 0. Nothing may be pushed between it and the top frame but results.
	Parked Slot
}

// Push pushes a value that takes the given number of slots.
func (s *ZeroStack) Push(value uint64, slots int) {
	s.SP = s.SP.Next(slots)
	if slots > 0 {
		*s.SP.Word() = value
	}
}

// Pop pops a value that takes the given number of slots.
func (s *ZeroStack) Pop(slots int) uint64 {
	value := *s.SP.Word()
	s.SP = s.SP.Next(-slots)
	return value
}

// Peek returns the slot that has depth others on top of it.
func (s *ZeroStack) Peek(depth int) Slot { return s.SP.Next(-depth) }

// PushEntry pushes an entry frame, for a call from Go whose arguments take the given number of slots,
// or reports that there is no room. The caller keeps a copy of the ZeroStack, to pop the frame with.
func (s *ZeroStack) PushEntry(method, bcp heap.Addr, argumentSlots int) bool {
	top := s.SP
	if s.Parked != 0 {
		top = s.Parked
	}
	frame := InterpreterFrame((int(top) - ReturnOffset - SlotSize) &^ (entryAlignment - 1))
	if frame.Bottom().Next(argumentSlots) < s.Limit {
		return false
	}
	*frame.Fixed() = Fixed{Method: method, BCP: bcp, Sender: s.FP, Return: uintptr(s.SP)}
	s.FP, s.SP, s.Parked = frame, frame.Bottom(), 0
	return true
}

const entryAlignment = 16

// A stack has Reserve bytes below its Limit that are opened for making an exception, and Slack more below those,
// for what is pushed with no check: a return address, parked registers, and the small frames of stitched code.
const (
	Reserve = 16 << 10
	Slack   = 4 << 10
)
