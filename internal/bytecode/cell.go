package bytecode

// Cell is one unit of the private copy of a method's bytecode, which both engines run. The copy has a cell for
// each byte of the original, so a bytecode index is still an offset, and there is room for decoded operands.
//
// An instruction's first cell holds its opcode in the low half, and may hold a small operand in the high half.
// Rewriting stores the later cells first and the first cell last, atomically, and an operand never changes after.
type Cell uint32

// CellSize is the size of a cell in bytes.
const CellSize = 4

// MakeCell returns the first cell of an instruction.
func MakeCell(op Op, half uint16) Cell { return Cell(op) | Cell(half)<<16 }

// Op returns the opcode in an instruction's first cell.
func (c Cell) Op() Op { return Op(c) }

// Half returns the operand in an instruction's first cell.
func (c Cell) Half() uint16 { return uint16(c >> 16) }

// LocalBias is what a local's index is subtracted from to make its operand. Locals run downwards in memory,
// so the operand can then be scaled and added to an address, whatever the index.
const LocalBias = 0xffff

// TosState says what kind of value is cached at the top of the expression stack, under HotSpot's names.
type TosState uint8

// The states. In Vtos nothing is cached.
const (
	Vtos TosState = iota
	Itos
	Atos
	Ltos
	Ftos
	Dtos
	NumTosStates
)

// State returns the state in which a value of the type is cached.
func (t BasicType) State() TosState {
	return [...]TosState{Itos, Itos, Itos, Itos, Itos, Ltos, Ftos, Dtos, Atos, Vtos}[t]
}

// Slots returns how many slots the cached value takes once it is pushed.
func (s TosState) Slots() int { return int("\x00\x01\x01\x02\x01\x02"[s]) }

// String returns HotSpot's name for the state.
func (s TosState) String() string { return "vialfd"[s:s+1] + "tos" }

// CallSite is the operand in the first cell of a rewritten invoke. It tells the callee's return how to go on.
// From the low bits up: 8 for the slots of the arguments, 4 for the state of the result, 4 for the length.
type CallSite uint16

// Where the parts of a CallSite lie, as shifts within its high byte.
const (
	CallSiteStateMask   = 0xf
	CallSiteLengthShift = 4
)

// MakeCallSite describes an invoke of the given length. The argument slots count the receiver, and no appendix.
func MakeCallSite(argumentSlots int, result TosState, length int) CallSite {
	return CallSite(argumentSlots) | (CallSite(result)|CallSite(length)<<CallSiteLengthShift)<<8
}

// ArgumentSlots returns how many slots the instruction pops.
func (s CallSite) ArgumentSlots() int { return int(s & 0xff) }

// Result returns the state of what the instruction pushes.
func (s CallSite) Result() TosState { return TosState(s >> 8 & CallSiteStateMask) }

// Length returns the length of the instruction.
func (s CallSite) Length() int { return int(s >> (8 + CallSiteLengthShift)) }

// Megamorphic is the profile of a call site that has seen more than one class of receiver.
const Megamorphic = 1
