package vm

import (
	"bytes"
	"sync/atomic"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/zerostack"
)

// prepare makes a method ready for its first call: it sizes the frame and makes the private copy of the bytecode.
func (t *Thread) prepare(m *meta.Method) error {
	if m.Flags.IsAbstract() {
		return t.abstractCall(m)
	}
	body := m.Body()
	isObjectInit := m.Name == "<init>" && m.Class.Super == nil // which has work to do that its bytecode does not show
	intrinsic := !m.Flags.IsNative() && (!t.NoIntrinsics || isObjectInit) && m.Class.Loader.Privileged && t.bind(m)

	t.rewriting.Lock()
	defer t.rewriting.Unlock()
	if m.Kind != meta.Unprepared {
		return nil
	}
	kind, locals, stack := meta.Native, m.ArgumentSlots(), 0
	if !m.Flags.IsNative() {
		code, err := t.Space.Allocate(m.Class, uintptr(len(body.Bytecode))*bytecode.CellSize)
		if err != nil {
			return err
		}
		m.Code = code
		cells := t.Cells(m)
		for i, b := range body.Bytecode {
			cells[i] = bytecode.Cell(b)
		}
		kind, locals, stack = entryKind(m), body.MaxLocals, body.MaxStack
	}
	if intrinsic { // its frame has room for the bytecode to run in, should it decline
		kind = meta.Native
	}
	m.LocalsSize = uint32(locals * zerostack.SlotSize)
	m.ExtraSize = uint32((locals - m.ArgumentSlots()) * zerostack.SlotSize)
	m.FrameSize = m.ExtraSize + uint32(zerostack.FixedSize+stack*zerostack.SlotSize)
	m.Counter = t.StitchThreshold
	if m.Flags.IsStatic() && m.Flags.IsSynchronized() {
		m.StaticLock = m.Class.Mirror
	}
	atomic.StoreUint32((*uint32)(&m.Kind), uint32(kind))
	if t.Code != nil {
		atomic.StoreUintptr(&m.Entry, t.Code.Entry(m))
	}
	return nil
}

func entryKind(m *meta.Method) meta.EntryKind {
	if m.Flags.IsSynchronized() && m.Name != "<clinit>" {
		return meta.Synchronized
	}
	code := m.Body().Bytecode
	if bytes.IndexByte(code, byte(bytecode.Monitorenter)) < 0 && bytes.IndexByte(code, byte(bytecode.Monitorexit)) < 0 {
		return meta.Plain
	}
	for bci := 0; bci < len(code); bci += bytecode.Length(code, bci) {
		if op := bytecode.Op(code[bci]); op == bytecode.Monitorenter || op == bytecode.Monitorexit {
			return meta.Monitors
		}
	}
	return meta.Plain
}

// Cells returns the private copy of a prepared method's bytecode, in place.
func (vm *VM) Cells(m *meta.Method) []bytecode.Cell {
	return heap.SliceAt[bytecode.Cell](vm.Memory, m.Code, len(m.Body().Bytecode))
}

func loadCell(c *bytecode.Cell) bytecode.Cell { return bytecode.Cell(atomic.LoadUint32((*uint32)(c))) }

func storeCell(c *bytecode.Cell, value bytecode.Cell) {
	atomic.StoreUint32((*uint32)(c), uint32(value))
}
