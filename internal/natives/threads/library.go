// Package threads supplies the natives of threads, monitors, references, the heap's size and signals.
//
// Virtual threads are the library's bound kind: each has a goroutine, as a platform thread does.
// The package imports vm and what lies below it, and lang for the elements of stack traces.
package threads

import "jvm.example/jvm/internal/vm"

// Library holds the natives of one VM.
type Library struct {
	signals signals
}

// New returns the natives for one VM. Unless it is told to handle signals, it leaves the process's alone.
func New(handleSignals bool) *Library { return &Library{signals: signals{allowed: handleSignals}} }

// Natives implements vm.Library.
func (l *Library) Natives(class string) []vm.Native {
	switch class {
	case "java/lang/Thread":
		return threadNatives()
	case "java/lang/Object":
		return []vm.Native{
			{Method: "wait", Func: vm.Void2(wait)}, // JDK 17
			{Method: "wait0", Func: vm.Void2(wait)},
			{Method: "notify", Func: vm.Void1(notify)},
			{Method: "notifyAll", Func: vm.Void1(notifyAll)},
		}
	case "jdk/internal/misc/Unsafe":
		return []vm.Native{
			{Method: "park", Func: vm.Void3(park)},
			{Method: "unpark", Func: vm.Void2(unpark)},
		}
	case "jdk/internal/vm/ThreadSnapshot":
		return []vm.Native{{Method: "create", Func: vm.Func1(createSnapshot)}}
	case signalClass:
		return l.signals.natives()
	}
	if natives := continuationNatives(class); natives != nil {
		return natives
	}
	return heapNatives(class)
}
