package java

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"jvm.example/jvm/internal/assembly"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/natives"
	"jvm.example/jvm/internal/vm"
)

// Main does what the java command does with args, of which the first is the command's name, and returns its exit
// status. It is for a process that has no other job: it takes over the signals, and frees nothing.
func Main(args []string) int { return assembly.Main(args) }

// VM is a Java virtual machine. A process may have many, which share nothing but what the operating system gives
// the process as a whole, such as its working directory and environment.
type VM struct {
	machine  *vm.VM
	loader   *meta.Loader    // the system class loader
	lifetime context.Context // is done once the VM has halted

	idle        idleThreads
	handles     handles
	attachments attachments
	classes     sync.Map // a *Class for each name
	members     sync.Map // the *members of each *meta.Class

	closing sync.Once
	closed  atomic.Bool
}

var (
	systemLoader = &vm.MethodName{Class: "java/lang/ClassLoader", Name: "getSystemClassLoader", Descriptor: "()Ljava/lang/ClassLoader;"}
	runHooks     = &vm.MethodName{Class: "java/lang/Shutdown", Name: "shutdown", Descriptor: "()V"}
)

// New starts a VM. The process keeps its signals.
func New(options Options) (*VM, error) {
	command, err := options.command()
	if err != nil {
		return nil, err
	}
	v, turn := new(VM), new(sync.Mutex) // one for both streams, which may be the same writer
	m, err := assembly.New(assembly.Options{
		Command: command,
		Hooks:   assembly.Hooks{Watch: vm.Watch{Swept: v.swept}},
		Stdout:  serial(turn, options.Stdout),
		Stderr:  serial(turn, options.Stderr),
	})
	if err != nil {
		return nil, err
	}
	m.Host = &vm.Host{Redirected: options.redirected(), Reclaim: v.handles.reclaim}
	v.machine, v.handles.machine = m.VM, m.VM
	if err = m.Boot(); err == nil {
		err = m.Main.Do(func(t *vm.Thread) error { return v.prepare(t, &options) })
	}
	if exit, ended := errors.AsType[*vm.Exit](err); ended {
		err = fmt.Errorf("the JDK could not start, and has printed why: %w", &ExitError{exit.Status})
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	lifetime, end := context.WithCancel(context.Background())
	v.lifetime = lifetime
	go func() {
		<-m.Halted()
		end()
	}()
	return v, nil
}

// prepare is the last job of the thread that has booted the VM.
func (v *VM) prepare(t *vm.Thread, options *Options) error {
	loader, err := systemLoader.Call(t)
	if err != nil {
		return err
	}
	v.loader = t.LoaderOf(loader.Ref())
	caller, err := defineCaller(t, v.loader)
	if err != nil {
		return err
	}
	t.Host.Caller = caller.Mirror
	if options.Stdin != nil {
		if err := natives.RedirectInput(t, options.Stdin); err != nil {
			return err
		}
	}
	t.End()
	return nil
}

// swept forgets what Go has kept about objects and classes that have died. The world is stopped.
func (v *VM) swept(isLive func(heap.Ref) bool) {
	v.handles.sweep()
	v.attachments.sweep(isLive)
	for class, m := range v.members.Range {
		if !isLive(m.(*members).mirror) {
			v.members.Delete(class)
		}
	}
}

// hookPatience is how long Close lets shutdown hooks run.
const hookPatience = 5 * time.Second

// Close runs the shutdown hooks, ends all Java threads, and frees the VM's memory and whatever files, sockets and
// mappings Java code has left open. Child processes lose their pipes and go on, as they do when java exits.
// Calls in progress, and later ones, return [ErrClosed]. A VM must be closed even after System.exit.
//
// It fails if the hooks take more than five seconds, or if a Go function that Java has called
// takes five more to return. All is still freed, in the second case once that function has returned.
func (v *VM) Close() (err error) {
	v.closing.Do(func() {
		ctx, cancel := context.WithTimeout(context.Background(), hookPatience)
		defer cancel()
		if v.run(ctx, func(t *vm.Thread) error { _, err := runHooks.Call(t); return err }) == context.DeadlineExceeded {
			err = fmt.Errorf("the shutdown hooks had not finished after %v", hookPatience)
		}
		v.closed.Store(true)
		_ = v.machine.Halt(0) // the error is only for a thread to unwind with
		v.idle.retireAll()
		err = errors.Join(err, v.machine.Close())
	})
	return err
}

// ended returns why the VM takes no more calls, or nil if it does.
func (v *VM) ended() error {
	exit := v.machine.Exited()
	switch {
	case exit == nil:
		return nil
	case v.closed.Load():
		return ErrClosed
	}
	return &ExitError{exit.(*vm.Exit).Status}
}
