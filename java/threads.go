package java

import (
	"cmp"
	"context"
	"runtime/debug"
	"strconv"
	"sync"
	"sync/atomic"

	"jvm.example/jvm/internal/vm"
)

// Java code runs on the goroutine that calls it, as a Java thread that the call borrows. A thread that
// is not running Java code is in the blocking state, so that Go code never holds up the collector.

// run calls job on a Java thread, and turns its failure into one of this package's errors.
func (v *VM) run(ctx context.Context, job func(t *vm.Thread) error) (err error) {
	if err := v.ended(); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	var t *vm.Thread
	loan := v.loanIn(ctx)
	if loan != nil {
		defer loan.inUse.Unlock()
		t = loan.thread
	} else {
		t = v.idle.take()
	}
	if t != nil {
		t.EndIdling()
	} else if t, err = v.attach("", true); err != nil {
		return err
	}

	end := exited
	defer func() {
		switch {
		case end == crashed: // the report has been printed, and the thread must stay as it is
			err = v.ended()
		case loan != nil:
			t.BeginBlocking()
		case end == finished:
			v.idle.put(t)
		default:
			t.Detach() // and with it whatever it was left holding
		}
	}()
	if end, err = v.runOn(ctx, t, job); end == disturbed {
		return cmp.Or(v.ended(), ctx.Err())
	}
	return err
}

// ending is how a job has ended.
type ending uint8

const (
	crashed   ending = iota // with a bug in the VM
	finished                // with a result or an error
	disturbed               // by its context
	exited                  // with runtime.Goexit in a Go function that it called
)

func (v *VM) runOn(ctx context.Context, t *vm.Thread, job func(t *vm.Thread) error) (end ending, err error) {
	defer t.ReportCrash()
	outer, scope := t.Context, t.OpenScope()
	t.Context = ctx
	var cancellation *vm.Cancellation
	if ctx.Done() != nil {
		cancellation = t.CancelOn(ctx)
		defer func() {
			if cancellation.End() && end != crashed {
				end = disturbed
			}
		}()
	}
	if err = job(t); err != nil {
		// Describing an exception runs Java code too.
		if err = cmp.Or(ctx.Err(), err); isJava(err) {
			err = v.exception(t, err)
		}
		err = cmp.Or(v.ended(), err)
	}
	t.Context = outer
	t.CloseScope(scope)
	return finished, err
}

var setContextLoader = &vm.MethodName{Class: "java/lang/Thread", Name: "setContextClassLoader", Descriptor: "(Ljava/lang/ClassLoader;)V"}

// attach makes a Java thread, which is running. One with no name is numbered.
func (v *VM) attach(name string, daemon bool) (*vm.Thread, error) {
	t, err := v.machine.Attach(0)
	if err != nil {
		return nil, cmp.Or(v.ended(), err)
	}
	if name == "" {
		name = "Go-" + strconv.FormatInt(v.idle.made.Add(1), 10)
	}
	if err = t.Adopt(name, daemon); err == nil {
		_, err = setContextLoader.Call(t, vm.Object(t.Carrier), vm.Object(v.loader.Object))
	}
	if err != nil {
		err = v.exception(t, err)
		t.Detach()
		return nil, cmp.Or(v.ended(), err)
	}
	return t, nil
}

// maxIdle bounds the threads that a burst of calls leaves behind.
const maxIdle = 64

// idleThreads are those that no call is using.
type idleThreads struct {
	last atomic.Pointer[vm.Thread] // all that one goroutine at a time ever needs
	made atomic.Int64

	mu   sync.Mutex
	rest []*vm.Thread
}

func (p *idleThreads) take() *vm.Thread {
	if t := p.last.Swap(nil); t != nil {
		return t
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.rest) == 0 {
		return nil
	}
	t := p.rest[len(p.rest)-1]
	p.rest = p.rest[:len(p.rest)-1]
	return t
}

// put takes back a thread that is running.
func (p *idleThreads) put(t *vm.Thread) {
	machine := t.VM
	t.TakeInterrupt() // which was not meant for the next call
	t.BeginBlocking()
	if !p.last.CompareAndSwap(nil, t) && !p.add(t) {
		retire(t)
	}
	// Close halts the VM and then empties the pool, so at least one of us finds the thread.
	if machine.Exited() != nil {
		p.retireAll()
	}
}

func (p *idleThreads) add(t *vm.Thread) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.rest) == maxIdle {
		return false
	}
	p.rest = append(p.rest, t)
	return true
}

func (p *idleThreads) retireAll() {
	for t := p.take(); t != nil; t = p.take() {
		retire(t)
	}
}

func retire(t *vm.Thread) {
	t.EndBlocking()
	t.Detach()
}

// A loan puts a thread at the disposal of the calls that are made with some context.
type loan struct {
	inUse  sync.Mutex
	thread *vm.Thread // nil once the loan is over
}

type loanKey struct{ vm *VM }

// lend returns a context that carries a thread, which is blocking, until the loan is ended.
func (v *VM) lend(ctx context.Context, t *vm.Thread) (context.Context, *loan) {
	l := &loan{thread: t}
	return context.WithValue(ctx, loanKey{v}, l), l
}

// end waits for any other goroutine that is using the thread.
func (l *loan) end() {
	l.inUse.Lock()
	defer l.inUse.Unlock()
	l.thread = nil
}

// loanIn returns the loan that a context carries, locked; or nil if there is none, or it is in use or over.
func (v *VM) loanIn(ctx context.Context) *loan {
	l, _ := ctx.Value(loanKey{v}).(*loan)
	if l == nil || !l.inUse.TryLock() {
		return nil
	}
	if l.thread == nil {
		l.inUse.Unlock()
		return nil
	}
	return l
}

// OnThread calls f with a new Java thread, on which the calls run that f makes with its context, one after
// another. That matters to locks and thread-local variables: other calls run on whichever Java thread is free.
func (v *VM) OnThread(ctx context.Context, f func(ctx context.Context) error) error {
	return v.onNewThread(ctx, "", true, f)
}

func (v *VM) onNewThread(ctx context.Context, name string, daemon bool, f func(ctx context.Context) error) error {
	usual := debug.SetPanicOnFault(true)
	t, err := v.attach(name, daemon)
	debug.SetPanicOnFault(usual)
	if err != nil {
		return err
	}
	t.BeginBlocking()
	defer retire(t)
	ctx, loan := v.lend(ctx, t)
	defer loan.end()
	return f(ctx)
}
