package vm

import (
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/zerostack"
)

// TickBudget is how many calls and backward branches an engine makes between two ticks. It bounds how long
// a safepoint, and Go's own collector, wait for a thread.
const TickBudget = 10_000

// Serve answers the message that an engine has left in the thread, and says in Resume how the engine is to go on.
// It reports false if the engine is to return instead: the entry frame has been reached, or the thread changes engine.
func (t *Thread) Serve() bool {
	scope, running := t.OpenScope(), t.Running
	// Whatever calls into Java from here uses the same fields of the thread, so they are set last.
	next, err := t.answer()
	t.sample(t.Message)
	if err != nil {
		next = t.throw(err)
	}
	t.Resume, t.Op, t.Callee, t.ResumeAt = next.how, next.op, next.callee, next.at
	t.CloseScope(scope)
	if t.Alternate.Engine != nil {
		t.alternate()
	}
	if t.Running != running {
		t.Parked, t.ResumeAt = 0, 0
		return false
	}
	return !t.returned
}

// resumption says how an engine goes on. The zero value runs the instruction at the top frame's bcp.
type resumption struct {
	how    thread.Resume
	op     bytecode.Op
	callee heap.Addr
	at     uintptr
}

func (t *Thread) answer() (resumption, error) {
	var next resumption
	switch t.Message {
	case thread.MsgNative:
		if err := t.callNative(); err != ErrDeclined {
			return resumption{how: thread.ResumeReturn}, err
		}
		t.runBytecode()
		return next, nil
	case thread.MsgReturn:
		t.returned = true
		return next, nil
	case thread.MsgCrash:
		panic(codeFault(t.A))
	case thread.MsgRewrite:
		return t.rewrite()
	case thread.MsgExecute:
		return next, t.execute()
	case thread.MsgPrepare:
		callee := heap.Addr(t.A)
		return resumption{how: thread.ResumeCall, callee: callee}, t.prepare(t.MethodAt(callee))
	case thread.MsgSelect:
		selector := t.SelectorAt(heap.Addr(t.A))
		call := meta.Call{Kind: meta.CallInterface, Method: selector.Method, Selector: selector}
		_, err := t.Select(call, t.ClassAt(heap.Addr(t.B)))
		return t.retry(), err
	case thread.MsgSubtype:
		target, class := t.ClassAt(heap.Addr(t.A)), t.ClassAt(heap.Addr(t.B))
		return t.retry(), t.Remember(class, target.Addr, uint32(Bool(class.IsSubtypeOf(target))))
	case thread.MsgTick:
		t.Budget = TickBudget
		return next, t.tick()
	case thread.MsgHot:
		m, bci := t.top()
		t.Code.Hot(t, m, bci)
		return resumption{at: t.Code.ResumeAt(t, m, bci)}, nil
	case thread.MsgMissed:
		t.Code.Missed(t, t.MethodAt(heap.Addr(t.A)), t.B)
		return next, nil
	case thread.MsgSample:
		return t.afterPoll(), nil
	case thread.MsgStep:
		return t.retry(), t.Step(t)
	case thread.MsgLockMethod:
		t.Lock(t.methodLock(t.FP.Block(t.Memory), t.FP.Locals(t.Memory)))
		return next, t.Requested()
	case thread.MsgUnlockMethod:
		if t.holdsMonitors() { // they stay held, since a handler around the return may exit them
			return next, errMonitorState
		}
		return resumption{how: thread.ResumeExecute, op: t.forms.Steps(t.cell().Op())[1].Action}, t.unlockFrame()
	}
	return next, t.fault()
}

// top returns where the top frame is.
func (t *Thread) top() (*meta.Method, int) {
	return t.MethodAt(t.FP.Fixed().Method), t.FP.BCI(t.Memory)
}

// cell returns the first cell of the instruction that the top frame is at.
func (t *Thread) cell() bytecode.Cell {
	return loadCell(heap.At[bytecode.Cell](t.Memory, t.FP.Fixed().BCP))
}

// methodLock returns the object that a synchronized method locks, given its arguments.
func (t *Thread) methodLock(m *meta.MethodBlock, args zerostack.Slot) heap.Ref {
	if m.StaticLock != heap.Null {
		return m.StaticLock
	}
	return t.Keep(args.Ref())
}

var errMonitorState = meta.Throw(meta.IllegalMonitorStateException, "")

// balancedDepth returns the LockDepth at which the top frame may end: it must hold
// just the lock of a synchronized method, or none in any other (JVMS §2.11.10).
func (t *Thread) balancedDepth() uint32 {
	if t.FP.Block(t.Memory).Kind == meta.Synchronized {
		return t.FP.Fixed().LockBase + 1
	}
	return t.FP.Fixed().LockBase
}

func (t *Thread) holdsMonitors() bool { return t.LockDepth > t.balancedDepth() }

// unlockFrame releases every lock that the top frame holds. That is an error unless they are balanced.
func (t *Thread) unlockFrame() error {
	base, balanced := t.FP.Fixed().LockBase, t.LockDepth == t.balancedDepth()
	for t.LockDepth > base {
		t.Unlock(t.Locked()[t.LockDepth-1], base)
	}
	if !balanced {
		return errMonitorState
	}
	return nil
}

// execute carries out the instruction that the top frame is at, and steps past it.
func (t *Thread) execute() error {
	m, bci := t.top()
	in := bytecode.Decode(m.Body().Bytecode, bci)
	switch in.Op {
	case bytecode.Monitorenter:
		object := t.SP.Ref()
		t.Lock(object)
		if err := t.Requested(); err != nil {
			// The handler that would exit the monitor covers only the instructions after this one.
			t.Unlock(object, t.FP.Fixed().LockBase)
			return err
		}
		t.Pop(1)
	case bytecode.Monitorexit:
		if !t.Unlock(t.SP.Ref(), t.FP.Fixed().LockBase) {
			return errMonitorState
		}
		t.Pop(1)
	default:
		if err := t.executeNew(m, in); err != nil {
			return err
		}
	}
	t.FP.SetBCI(t.Memory, in.Next())
	return nil
}

// executeNew carries out one of the four instructions that allocate.
func (t *Thread) executeNew(m *meta.Method, in bytecode.Instruction) error {
	class, err := t.allocatedClass(m, in)
	if err != nil {
		return err
	}
	var object heap.Ref
	var popped int
	switch in.Op {
	case bytecode.New:
		object, err = t.NewObject(class)
	case bytecode.Multianewarray:
		popped = int(in.Value)
		lengths := make([]int32, popped)
		for i := range lengths {
			lengths[i] = Value(*t.Peek(popped - 1 - i).Word()).Int()
		}
		object, err = t.NewMultiArray(class, lengths)
	default:
		popped = 1
		object, err = t.NewArray(class, Value(*t.SP.Word()).Int())
	}
	if err == nil {
		t.SP = t.Peek(popped)
		t.Push(uint64(object), 1)
	}
	return err
}

// allocatedClass resolves the class of the object that an instruction allocates.
func (t *Thread) allocatedClass(m *meta.Method, in bytecode.Instruction) (*meta.Class, error) {
	if in.Op == bytecode.Newarray {
		return t.ArrayOf(t.Primitive(bytecode.NewarrayType(in.Value)))
	}
	class, err := t.ResolveClass(m.Class, uint16(in.Index))
	switch {
	case err != nil:
		return nil, err
	case in.Op == bytecode.Anewarray:
		return t.ArrayOf(class)
	case in.Op == bytecode.New && (class.Flags.IsAbstract() || class.IsInterface()):
		return nil, meta.Throw(meta.InstantiationError, class.JavaName())
	case in.Op == bytecode.New && class.Layout == meta.MirrorObject:
		return nil, meta.Throw(meta.IllegalAccessError, class.JavaName())
	}
	return class, nil
}
