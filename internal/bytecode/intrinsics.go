package bytecode

// The intrinsics: fast forms that do the work of one method of the library, in place of a call of it.
// Each has the operands of the call, so an engine can always fall back to making it, and does so
// wherever the method would throw.
const (
	// Instance methods, which fall back to FastInvokedirect.
	FastObjectInit Op = firstIntrinsic + iota
	FastGetClass
	FastIsInstance
	FastStringLength
	FastStringCharAt
	FastFullFence
	FastCompareAndSetInt // these six fall back where the object is null
	FastCompareAndSetLong
	FastCompareAndSetReference
	FastCompareAndExchangeInt
	FastCompareAndExchangeLong
	FastCompareAndExchangeReference

	// Static methods, which fall back to FastInvokestatic.
	FastIdentityHashCode
	FastCurrentThread
	FastCurrentCarrierThread
	FastArraycopy
	FastSqrt
	FastFloatToRawIntBits
	FastIntBitsToFloat
	FastDoubleToRawLongBits
	FastLongBitsToDouble

	// NumActions bounds the opcodes that have a name. Those above are other lengths, and fused forms.
	NumActions
)

var intrinsicNames = [NumActions - firstIntrinsic]string{
	"object_init", "get_class", "is_instance", "string_length", "string_char_at", "full_fence",
	"compare_and_set_int", "compare_and_set_long", "compare_and_set_reference",
	"compare_and_exchange_int", "compare_and_exchange_long", "compare_and_exchange_reference",
	"identity_hash_code", "current_thread", "current_carrier_thread", "arraycopy", "sqrt",
	"float_to_raw_int_bits", "int_bits_to_float", "double_to_raw_long_bits", "long_bits_to_double",
}

// Fallback returns the invoke that does what an intrinsic does, or Nop if op is no intrinsic.
func (op Op) Fallback() Op {
	switch access, ok := op.Access(); {
	case ok && access.Holder == OfUnsafe, op >= FastObjectInit && op < FastIdentityHashCode:
		return FastInvokedirect
	case op >= FastIdentityHashCode && op < NumActions:
		return FastInvokestatic
	}
	return Nop
}
