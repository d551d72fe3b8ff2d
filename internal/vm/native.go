package vm

import (
	"errors"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/zerostack"
)

//go:generate go run ./gen

// Library supplies native methods for the JDK's classes.
type Library interface {
	// Natives returns those of the class with the given name in internal form. It is asked at most once for each class.
	Natives(class string) []Native
}

// Native binds a method to a Go function, which takes the thread, the receiver if there is one, and the arguments.
//
// Method is the name, or the name and descriptor. A row applies only if the function's types also fit the
// method's, so overloads, and the signatures of different JDKs, are rows side by side.
type Native struct {
	Method string
	Func   Func
	// Intrinsic lets the row replace the bytecode of a method that is not native, unless intrinsics are turned off.
	// The method must take no lock. The function may return ErrDeclined.
	Intrinsic bool
	// Brief marks an intrinsic whose usual work takes stitched code less time than it takes to reach Go.
	// The row applies only where nothing is stitched.
	Brief bool
}

// ErrDeclined is what an intrinsic returns to have the method's bytecode run after all. It must have changed nothing
// that the bytecode could notice. So an intrinsic need cover only the common case, and never words an exception.
var ErrDeclined = errors.New("an intrinsic has declined")

// AnyMethod is the Method of a row for all the native methods of a class that no earlier row binds.
const AnyMethod = "*"

// Func is a Go function with its arguments decoded: Func0, Func1 and so on make one from a function that has
// a result, and Void0, Void1 and so on from one that has none.
//
// The arguments are roots while it runs. So is whatever it gets from the VM's accessors, which keep handles.
type Func struct {
	call  func(t *Thread, args zerostack.Slot) (Value, error)
	shape string // the descriptor letter of each argument and of the result; empty to fit any method
}

// Any makes a Func that fits any method, and reads its own arguments, the first of which is at args.
func Any(f func(t *Thread, args zerostack.Slot) (Value, error)) Func { return Func{call: f} }

// Nothing is for a native that has no work to do in this VM, such as registerNatives and initIDs.
func Nothing() Func { return Returns(0) }

// Returns is for a native whose answer is a constant on this VM and platform.
func Returns(v Value) Func {
	return Any(func(*Thread, zerostack.Slot) (Value, error) { return v, nil })
}

// Unsupported is for a native of a feature that this VM does not have. It throws UnsupportedOperationException.
func Unsupported(feature string) Func {
	return Any(func(*Thread, zerostack.Slot) (Value, error) {
		return 0, meta.Throw(meta.UnsupportedOperationException, "this VM does not support "+feature)
	})
}

// Type is the set of Go types that stand for Java's in a native method.
type Type interface {
	bool | int8 | uint16 | int16 | int32 | int64 | float32 | float64 | heap.Ref
}

func letter[T Type]() string {
	switch any(*new(T)).(type) {
	case bool:
		return "Z"
	case int8:
		return "B"
	case uint16:
		return "C"
	case int16:
		return "S"
	case int32:
		return "I"
	case int64:
		return "J"
	case float32:
		return "F"
	case float64:
		return "D"
	}
	return "L"
}

// take reads the argument at s, and moves s on to the next.
func take[T Type](s *zerostack.Slot) T {
	var v T
	if unsafe.Sizeof(v) == 8 {
		*s -= zerostack.SlotSize
	}
	v = *heap.Raw[T](uintptr(*s))
	*s -= zerostack.SlotSize
	return v
}

// give returns the bits of a result, zero-extended.
func give[T Type](v T, err error) (Value, error) {
	switch p := unsafe.Pointer(&v); unsafe.Sizeof(v) {
	case 1:
		return Value(*(*uint8)(p)), err
	case 2:
		return Value(*(*uint16)(p)), err
	case 4:
		return Value(*(*uint32)(p)), err
	default:
		return *(*Value)(p), err
	}
}

// Fits reports whether the row binds a method with the given name, descriptor and flags.
func (n Native) Fits(m *classfile.Member) bool {
	if rest, ok := strings.CutPrefix(n.Method, m.Name); n.Method != AnyMethod && (!ok || rest != "" && rest != m.Descriptor) {
		return false
	}
	if !n.Intrinsic && !m.Flags.IsNative() {
		return false
	}
	if n.Func.shape == "" {
		return true
	}
	shape := make([]byte, 0, 16)
	if !m.Flags.IsStatic() {
		shape = append(shape, 'L')
	}
	for parameter := range classfile.Parameters(m.Descriptor) {
		shape = append(shape, bytecode.TypeOf(parameter).Letter())
	}
	return n.Func.shape == string(append(shape, bytecode.TypeOf(classfile.ReturnType(m.Descriptor)).Letter()))
}

// nativeTable holds the natives that a VM has bound.
type nativeTable struct {
	mu    sync.Mutex
	rows  map[string][]Native // by class
	bound atomic.Pointer[[]boundNative]
}

// boundNative is all that a call needs, so that it does not have to find the method's Go half.
type boundNative struct {
	call         func(t *Thread, args zerostack.Slot) (Value, error)
	result       bytecode.BasicType
	synchronized bool
}

// bind looks for a Go function for m, and reports whether there is one.
func (vm *VM) bind(m *meta.Method) bool {
	if m.Class.Unloadable {
		return false
	}
	table := &vm.natives
	table.mu.Lock()
	defer table.mu.Unlock()
	rows, known := table.rows[m.Class.Name]
	if !known {
		for _, library := range vm.Libraries {
			rows = append(rows, library.Natives(m.Class.Name)...)
		}
		if table.rows == nil {
			table.rows = map[string][]Native{}
		}
		table.rows[m.Class.Name] = rows
	}
	for _, row := range rows {
		if row.Fits(m.Member) && (!row.Brief || vm.Code == nil || !vm.Code.Stitches()) {
			table.add(m, row.Func)
			return true
		}
	}
	return false
}

// BindNative makes f the implementation of a native method of any class, in place of any other.
func (vm *VM) BindNative(m *meta.Method, f Func) {
	vm.natives.mu.Lock()
	defer vm.natives.mu.Unlock()
	vm.natives.add(m, f)
}

// add needs mu.
func (table *nativeTable) add(m *meta.Method, f Func) {
	if table.bound.Load() == nil {
		table.bound.Store(&[]boundNative{{}})
	}
	bound := append(*table.bound.Load(), boundNative{f.call, m.ResultType(), m.Flags.IsSynchronized()})
	table.bound.Store(&bound)
	m.Native.Store(uint32(len(bound) - 1))
}

// callNative runs the native method whose frame is on top, and leaves its result for the engine to return.
func (t *Thread) callNative() error {
	block := t.FP.Block(t.Memory)
	if block.Native.Load() == 0 {
		if m := t.MethodAt(t.FP.Fixed().Method); !t.bind(m) {
			return meta.Throw(meta.UnsatisfiedLinkError, "'"+Signature(m)+"'")
		}
	}
	number := block.Native.Load() // before the table, which has grown by the time that this is set
	native, args := &(*t.natives.bound.Load())[number], t.FP.Locals(t.Memory)
	var result Value
	var err error
	if native.synchronized {
		lock, base := t.methodLock(block, args), t.LockDepth
		t.Lock(lock)
		if err = t.Requested(); err == nil {
			result, err = native.call(t, args)
		}
		t.Unlock(lock, base)
	} else {
		result, err = native.call(t, args)
	}
	switch native.result {
	case bytecode.TByte:
		result = Int(int32(int8(result)))
	case bytecode.TShort:
		result = Int(int32(int16(result)))
	}
	t.Result = uint64(result)
	return err
}

// longWork is the number of bytes whose processing should not hold up a collection.
const longWork = 1 << 16

// Process runs f, which works through size bytes. It fails if they are in a mapped file that has been truncated.
func (t *Thread) Process(size int, f func()) (err error) {
	defer CatchFault(debug.SetPanicOnFault(true), &err)
	if size < longWork {
		f()
	} else {
		t.Computing(f)
	}
	return nil
}

// runBytecode turns the frame of an intrinsic into an ordinary one, at the method's first instruction.
// A method in which that happens often becomes hot, and its stitched code then takes the intrinsic's place.
func (t *Thread) runBytecode() {
	m, frame := t.FP.Block(t.Memory), t.FP.Fixed()
	clear(heap.RawBytes(int64(t.FP)+int64(zerostack.ReturnOffset+zerostack.SlotSize), int(m.ExtraSize)))
	frame.BCP, frame.LockBase = m.Code, t.LockDepth
}

// Signature returns a method as HotSpot's errors name it: "int java.lang.String.indexOf(int, int)".
func Signature(m *meta.Method) string { return SignatureOf(m.Class.JavaName(), m.Name, m.Descriptor) }

// SignatureOf is Signature for a method that may not exist.
func SignatureOf(class, name, descriptor string) string {
	var parameters []string
	for parameter := range classfile.Parameters(descriptor) {
		parameters = append(parameters, classfile.SourceName(parameter))
	}
	return classfile.SourceName(classfile.ReturnType(descriptor)) + " " + class + "." + name + "(" + strings.Join(parameters, ", ") + ")"
}
