package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
)

// A method's entry is called with the method's Addr in rmethod, and its arguments just above the return address.
// It may change every register but rfp, rbase, rthread and rbudget.

// generateUnpreparedEntry generates the entry that every method starts with. It must be the first code in the cache,
// since classes are loaded, and need its address, before any code is generated.
func (g *interpreter) generateUnpreparedEntry() {
	g.stubs.entries[meta.Unprepared] = g.Here()
	g.Mov(b32, threadMessage, asm.Imm(thread.MsgPrepare))
	g.Mov(b32, threadA, rmethod)
	g.exitParked(slotSize)
}

func (g *interpreter) generateMethodEntries() {
	for kind := meta.Plain; kind <= meta.Synchronized; kind++ {
		g.Align(32)
		g.stubs.entries[kind] = g.Here()
		g.normalEntry(kind)
	}
	g.Align(32)
	g.stubs.entries[meta.Native] = g.Here()
	g.nativeEntry()
	g.generateLeaves()
}

// normalEntry is the entry of a method that has bytecode.
func (g *interpreter) normalEntry(kind meta.EntryKind) {
	g.start()
	g.action = bytecode.Monitorenter

	g.checkStack()

	// The arguments become the first locals where they lie. The other locals go under them, and start as zero.
	g.Mov(b32, rcx, metadata(rmethod, methodExtraSize))
	g.Test(b32, rcx, rcx)
	g.Unless(asm.Equal, func() {
		g.Pop(rax)
		next := g.Here()
		g.Push(asm.Imm(0))
		g.Sub(b32, rcx, asm.Imm(slotSize))
		g.J(asm.NotEqual, next)
		g.Push(rax)
	})
	g.Mov(b32, rlocals, metadata(rmethod, methodLocalsSize))
	g.Add(b64, rlocals, rsp)

	g.fixedFrame()
	g.Mov(b32, rbcp, metadata(rmethod, methodCode))
	g.Add(b64, rbcp, rbase)

	if kind != meta.Plain {
		g.noteLockBase()
	}
	if kind == meta.Synchronized {
		g.claim(rax)
		object := g.own(metadata(rmethod, methodStaticLock), atos)
		g.Test(b32, object, object)
		g.Unless(asm.NotEqual, func() { g.Mov(b32, object, asm.Mem(rlocals, 0)) })
		g.lock(object, thread.MsgLockMethod)
	}
	g.count(rmethod)
	g.dispatch(vtos, 0)
}

func (g *interpreter) checkStack() {
	g.Mov(b32, rcx, metadata(rmethod, methodFrameSize))
	g.Add(b64, rcx, threadLimit)
	g.Cmp(b64, rsp, rcx)
	g.J(asm.Below, g.stubs.send[thread.MsgStackOverflow])
}

// fixedFrame pushes the words of the fixed frame that the call has not. Its bcp starts as 0.
func (g *interpreter) fixedFrame() {
	g.Push(rfp)
	g.Mov(b64, rfp, rsp)
	g.Push(rmethod)
	g.Push(rmethod) // room for the lock base
}

// nativeEntry is the entry of a method that is written in Go. Its locals are just its arguments,
// unless it is an intrinsic: that has room for the others too, which the runtime clears if it comes to need them.
func (g *interpreter) nativeEntry() {
	g.checkStack()
	g.Mov(b32, rcx, metadata(rmethod, methodExtraSize))
	g.Pop(rax)
	g.Sub(b64, rsp, rcx)
	g.Push(rax)
	g.fixedFrame()
	g.Mov(b32, threadMessage, asm.Imm(thread.MsgNative))
	g.Mov(b64, threadSP, rsp)
	g.leaveForHost()
}
