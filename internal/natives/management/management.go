// Package management supplies the natives by which the modules java.management and jdk.management
// tell a program about its VM, its threads and its machine.
package management

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

// Config is what the library is told about the VM's options.
type Config struct {
	Arguments  []string
	Processors int
}

// Library supplies the natives for one VM.
type Library struct {
	Config
	start time.Time

	cpuTimeOff, allocationOff, contentionOn atomic.Bool

	cpu      cpuAccounts
	notifier notifier

	mu    sync.Mutex // guards the rest; never held across anything that blocks
	beans [numBeans]heap.Ref
	peaks [numPools]usage
	loads map[string]sample
}

// New returns the library for one VM.
func New(config Config) *Library { return &Library{Config: config, start: time.Now()} }

const managementClass = "sun/management/VMManagementImpl"

// Natives implements vm.Library.
func (l *Library) Natives(class string) []vm.Native {
	switch class {
	case managementClass:
		return l.runtimeNatives()
	case "sun/management/ClassLoadingImpl":
		return []vm.Native{{Method: "setVerboseClass", Func: vm.Void1(setVerboseClass)}}
	case "sun/management/ThreadImpl":
		return append(l.threadNatives(), l.usageNatives()...)
	case "com/sun/management/internal/OperatingSystemImpl":
		return l.systemNatives()
	case flagClass:
		return flagNatives()
	case "com/sun/management/internal/HotSpotDiagnostic":
		return []vm.Native{{Method: "dumpHeap0", Func: vm.Unsupported("heap dumps")}}
	}
	return l.memoryNatives(class)
}

// gauge is a native that takes only its receiver and cannot fail.
func gauge[T vm.Type](read func(t *vm.Thread) T) vm.Func {
	return vm.Func1(func(t *vm.Thread, _ heap.Ref) (T, error) { return read(t), nil })
}

func (l *Library) runtimeNatives() []vm.Native {
	return []vm.Native{
		{Method: "getVersion0", Func: vm.Func0(func(t *vm.Thread) (heap.Ref, error) { return t.NewString("4.0") })},
		{Method: "initOptionalSupportFields", Func: vm.Void0(declareSupport)},
		{Method: "isThreadAllocatedMemoryEnabled", Func: gauge(func(*vm.Thread) bool { return !l.allocationOff.Load() })},
		{Method: "isThreadContentionMonitoringEnabled", Func: gauge(func(*vm.Thread) bool { return l.contentionOn.Load() })},
		{Method: "isThreadCpuTimeEnabled", Func: gauge(func(*vm.Thread) bool { return !l.cpuTimeOff.Load() })},
		{Method: "getVerboseGC", Func: gauge(func(t *vm.Thread) bool { return t.Collector().IsLogging() })},
		{Method: "getVerboseClass", Func: gauge(func(t *vm.Thread) bool { return t.ClassLog != nil })},

		{Method: "getProcessId", Func: vm.Returns(vm.Int(int32(os.Getpid())))},
		{Method: "getAvailableProcessors", Func: vm.Returns(vm.Int(int32(l.Processors)))},
		{Method: "getStartupTime", Func: vm.Returns(vm.Long(l.start.UnixMilli()))},
		{Method: "getUptime0", Func: gauge(func(*vm.Thread) int64 { return time.Since(l.start).Milliseconds() })},
		{Method: "getVmArguments0", Func: vm.Func1(func(t *vm.Thread, _ heap.Ref) (heap.Ref, error) { return t.NewStrings(l.Arguments) })},

		{Method: "getTotalCompileTime", Func: gauge(compileMillis)},
		{Method: "getTotalClassCount", Func: gauge(func(t *vm.Thread) int64 { loaded, _ := t.ClassCounts(); return loaded })},
		{Method: "getUnloadedClassCount", Func: gauge(func(t *vm.Thread) int64 { _, unloaded := t.ClassCounts(); return unloaded })},

		{Method: "getLiveThreadCount", Func: gauge(func(t *vm.Thread) int32 { live, _, _, _ := t.ThreadCounts(); return int32(live) })},
		{Method: "getDaemonThreadCount", Func: gauge(func(t *vm.Thread) int32 { _, daemons, _, _ := t.ThreadCounts(); return int32(daemons) })},
		{Method: "getPeakThreadCount", Func: gauge(func(t *vm.Thread) int32 { _, _, peak, _ := t.ThreadCounts(); return int32(peak) })},
		{Method: "getTotalThreadCount", Func: gauge(func(t *vm.Thread) int64 { _, _, _, started := t.ThreadCounts(); return started })},
	}
}

func setVerboseClass(t *vm.Thread, verbose bool) error {
	var log io.Writer
	if verbose {
		log = t.Stdout
	}
	t.StopWorld(func() { t.ClassLog, t.Registry.Log = log, log })
	return nil
}

func compileMillis(t *vm.Thread) int64 {
	if t.Code == nil {
		return 0
	}
	return t.Code.StitchTime().Milliseconds()
}

// supported are the optional parts of the API that this VM has.
var supported = [...]vm.Field[bool]{
	{Class: managementClass, Name: "objectMonitorUsageSupport"},
	{Class: managementClass, Name: "synchronizerUsageSupport"},
	{Class: managementClass, Name: "currentThreadCpuTimeSupport"},
	{Class: managementClass, Name: "otherThreadCpuTimeSupport"},
	{Class: managementClass, Name: "threadAllocatedMemorySupport"},
	{Class: managementClass, Name: "threadContentionMonitoringSupport"},
}

var compileTimeSupport = &vm.Field[bool]{Class: managementClass, Name: "compTimeMonitoringSupport"}

func declareSupport(t *vm.Thread) error {
	for i := range supported {
		supported[i].Set(t, heap.Null, true)
	}
	compileTimeSupport.Set(t, heap.Null, t.Code != nil)
	return nil
}
