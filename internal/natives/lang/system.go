package lang

import (
	"encoding/binary"
	"slices"
	"time"
	"unicode/utf16"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

var (
	systemIn  = &vm.RefField{Class: "java/lang/System", Name: "in"}
	systemOut = &vm.RefField{Class: "java/lang/System", Name: "out"}
	systemErr = &vm.RefField{Class: "java/lang/System", Name: "err"}
)

func setStream(field *vm.RefField) vm.Func {
	return vm.Void1(func(t *vm.Thread, stream heap.Ref) error {
		field.Set(t, heap.Null, stream)
		return nil
	})
}

func currentTimeMillis(*vm.Thread) (int64, error) { return time.Now().UnixMilli(), nil }

// nanoOrigin is what nanoTime starts at. HotSpot's starts at the machine's uptime, and
// some programs count on being able to subtract from it without reaching zero.
const nanoOrigin = 24 * time.Hour

func (l *Library) nanoTime(*vm.Thread) (int64, error) {
	return int64(nanoOrigin + time.Since(l.start)), nil
}

// nanoTimeAdjustment returns the nanoseconds from a second of the epoch until now, or -1 if that is too far.
func nanoTimeAdjustment(_ *vm.Thread, second int64) (int64, error) {
	now := time.Now()
	seconds := now.Unix() - second
	if seconds >= 1<<32 || seconds <= -1<<32 {
		return -1, nil
	}
	return seconds*int64(time.Second) + int64(now.Nanosecond()), nil
}

func mapLibraryName(t *vm.Thread, name heap.Ref) (heap.Ref, error) {
	if name == heap.Null {
		return heap.Null, vm.ErrNull
	}
	const maxLength = 240
	chars := t.Chars(name)
	if len(chars) > maxLength {
		return heap.Null, meta.Throw(meta.IllegalArgumentException, "name too long")
	}
	return t.NewStringUTF16(slices.Concat(utf16.Encode([]rune("lib")), chars, utf16.Encode([]rune(".so"))))
}

func halt(t *vm.Thread, status int32) error { return t.Halt(int(status)) }

func isPreviewEnabled(t *vm.Thread) (bool, error) { return t.EnablePreview, nil }

func (l *Library) runtimeArguments(t *vm.Thread) (heap.Ref, error) { return t.NewStrings(l.Arguments) }

func temporaryDirectory(t *vm.Thread) (heap.Ref, error) { return t.NewString(tmpDir) }

func (l *Library) desiredAssertionStatus(t *vm.Thread, mirror heap.Ref) (bool, error) {
	class := t.ClassOfMirror(mirror)
	return class.File != nil && l.Assertions.Enabled(class.Name, class.Loader.Object == heap.Null), nil
}

const directivesClass = "java/lang/AssertionStatusDirectives"

var (
	newDirectives  = &vm.MethodName{Class: directivesClass, Name: "<init>", Descriptor: "()V"}
	classNames     = &vm.RefField{Class: directivesClass, Name: "classes"}
	classEnabled   = &vm.RefField{Class: directivesClass, Name: "classEnabled"}
	packageNames   = &vm.RefField{Class: directivesClass, Name: "packages"}
	packageEnabled = &vm.RefField{Class: directivesClass, Name: "packageEnabled"}
	defaultEnabled = &vm.Field[bool]{Class: directivesClass, Name: "deflt"}
)

func (l *Library) retrieveDirectives(t *vm.Thread) (heap.Ref, error) {
	directives, err := newDirectives.New(t)
	if err != nil {
		return heap.Null, err
	}
	defaultEnabled.Set(t, directives, l.Assertions.User)
	if err := setRules(t, directives, classNames, classEnabled, l.Assertions.Classes); err != nil {
		return heap.Null, err
	}
	return directives, setRules(t, directives, packageNames, packageEnabled, l.Assertions.Packages)
}

func setRules(t *vm.Thread, directives heap.Ref, namesField, enabledField *vm.RefField, rules []launch.AssertionRule) error {
	var names []string
	var enabled []bool
	for _, rule := range rules {
		names, enabled = append(names, rule.Name), append(enabled, rule.Enabled)
	}
	array, err := t.NewStrings(names)
	if err != nil {
		return err
	}
	namesField.Set(t, directives, array)
	array, err = vm.NewPrimitives(t, bytecode.TBoolean, enabled)
	enabledField.Set(t, directives, array)
	return err
}

// perfNatives keep the library's performance counters. No other process can attach to read them, so they lie in the heap.
func (l *Library) perfNatives() []vm.Native {
	attach := vm.Unsupported("attaching to performance counters")
	return []vm.Native{
		{Method: "registerNatives", Func: vm.Nothing()},
		{Method: "attach0", Func: attach},
		{Method: "attach(Ljava/lang/String;II)Ljava/nio/ByteBuffer;", Func: attach},
		{Method: "detach", Func: attach},
		{Method: "createLong", Func: vm.Func5(createLong)},
		{Method: "createByteArray", Func: vm.Func6(createByteArray)},
		{Method: "highResFrequency", Func: vm.Returns(vm.Long(int64(time.Second)))},
		{Method: "highResCounter", Func: pure(func(heap.Ref) int64 { return int64(time.Since(l.start)) })},
	}
}

var wrapBytes = &vm.MethodName{Class: "java/nio/ByteBuffer", Name: "wrap", Descriptor: "([B)Ljava/nio/ByteBuffer;"}

func newCounter(t *vm.Thread, name heap.Ref, data []byte) (heap.Ref, error) {
	if name == heap.Null {
		return heap.Null, vm.ErrNull
	}
	array, err := t.NewBytes(data)
	if err != nil {
		return heap.Null, err
	}
	buffer, err := wrapBytes.Call(t, vm.Object(array))
	return buffer.Ref(), err
}

func createLong(t *vm.Thread, _, name heap.Ref, _, _ int32, value int64) (heap.Ref, error) {
	return newCounter(t, name, binary.NativeEndian.AppendUint64(nil, uint64(value)))
}

func createByteArray(t *vm.Thread, _, name heap.Ref, _, _ int32, value heap.Ref, maxLength int32) (heap.Ref, error) {
	if value == heap.Null {
		return heap.Null, vm.ErrNull
	}
	const limit = 1024 // HotSpot's PerfMaxStringConstLength
	data := make([]byte, min(max(maxLength, 0), limit)+1)
	copy(data[:len(data)-1], t.Bytes(value))
	return newCounter(t, name, data)
}
