package threads

import (
	"os"
	"os/signal"
	"sync"
	"syscall"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/platform"
	"jvm.example/jvm/internal/vm"
)

const signalClass = "jdk/internal/misc/Signal"

var dispatchSignal = &vm.MethodName{Class: signalClass, Name: "dispatch", Descriptor: "(I)V"}

// The values by which Signal.handle0 names what is done with a signal.
const (
	refused       = -1
	defaultAction = 0
	ignored       = 1
	javaHandler   = 2
)

// signals passes the process's signals to Java code.
type signals struct {
	allowed bool

	mu       sync.Mutex
	received chan os.Signal // nil until the dispatcher has been started
	handlers map[syscall.Signal]int64
}

func (s *signals) natives() []vm.Native {
	return []vm.Native{
		{Method: "findSignal0", Func: vm.Func1(findSignal)},
		{Method: "handle0", Func: vm.Func2(s.handle)},
		{Method: "raise0", Func: vm.Void1(raise)},
	}
}

func findSignal(t *vm.Thread, name heap.Ref) (int32, error) {
	if number := platform.SignalNamed(t.Text(name)); number != 0 {
		return int32(number), nil
	}
	return -1, nil
}

func raise(_ *vm.Thread, number int32) error { return platform.Raise(syscall.Signal(number)) }

// handle sets what is done with a signal, and returns what was done before.
func (s *signals) handle(t *vm.Thread, number int32, handler int64) (int64, error) {
	sig := syscall.Signal(number)
	if platform.IsReserved(sig) || sig == syscall.SIGQUIT { // which prints the thread dump
		return refused, nil
	}
	if !s.allowed || handler < defaultAction || handler > javaHandler {
		return refused, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.received == nil {
		const backlog = 16
		s.received, s.handlers = make(chan os.Signal, backlog), map[syscall.Signal]int64{}
		signal.Notify(s.received, syscall.SIGQUIT)
		if err := t.Spawn("Signal Dispatcher", s.dispatch); err != nil {
			return refused, err
		}
	}
	previous, changed := s.handlers[sig]
	if !changed && signal.Ignored(sig) {
		previous = ignored
	}
	// Once ignored, these stay so, as on HotSpot: they must not shut down a process that was started under nohup.
	if previous == ignored && (sig == syscall.SIGHUP || sig == syscall.SIGINT || sig == syscall.SIGTERM) {
		return ignored, nil
	}
	switch s.handlers[sig] = handler; handler {
	case defaultAction:
		platform.RestoreDefault(sig)
	case ignored:
		signal.Ignore(sig)
	case javaHandler:
		signal.Notify(s.received, sig)
	}
	return previous, nil
}

// dispatch is the life of the thread that receives signals.
func (s *signals) dispatch(t *vm.Thread) error {
	defer signal.Stop(s.received)
	for {
		var sig os.Signal
		t.Blocking(func() {
			select {
			case sig = <-s.received:
			case <-t.Halted():
			}
		})
		scope := t.OpenScope()
		switch sig {
		case nil:
			return nil
		case syscall.SIGQUIT:
			printThreadDump(t)
		default:
			if _, err := dispatchSignal.Call(t, vm.Int(int32(sig.(syscall.Signal)))); err != nil {
				t.Uncaught(err)
			}
		}
		t.CloseScope(scope)
	}
}
