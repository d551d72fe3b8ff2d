package management

import (
	"slices"
	"strconv"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

const (
	flagClass   = "com/sun/management/internal/Flag"
	originClass = "com/sun/management/VMOption$Origin"
)

var (
	newFlag = &vm.MethodName{Class: flagClass, Name: "<init>", Descriptor: "(Ljava/lang/String;Ljava/lang/Object;ZZL" + originClass + ";)V"}
	origin  = &vm.MethodName{Class: originClass, Name: "valueOf", Descriptor: "(Ljava/lang/String;)L" + originClass + ";"}
)

// flag is one of HotSpot's -XX flags that has a meaning in this VM. None can be changed.
type flag struct {
	name  string
	value string
}

// flags are what libraries read to work out the sizes of objects and the limits of the VM.
func flags(t *vm.Thread) []flag {
	return []flag{
		{"DisableExplicitGC", strconv.FormatBool(t.NoExplicitGC)},
		{"MaxHeapSize", strconv.FormatInt(t.MaxHeap, 10)},
		{"ObjectAlignmentInBytes", strconv.Itoa(1 << heap.RefShift)},
		{"ThreadStackSize", strconv.FormatInt(t.StackSize>>10, 10)},
		{"CompactStrings", "true"},
		{"UseCompressedClassPointers", "true"},
		{"UseCompressedOops", "true"},
		{"UseCompactObjectHeaders", "true"},
		{"UseJVMCICompiler", "false"},
		{"UseSerialGC", "false"}, {"UseParallelGC", "false"}, {"UseG1GC", "false"}, {"UseZGC", "false"}, {"UseShenandoahGC", "false"},
		{"HeapDumpOnOutOfMemoryError", "false"},
		{"ExitOnOutOfMemoryError", strconv.FormatBool(t.ExitOnOutOfMemory)},
		{"MaxJavaStackTraceDepth", strconv.Itoa(t.MaxTraceDepth())},
	}
}

func flagNatives() []vm.Native {
	return []vm.Native{
		{Method: "initialize", Func: vm.Nothing()},
		{Method: "getInternalFlagCount", Func: vm.Func0(func(t *vm.Thread) (int32, error) { return int32(len(flags(t))), nil })},
		{Method: "getFlags", Func: vm.Func3(getFlags)},
	}
}

// getFlags fills result with the named flags that exist, or with all for no names, and returns how many there are.
func getFlags(t *vm.Thread, names, result heap.Ref, _ int32) (int32, error) {
	chosen := flags(t)
	if names != heap.Null {
		var wanted []string
		for i := range int(t.Length(names)) {
			wanted = append(wanted, t.Text(t.Element(names, i)))
		}
		chosen = slices.DeleteFunc(chosen, func(f flag) bool { return !slices.Contains(wanted, f.name) })
	}
	chosen = chosen[:min(len(chosen), int(t.Length(result)))]
	for i, f := range chosen {
		object, err := f.object(t)
		if err != nil {
			return 0, err
		}
		t.StoreElement(result, i, object)
	}
	return int32(len(chosen)), nil
}

func (f flag) object(t *vm.Thread) (heap.Ref, error) {
	texts, err := t.NewStrings([]string{f.name, f.value, "ERGONOMIC"})
	if err != nil {
		return heap.Null, err
	}
	text := func(i int) vm.Value { return vm.Object(t.Element(texts, i)) }
	source, err := origin.Call(t, text(2))
	if err != nil {
		return heap.Null, err
	}
	return newFlag.New(t, text(0), text(1), vm.Bool(false), vm.Bool(false), source)
}
