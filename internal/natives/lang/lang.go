// Package lang supplies the natives of the core of java.lang, and those by which the library asks about
// the VM and its platform: objects, arrays, properties, clocks, stack traces and stack walks.
package lang

import (
	"math"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/cpu"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/vm"
)

// Config is what the library is told about the VM's options.
type Config struct {
	Name, Info    string            // java.vm.name and java.vm.info
	Compiler      string            // the property sun.management.compiler, if any
	Properties    map[string]string // these beat the VM's own
	Arguments     []string          // the options, as typed
	Assertions    launch.Assertions
	Processors    int
	NoNullDetails bool
}

// Library supplies the natives for one VM.
type Library struct {
	Config
	start time.Time
	walks sync.Map // the stack walks in progress: a *walk for each anchor
}

// New returns the library for one VM.
func New(config Config) *Library { return &Library{Config: config, start: time.Now()} }

// Natives implements vm.Library.
func (l *Library) Natives(class string) []vm.Native {
	switch class {
	case "java/lang/Object":
		return []vm.Native{
			{Method: "<init>", Func: vm.Void1((*vm.Thread).MakeFinalizable), Intrinsic: true},
			{Method: "getClass", Func: vm.Func1(getClass)},
			{Method: "hashCode", Func: vm.Func1(identityHashCode)},
			{Method: "clone", Func: vm.Func1(clone)},
		}
	case "java/lang/System":
		return []vm.Native{
			{Method: "registerNatives", Func: vm.Nothing()},
			{Method: "arraycopy", Func: vm.Void5(arraycopy)},
			{Method: "identityHashCode", Func: vm.Func1(identityHashCode)},
			{Method: "currentTimeMillis", Func: vm.Func0(currentTimeMillis)},
			{Method: "nanoTime", Func: vm.Func0(l.nanoTime)},
			{Method: "mapLibraryName", Func: vm.Func1(mapLibraryName)},
			{Method: "setIn0", Func: setStream(systemIn)},
			{Method: "setOut0", Func: setStream(systemOut)},
			{Method: "setErr0", Func: setStream(systemErr)},
		}
	case "java/lang/Runtime":
		return []vm.Native{{Method: "availableProcessors", Func: vm.Returns(vm.Int(int32(l.Processors)))}}
	case "java/lang/Shutdown":
		return []vm.Native{
			{Method: "beforeHalt", Func: vm.Nothing()},
			{Method: "halt0", Func: vm.Void1(halt)},
		}
	case "java/lang/Float":
		return []vm.Native{
			{Method: "floatToRawIntBits", Func: pure(func(f float32) int32 { return int32(math.Float32bits(f)) })},
			{Method: "intBitsToFloat", Func: pure(func(i int32) float32 { return math.Float32frombits(uint32(i)) })},
		}
	case "java/lang/Double":
		return []vm.Native{
			{Method: "doubleToRawLongBits", Func: pure(func(d float64) int64 { return int64(math.Float64bits(d)) })},
			{Method: "longBitsToDouble", Func: pure(func(l int64) float64 { return math.Float64frombits(uint64(l)) })},
		}
	case "java/lang/StringUTF16":
		return []vm.Native{{Method: "isBigEndian", Func: vm.Returns(vm.Bool(cpu.IsBigEndian))}}
	case "java/lang/Class":
		return []vm.Native{{Method: "desiredAssertionStatus0", Func: vm.Func1(l.desiredAssertionStatus)}}
	case "java/lang/ClassLoader":
		return []vm.Native{{Method: "retrieveDirectives", Func: vm.Func0(l.retrieveDirectives)}}
	case "java/util/TimeZone":
		return []vm.Native{
			{Method: "getSystemTimeZoneID", Func: vm.Func1(systemTimeZoneID)},
			{Method: "getSystemGMTOffsetID", Func: vm.Func0(systemGMTOffsetID)},
		}
	case "java/util/concurrent/atomic/AtomicLong":
		return []vm.Native{{Method: "VMSupportsCS8", Func: vm.Returns(vm.Bool(true))}}
	}
	if natives := l.stackNatives(class); natives != nil {
		return natives
	}
	return l.internalNatives(class)
}

// internalNatives returns those of the packages under jdk.internal.
func (l *Library) internalNatives(class string) []vm.Native {
	switch class {
	case rawProperties:
		return []vm.Native{
			{Method: "vmProperties", Func: vm.Func0(l.vmProperties)},
			{Method: "platformProperties", Func: vm.Func0(platformProperties)},
		}
	case "jdk/internal/misc/VM":
		return []vm.Native{
			{Method: "initialize", Func: vm.Nothing()},
			{Method: "getNanoTimeAdjustment", Func: vm.Func1(nanoTimeAdjustment)},
			{Method: "getRuntimeArguments", Func: vm.Func0(l.runtimeArguments)},
			{Method: "latestUserDefinedLoader0", Func: vm.Func0(latestUserDefinedLoader)},
			{Method: "getuid", Func: processID(os.Getuid)},
			{Method: "geteuid", Func: processID(os.Geteuid)},
			{Method: "getgid", Func: processID(os.Getgid)},
			{Method: "getegid", Func: processID(os.Getegid)},
		}
	case "jdk/internal/misc/PreviewFeatures":
		return []vm.Native{{Method: "isPreviewEnabled", Func: vm.Func0(isPreviewEnabled)}}
	case "jdk/internal/misc/ScopedMemoryAccess":
		return scopedNatives()
	case "jdk/internal/perf/Perf":
		return l.perfNatives()
	case "jdk/internal/platform/CgroupMetrics":
		return cgroupNatives()
	case "jdk/internal/vm/VMSupport":
		return []vm.Native{
			{Method: "getVMTemporaryDirectory", Func: vm.Func0(temporaryDirectory)},
			{Method: "initAgentProperties", Func: vm.Unsupported("agents")},
		}
	case "jdk/internal/vm/vector/VectorSupport":
		// As in a HotSpot without its optimising compiler: the Vector API then runs its own Java code.
		return []vm.Native{
			{Method: "registerNatives", Func: vm.Nothing()},
			{Method: "getMaxLaneCount", Func: vm.Returns(vm.Int(-1))},
			{Method: "getCPUFeatures", Func: vm.Func0(func(t *vm.Thread) (heap.Ref, error) { return t.NewString("") })},
		}
	case "jdk/internal/vm/ForeignLinkerSupport":
		return []vm.Native{{Method: "isSupported0", Func: vm.Returns(vm.Bool(false))}}
	case "jdk/internal/invoke/NativeEntryPoint":
		return []vm.Native{{Method: "registerNatives", Func: vm.Unsupported("foreign calls")}}
	}
	return nil
}

func pure[A, R vm.Type](f func(A) R) vm.Func {
	return vm.Func1(func(_ *vm.Thread, a A) (R, error) { return f(a), nil })
}

func processID(get func() int) vm.Func {
	return vm.Func0(func(*vm.Thread) (int64, error) { return int64(get()), nil })
}
