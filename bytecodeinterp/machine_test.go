package bytecodeinterp

import (
	"testing"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/zerostack"
)

// The layout of a machine. It lies in the first pages of an address space, which a VM leaves unmapped,
// so that a small number is valid both as an index and as a reference.
const (
	classAt  = 0x1000
	methodAt = 0x1400
	callerAt = 0x1800 // cells of the frame below the top one
	codeAt   = 0x2000
	locksAt  = 0x2800
	stackEnd = 0x3000
	pages    = 0x4000

	numLocals = 4
)

// machine is two frames and a few objects, with no VM around them.
type machine struct {
	heap.Memory
	thread.Block
	cells []bytecode.Cell
}

func newMachine(t *testing.T) *machine {
	memory, err := heap.Reserve(0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = memory.Release(0) })
	if err := unix.Mprotect(memory.Range(0, pages), unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return &machine{Memory: memory, cells: heap.SliceAt[bytecode.Cell](memory, codeAt, 64)}
}

// reset clears the machine. Every cell is slow, so the engine stops at the first one that a test has not written.
func (m *machine) reset() {
	clear(m.Range(0, pages))
	for i := range heap.SliceAt[bytecode.Cell](m.Memory, callerAt, (locksAt-callerAt)/bytecode.CellSize) {
		*heap.At[bytecode.Cell](m.Memory, heap.Addr(callerAt+i*bytecode.CellSize)) = bytecode.Cell(bytecode.Goto)
	}
	*heap.At[bytecode.Cell](m.Memory, callerAt) = bytecode.MakeCell(bytecode.Nop, uint16(bytecode.MakeCallSite(0, bytecode.Itos, 3)))
	*heap.At[meta.MethodBlock](m.Memory, methodAt) = meta.MethodBlock{
		Holder: classAt, Kind: meta.Plain, Code: callerAt + 64, LocalsSize: numLocals * zerostack.SlotSize, ExtraSize: 16, FrameSize: 128,
	}
	base := uintptr(m.Base())
	m.Block = thread.Block{Budget: 100, Owner: 2, Locks: base + locksAt, LockCapacity: 4, TLAB: heap.TLAB{Top: 300, End: 310}}
	m.Limit, m.SP = zerostack.Slot(base+stackEnd), zerostack.Slot(base+pages)
	for _, bcp := range []heap.Addr{callerAt, codeAt} {
		frame := zerostack.InterpreterFrame(m.SP.Next(numLocals + 2))
		*frame.Fixed() = zerostack.Fixed{Method: methodAt, BCP: bcp, Sender: m.FP}
		m.FP, m.SP = frame, frame.Bottom()
	}
}

func (m *machine) run() { run(&m.Block, m.Base(), &environment{}) }

// cell returns the index of the cell that the top frame is at.
func (m *machine) cell() int { return (int(m.FP.Fixed().BCP) - codeAt) / bytecode.CellSize }
