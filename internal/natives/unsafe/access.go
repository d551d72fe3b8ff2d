package unsafe

import (
	"runtime/debug"
	"slices"
	"sync/atomic"
	"unsafe"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

func accessors() []vm.Native {
	return slices.Concat(
		primitive[int8]("Byte"), primitive[uint16]("Char"), primitive[int16]("Short"), primitive[int32]("Int"),
		primitive[int64]("Long"), primitive[float32]("Float"), primitive[float64]("Double"),
		[]vm.Native{
			{Method: "getBoolean", Func: vm.Func3(asBoolean(get[int8]))},
			{Method: "getBooleanVolatile", Func: vm.Func3(asBoolean(getVolatile[int8]))},
			{Method: "putBoolean", Func: vm.Void4(put[bool])},
			{Method: "putBooleanVolatile", Func: vm.Void4(putVolatile[bool])},

			{Method: "getReference", Func: vm.Func3(get[heap.Ref])},
			{Method: "getReferenceVolatile", Func: vm.Func3(getVolatile[heap.Ref])},
			{Method: "putReference", Func: vm.Void4(putReference)},
			{Method: "putReferenceVolatile", Func: vm.Void4(putReference)},

			{Method: "compareAndSetInt", Func: vm.Func5(asSet(exchange[int32]))},
			{Method: "compareAndSetLong", Func: vm.Func5(asSet(exchange[int64]))},
			{Method: "compareAndSetReference", Func: vm.Func5(asSet(exchangeReference))},
			{Method: "compareAndExchangeInt", Func: vm.Func5(exchange[int32])},
			{Method: "compareAndExchangeLong", Func: vm.Func5(exchange[int64])},
			{Method: "compareAndExchangeReference", Func: vm.Func5(exchangeReference)},

			{Method: "fullFence", Func: vm.Void1(anyFence)},
			{Method: "loadFence", Func: vm.Void1(anyFence)},
			{Method: "storeFence", Func: vm.Void1(anyFence)},
		})
}

func primitive[T vm.Type](name string) []vm.Native {
	return []vm.Native{
		{Method: "get" + name, Func: vm.Func3(get[T])},
		{Method: "put" + name, Func: vm.Void4(put[T])},
		{Method: "get" + name + "Volatile", Func: vm.Func3(getVolatile[T])},
		{Method: "put" + name + "Volatile", Func: vm.Void4(putVolatile[T])},
	}
}

// place returns the address that an object and an offset name.
func place(t *vm.Thread, object heap.Ref, offset int64) unsafe.Pointer {
	if object == heap.Null {
		return unsafe.Pointer(heap.Raw[byte](uintptr(offset)))
	}
	return unsafe.Pointer(heap.Field[byte](t.Memory, object, uintptr(offset)))
}

func get[T vm.Type](t *vm.Thread, _, object heap.Ref, offset int64) (_ T, err error) {
	defer vm.CatchFault(debug.SetPanicOnFault(true), &err)
	return *(*T)(place(t, object, offset)), nil
}

func put[T vm.Type](t *vm.Thread, _, object heap.Ref, offset int64, value T) (err error) {
	defer vm.CatchFault(debug.SetPanicOnFault(true), &err)
	*(*T)(place(t, object, offset)) = value
	return nil
}

func anyFence(*vm.Thread, heap.Ref) error {
	heap.Fence()
	return nil
}

// getVolatile uses fences, since Go has no atomics for the small types.
func getVolatile[T vm.Type](t *vm.Thread, self, object heap.Ref, offset int64) (T, error) {
	if heap.WeakOrder {
		heap.Fence() // an engine's volatile store is only a release, which a plain load could pass
	}
	value, err := get[T](t, self, object, offset)
	heap.Fence()
	return value, err
}

func putVolatile[T vm.Type](t *vm.Thread, self, object heap.Ref, offset int64, value T) error {
	heap.Fence()
	err := put(t, self, object, offset, value)
	heap.Fence()
	return err
}

type getter[T vm.Type] = func(t *vm.Thread, self, object heap.Ref, offset int64) (T, error)

// asBoolean reads any byte but zero as true.
func asBoolean(get getter[int8]) getter[bool] {
	return func(t *vm.Thread, self, object heap.Ref, offset int64) (bool, error) {
		b, err := get(t, self, object, offset)
		return b != 0, err
	}
}

func putReference(t *vm.Thread, self, object heap.Ref, offset int64, value heap.Ref) error {
	markCard(t, object, offset)
	return putVolatile(t, self, object, offset, value)
}

// markCard may come before its store, since no collection can start between the two.
func markCard(t *vm.Thread, object heap.Ref, offset int64) {
	if object != heap.Null {
		t.MarkAnyCard(object, uintptr(offset))
	}
}

// exchange stores value if the place holds expected, and returns what it held.
func exchange[T int32 | int64 | heap.Ref](t *vm.Thread, _, object heap.Ref, offset int64, expected, value T) (_ T, err error) {
	defer vm.CatchFault(debug.SetPanicOnFault(true), &err)
	p := place(t, object, offset)
	for {
		if unsafe.Sizeof(value) == 8 {
			if old := T(atomic.LoadInt64((*int64)(p))); old != expected || atomic.CompareAndSwapInt64((*int64)(p), int64(old), int64(value)) {
				return old, nil
			}
		} else if old := T(atomic.LoadInt32((*int32)(p))); old != expected || atomic.CompareAndSwapInt32((*int32)(p), int32(old), int32(value)) {
			return old, nil
		}
	}
}

func exchangeReference(t *vm.Thread, self, object heap.Ref, offset int64, expected, value heap.Ref) (heap.Ref, error) {
	markCard(t, object, offset)
	return exchange(t, self, object, offset, expected, value)
}

// asSet makes a compare-and-set from a compare-and-exchange.
func asSet[T vm.Type](exchange func(*vm.Thread, heap.Ref, heap.Ref, int64, T, T) (T, error)) func(*vm.Thread, heap.Ref, heap.Ref, int64, T, T) (bool, error) {
	return func(t *vm.Thread, self, object heap.Ref, offset int64, expected, value T) (bool, error) {
		old, err := exchange(t, self, object, offset, expected, value)
		return old == expected, err
	}
}
