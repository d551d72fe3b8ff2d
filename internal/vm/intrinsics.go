package vm

import (
	"strings"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/meta"
)

// IntrinsicForm returns the fast form that does the work of m in place of a call, or Nop if it has none.
func (vm *VM) IntrinsicForm(m *meta.Method) bytecode.Op {
	if m.Class.Loader != vm.BootLoader() {
		return bytecode.Nop
	}
	if m.Class.Name == "jdk/internal/misc/Unsafe" {
		return unsafeIntrinsic(m)
	}
	class, ok := strings.CutPrefix(m.Class.Name, "java/lang/")
	if !ok {
		return bytecode.Nop
	}
	for _, row := range langIntrinsics {
		if row.class == class && row.method == m.Name {
			return row.action
		}
	}
	return bytecode.Nop
}

// langIntrinsics lists methods of java.lang, none of which is overloaded.
var langIntrinsics = [...]struct {
	class, method string
	action        bytecode.Op
}{
	{"Object", "<init>", bytecode.FastObjectInit},
	{"Object", "getClass", bytecode.FastGetClass},
	{"Class", "isInstance", bytecode.FastIsInstance},
	{"String", "length", bytecode.FastStringLength},
	{"String", "charAt", bytecode.FastStringCharAt},
	{"System", "identityHashCode", bytecode.FastIdentityHashCode},
	{"System", "arraycopy", bytecode.FastArraycopy},
	{"Thread", "currentThread", bytecode.FastCurrentThread},
	{"Thread", "currentCarrierThread", bytecode.FastCurrentCarrierThread},
	{"Math", "sqrt", bytecode.FastSqrt},
	{"StrictMath", "sqrt", bytecode.FastSqrt},
	{"Float", "floatToRawIntBits", bytecode.FastFloatToRawIntBits},
	{"Float", "intBitsToFloat", bytecode.FastIntBitsToFloat},
	{"Double", "doubleToRawLongBits", bytecode.FastDoubleToRawLongBits},
	{"Double", "longBitsToDouble", bytecode.FastLongBitsToDouble},
}

var unsafeTypes = [bytecode.TVoid]string{"Boolean", "Byte", "Char", "Short", "Int", "Long", "Float", "Double", "Reference"}

// unsafeIntrinsic reads a name such as getIntVolatile or weakCompareAndSetLongPlain as verb, type and ordering.
// An ordering may be made stronger, and a weak compare-and-set need never fail spuriously.
func unsafeIntrinsic(m *meta.Method) bytecode.Op {
	if m.Name == "fullFence" {
		return bytecode.FastFullFence
	}
	if !strings.HasPrefix(m.Descriptor, "(Ljava/lang/Object;J") {
		return bytecode.Nop
	}
	for i, name := range unsafeTypes {
		verb, ordering, found := strings.Cut(m.Name, name)
		of := bytecode.BasicType(i)
		switch {
		case !found || ordering == "Parts": // putLongParts and its kin store a value piece by piece
		case verb == "get" || verb == "put":
			access := bytecode.Access{Holder: bytecode.OfUnsafe, Type: of, Put: verb == "put"}
			access.Volatile = ordering != "" && ordering != "Unaligned"
			slots := 3
			if access.Put {
				slots += of.Slots()
			}
			if classfile.ParameterSlots(m.Descriptor) == slots { // and not a variant that takes a byte order
				return access.Op()
			}
		case verb == "compareAndSet" || verb == "weakCompareAndSet":
			return atomicOfType(bytecode.FastCompareAndSetInt, of)
		case verb == "compareAndExchange":
			return atomicOfType(bytecode.FastCompareAndExchangeInt, of)
		}
	}
	return bytecode.Nop
}

func atomicOfType(forInt bytecode.Op, of bytecode.BasicType) bytecode.Op {
	switch of {
	case bytecode.TInt:
		return forInt
	case bytecode.TLong:
		return forInt + 1
	case bytecode.TReference:
		return forInt + 2
	}
	return bytecode.Nop
}
