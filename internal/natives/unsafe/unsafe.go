// Package unsafe supplies the natives of jdk.internal.misc.Unsafe, but for park and unpark.
//
// Unsafe names a place by an object and an offset in it, or by null and an address. The engines make
// the common accesses to objects themselves. An address may fault, so it comes here unless its page is known to be safe.
package unsafe

import (
	"slices"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/natives/loading"
	"jvm.example/jvm/internal/natives/reflect"
	"jvm.example/jvm/internal/platform"
	"jvm.example/jvm/internal/vm"
)

// Library holds the memory that a VM's programs have allocated outside the heap.
type Library struct{ allocator allocator }

// New returns the library for one VM.
func New() *Library { return &Library{} }

// Natives implements vm.Library.
func (l *Library) Natives(class string) []vm.Native {
	if class != "jdk/internal/misc/Unsafe" {
		return nil
	}
	return slices.Concat(accessors(), []vm.Native{
		{Method: "registerNatives", Func: vm.Nothing()},

		{Method: "allocateMemory0", Func: vm.Func2(l.allocator.allocate)},
		{Method: "reallocateMemory0", Func: vm.Func3(l.allocator.reallocate)},
		{Method: "getUncompressedObject", Func: vm.Func2(objectAt)},
		{Method: "freeMemory0", Func: vm.Void2(l.allocator.free)},
		{Method: "setMemory0", Func: vm.Void5(setMemory)},
		{Method: "copyMemory0", Func: vm.Void6(copyMemory)},
		{Method: "copySwapMemory0", Func: vm.Void7(copySwapMemory)},

		{Method: "arrayBaseOffset0", Func: vm.Func2(arrayBaseOffset)},
		{Method: "arrayIndexScale0", Func: vm.Func2(arrayIndexScale)},
		{Method: "objectFieldOffset0", Func: vm.Func2(objectFieldOffset)},
		{Method: "objectFieldOffset1", Func: vm.Func3(namedFieldOffset)},
		{Method: "staticFieldOffset0", Func: vm.Func2(staticFieldOffset)},
		{Method: "staticFieldBase0", Func: vm.Func2(staticFieldBase)},

		{Method: "allocateInstance", Func: vm.Func2(allocateInstance)},
		{Method: "defineClass0", Func: vm.Func7(defineClass)},
		{Method: "ensureClassInitialized0", Func: vm.Void2(ensureClassInitialized)},
		{Method: "shouldBeInitialized0", Func: vm.Func2(shouldBeInitialized)},
		{Method: "throwException", Func: vm.Void2(throwException)},
		{Method: "getLoadAverage0", Func: vm.Func3(getLoadAverage)},
	})
}

// reflected returns the field that a java.lang.reflect.Field stands for, which must be static or not as given.
func reflected(t *vm.Thread, object heap.Ref, static bool) (*meta.Field, error) {
	field := reflect.FieldOf(t, object)
	if field.Flags.IsStatic() != static {
		return field, meta.Throw(meta.IllegalArgumentException, "")
	}
	return field, nil
}

func objectFieldOffset(t *vm.Thread, _, object heap.Ref) (int64, error) {
	field, err := reflected(t, object, false)
	return int64(field.Offset), err
}

func staticFieldOffset(t *vm.Thread, _, object heap.Ref) (int64, error) {
	field, err := reflected(t, object, true)
	return int64(field.Offset), err
}

func staticFieldBase(t *vm.Thread, _, object heap.Ref) (heap.Ref, error) {
	field, err := reflected(t, object, true)
	return field.Class.Mirror, err
}

func namedFieldOffset(t *vm.Thread, _, mirror, name heap.Ref) (int64, error) {
	field := t.ClassOfMirror(mirror).DeclaredField(t.Symbol(name), "")
	if field == nil || field.Injected {
		return 0, meta.Throw(meta.InternalError, t.Symbol(name))
	}
	return int64(field.Offset), nil
}

func arrayBaseOffset(t *vm.Thread, unsafe, mirror heap.Ref) (int32, error) {
	_, err := arrayIndexScale(t, unsafe, mirror)
	return heap.DataOffset, err
}

func arrayIndexScale(t *vm.Thread, _, mirror heap.Ref) (int32, error) {
	class := t.ClassOfMirror(mirror)
	if !class.IsArray() {
		return 0, meta.Throw(meta.IllegalArgumentException, "not an array class")
	}
	return 1 << class.ElementShift, nil
}

func allocateInstance(t *vm.Thread, _, mirror heap.Ref) (heap.Ref, error) {
	if mirror == heap.Null {
		return heap.Null, vm.ErrNull
	}
	switch class := t.ClassOfMirror(mirror); {
	case class.IsPrimitive():
		return heap.Null, meta.Throw(meta.InstantiationException, "")
	case class.IsArray(), class.Flags.IsAbstract(), class.IsInterface():
		return heap.Null, meta.Throw(meta.InstantiationException, class.JavaName())
	case class.Layout == meta.MirrorObject:
		return heap.Null, meta.Throw("java/lang/IllegalAccessException", class.JavaName())
	default:
		return t.NewObject(class)
	}
}

func defineClass(t *vm.Thread, _, name, data heap.Ref, offset, length int32, loader, domain heap.Ref) (heap.Ref, error) {
	return loading.DefineFromArray(t, loader, name, data, offset, length, domain, heap.Null)
}

func ensureClassInitialized(t *vm.Thread, _, mirror heap.Ref) error {
	return t.Initialize(t.ClassOfMirror(mirror))
}

func shouldBeInitialized(t *vm.Thread, _, mirror heap.Ref) (bool, error) {
	return t.ClassOfMirror(mirror).State() != meta.Initialized, nil
}

func throwException(t *vm.Thread, _, throwable heap.Ref) error {
	if throwable == heap.Null {
		return vm.ErrNull
	}
	return t.Thrown(throwable)
}

func getLoadAverage(t *vm.Thread, _, array heap.Ref, count int32) (int32, error) {
	machine, err := platform.Machine()
	if err != nil {
		return -1, nil
	}
	for i := range count {
		heap.Elements[float64](t.Memory, array)[i] = machine.Load[i]
	}
	return count, nil
}
