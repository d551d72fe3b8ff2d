package vm

import (
	"strconv"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/zerostack"
)

var errDivideByZero = meta.Throw(meta.ArithmeticException, "/ by zero")

// fault returns the error for a message that throws.
func (t *Thread) fault() error {
	t.emptyStack()
	a, b := heap.Ref(t.A), heap.Ref(t.B)
	switch t.Message {
	case thread.MsgThrow:
		return t.Thrown(a)
	case thread.MsgNullPointer:
		return ErrNull
	case thread.MsgIndex:
		return meta.Throw(meta.ArrayIndexOutOfBoundsException,
			"Index "+strconv.Itoa(int(int32(a)))+" out of bounds for length "+strconv.Itoa(int(t.Length(b))))
	case thread.MsgDivideByZero:
		return errDivideByZero
	case thread.MsgClassCast:
		target := *heap.At[heap.Addr](t.Memory, t.FP.Fixed().BCP+bytecode.CellSize)
		return meta.Throw(meta.ClassCastException, t.castMessage(t.ClassOf(t.Keep(a)), t.ClassAt(target)))
	case thread.MsgArrayStore:
		return meta.Throw(meta.ArrayStoreException, t.ClassOf(a).JavaName())
	case thread.MsgStackOverflow:
		return errStackOverflow
	}
	panic("unknown message " + strconv.Itoa(int(t.Message)))
}

// emptyStack drops the expression stack of the top frame, and with it any machine code that was waiting to go on.
func (t *Thread) emptyStack() { t.SP, t.Parked = t.FP.Bottom(), 0 }

// throw pops frames until one has a handler for err (JVMS §2.10), or an entry frame takes it back to Go.
func (t *Thread) throw(err error) resumption {
	t.emptyStack()
	exception, fatal := t.inStackReserve(err)
	for !t.FP.IsEntry(t.Memory) {
		m, bci := t.top()
		if bci != zerostack.NativeBCI {
			if fatal == nil && t.mayCatch() {
				var handler int
				if handler, exception, fatal = t.findHandler(m, bci, exception); handler >= 0 {
					return t.enterHandler(m, handler, exception)
				}
			}
			if m.Kind != meta.Plain {
				if err := t.unlockFrame(); err != nil && fatal == nil {
					exception, fatal = t.inStackReserve(err)
				}
			}
		}
		t.FP = t.FP.Fixed().Sender
		t.emptyStack()
	}
	t.returned, t.failure = true, fatal
	if fatal == nil {
		t.failure = t.Thrown(exception)
	}
	return resumption{}
}

// inStackReserve makes the object for an error with the stack's reserve open, so that an exception
// near the end of the stack is still the one that the instruction throws.
func (t *Thread) inStackReserve(err error) (heap.Ref, error) {
	if thrown, ok := err.(*Exception); ok {
		return t.Keep(thrown.Object), nil
	}
	if t.inReserve {
		return t.Throwable(err)
	}
	t.Limit, t.inReserve = t.Limit-zerostack.Reserve, true
	object, fatal := t.Throwable(err)
	t.Limit, t.inReserve = t.Limit+zerostack.Reserve, false
	return object, fatal
}

// findHandler returns the index of the handler for an exception thrown at bci, or -1. An error in resolving
// a handler's class replaces the exception, and the search goes on as from that handler, as in HotSpot.
func (t *Thread) findHandler(m *meta.Method, bci int, exception heap.Ref) (int, heap.Ref, error) {
	handlers := m.Body().Handlers
	for i, failures := 0, 0; i < len(handlers) && failures <= len(handlers); i++ {
		h := handlers[i]
		if bci < int(h.Start) || bci >= int(h.End) {
			continue
		}
		if h.CatchType == 0 {
			return int(h.Target), exception, nil
		}
		class, err := t.ResolveClass(m.Class, h.CatchType)
		if err != nil {
			if exception, err = t.inStackReserve(err); err != nil {
				return -1, heap.Null, err
			}
			bci, i = int(h.Target), -1
			t.FP.SetBCI(t.Memory, bci)
			failures++
		} else if t.ClassOf(exception).IsSubtypeOf(class) {
			return int(h.Target), exception, nil
		}
	}
	return -1, exception, nil
}

// handlerCost is how much of the thread's Budget catching an exception takes.
const handlerCost = 100

func (t *Thread) enterHandler(m *meta.Method, bci int, exception heap.Ref) resumption {
	t.FP.SetBCI(t.Memory, bci)
	t.Push(uint64(exception), 1)
	// A loop can be made of exceptions alone, with no branch or call to tick at.
	if t.Budget -= handlerCost; t.Budget < 0 {
		t.Budget = TickBudget
		if err := t.tick(); err != nil {
			return t.throw(err)
		}
	}
	if t.Code == nil {
		return resumption{}
	}
	return resumption{at: t.Code.ResumeAt(t, m, bci)}
}
