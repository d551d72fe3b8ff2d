package amd64

import (
	"sync"

	"jvm.example/jvm/amd64/asm"
	bc "jvm.example/jvm/internal/bytecode"
)

// template is one row of the template table.
type template struct {
	flags    templateFlags
	in, out  tosState // the state of the top of the stack that it takes, and that it leaves
	generate func(*templates)
}

type templateFlags uint8

const (
	usesBCP    templateFlags = 1 << iota // reads operands from its cells
	dispatches                           // never falls through, so the generator appends no dispatch
	branches                             // may dispatch or fall through
	callsVM                              // may send a message

	plain   templateFlags = 0
	branch                = usesBCP | branches | callsVM
	jump                  = usesBCP | dispatches | callsVM
	invokes               = usesBCP | branches | callsVM
	checked               = usesBCP | callsVM
)

// endsBlock reports whether the template is of a branch, a call, a return or a throw.
func (row *template) endsBlock() bool {
	return row.flags&(dispatches|branches) != 0 && row.flags&callsVM != 0
}

// templateTable has a row for each action.
type templateTable [bc.NumActions]template

func (table *templateTable) def(action bc.Op, flags templateFlags, in, out tosState, generate func(*templates)) {
	table[action] = template{flags, in, out, generate}
}

// with and with2 give a family's generator its parameters.
func with[A comparable](f func(*templates, A), a A) func(*templates) {
	return func(t *templates) { f(t, a) }
}

func with2[A, B comparable](f func(*templates, A, B), a A, b B) func(*templates) {
	return func(t *templates) { f(t, a, b) }
}

// states lists the states in the order in which the opcodes of a family come: iload, lload, fload, dload, aload.
var states = [...]tosState{itos, ltos, ftos, dtos, atos}

var theTable = sync.OnceValue(func() *templateTable {
	table := new(templateTable)
	for op := range bc.Op(bc.NumStandard) {
		if op.IsSlow() {
			table.def(op, dispatches|callsVM, vtos, vtos, (*templates).rewrite)
		}
	}
	table.defineValues()
	table.defineArithmetic()
	table.defineObjects()
	table.defineControl()
	table.defineIntrinsics()
	return table
})

func (table *templateTable) defineValues() {
	type T = templates
	def := table.def
	def(bc.Nop, plain, vtos, vtos, (*T).nop)
	def(bc.AconstNull, plain, vtos, atos, with2((*T).constant, atos, 0))
	def(bc.Lconst0, plain, vtos, ltos, with2((*T).constant, ltos, 0))
	def(bc.Lconst1, plain, vtos, ltos, with2((*T).constant, ltos, 1))
	def(bc.Fconst0, plain, vtos, ftos, with2((*T).constant, ftos, 0))
	def(bc.Fconst1, plain, vtos, ftos, with2((*T).constant, ftos, 1))
	def(bc.Fconst2, plain, vtos, ftos, with2((*T).constant, ftos, 2))
	def(bc.Dconst0, plain, vtos, dtos, with2((*T).constant, dtos, 0))
	def(bc.Dconst1, plain, vtos, dtos, with2((*T).constant, dtos, 1))
	def(bc.FastIconst, usesBCP, vtos, itos, (*T).iconst)
	def(bc.FastIldc, usesBCP, vtos, itos, with((*T).ldc, itos))
	def(bc.FastLldc, usesBCP, vtos, ltos, with((*T).ldc, ltos))
	def(bc.FastFldc, usesBCP, vtos, ftos, with((*T).ldc, ftos))
	def(bc.FastDldc, usesBCP, vtos, dtos, with((*T).ldc, dtos))
	def(bc.FastAldc, usesBCP, vtos, atos, with((*T).ldc, atos))

	for i, s := range states {
		def(bc.FastIload+bc.Op(i), usesBCP, vtos, s, with((*T).load, s))
		def(bc.FastIstore+bc.Op(i), usesBCP, s, vtos, with((*T).storeTo, s))
	}
	def(bc.FastIinc, usesBCP, vtos, vtos, (*T).iinc)

	def(bc.Pop, plain, vtos, vtos, with2((*T).shuffle, 1, ""))
	def(bc.Pop2, plain, vtos, vtos, with2((*T).shuffle, 2, ""))
	def(bc.Dup, plain, vtos, vtos, with2((*T).shuffle, 1, "aa"))
	def(bc.DupX1, plain, vtos, vtos, with2((*T).shuffle, 2, "bab"))
	def(bc.DupX2, plain, vtos, vtos, with2((*T).shuffle, 3, "cabc"))
	def(bc.Dup2, plain, vtos, vtos, with2((*T).shuffle, 2, "abab"))
	def(bc.Dup2X1, plain, vtos, vtos, with2((*T).shuffle, 3, "bcabc"))
	def(bc.Dup2X2, plain, vtos, vtos, with2((*T).shuffle, 4, "cdabcd"))
	def(bc.Swap, plain, vtos, vtos, with2((*T).shuffle, 2, "ba"))
}

func (table *templateTable) defineArithmetic() {
	type T = templates
	def := table.def
	for i, s := range states[:2] {
		n := bc.Op(i)
		def(bc.Iadd+n, plain, s, s, with2((*T).alu, s, asm.Add))
		def(bc.Isub+n, plain, s, s, with2((*T).alu, s, asm.Sub))
		def(bc.Iand+n, plain, s, s, with2((*T).alu, s, asm.And))
		def(bc.Ior+n, plain, s, s, with2((*T).alu, s, asm.Or))
		def(bc.Ixor+n, plain, s, s, with2((*T).alu, s, asm.Xor))
		def(bc.Imul+n, plain, s, s, with((*T).multiply, s))
		def(bc.Idiv+n, callsVM, s, s, with2((*T).divide, s, quotient))
		def(bc.Irem+n, callsVM, s, s, with2((*T).divide, s, remainder))
		def(bc.Ineg+n, plain, s, s, with((*T).negate, s))
		def(bc.Ishl+n, plain, itos, s, with2((*T).shift, s, asm.Shl))
		def(bc.Ishr+n, plain, itos, s, with2((*T).shift, s, asm.Sar))
		def(bc.Iushr+n, plain, itos, s, with2((*T).shift, s, asm.Shr))
	}
	for i, s := range states[2:4] {
		n := bc.Op(i)
		def(bc.Fadd+n, plain, s, s, with2((*T).floatALU, s, asm.Fadd))
		def(bc.Fsub+n, plain, s, s, with2((*T).floatALU, s, asm.Fsub))
		def(bc.Fmul+n, plain, s, s, with2((*T).floatALU, s, asm.Fmul))
		def(bc.Fdiv+n, plain, s, s, with2((*T).floatALU, s, asm.Fdiv))
		def(bc.Frem+n, plain, s, s, with((*T).floatRemainder, s))
		def(bc.Fneg+n, plain, s, s, with((*T).floatNegate, s))
		def(bc.Fcmpl+2*n, branches, s, itos, with2((*T).floatCompare, s, -1))
		def(bc.Fcmpg+2*n, branches, s, itos, with2((*T).floatCompare, s, 1))
	}
	def(bc.Lcmp, branches, ltos, itos, (*T).lcmp)

	op := bc.I2l // the twelve conversions go from each numeric type to each other one, in order
	for _, from := range states[:4] {
		for _, to := range states[:4] {
			if from != to {
				def(op, plain, from, to, with2((*T).convert, from, to))
				op++
			}
		}
	}
	def(bc.I2b, plain, itos, itos, with((*T).narrowInt, bc.TByte))
	def(bc.I2c, plain, itos, itos, with((*T).narrowInt, bc.TChar))
	def(bc.I2s, plain, itos, itos, with((*T).narrowInt, bc.TShort))
}

func (table *templateTable) defineObjects() {
	type T = templates
	def := table.def
	for i, of := range [...]bc.BasicType{bc.TInt, bc.TLong, bc.TFloat, bc.TDouble, bc.TReference, bc.TByte, bc.TChar, bc.TShort} {
		def(bc.Iaload+bc.Op(i), callsVM, itos, of.State(), with((*T).arrayLoad, of))
		def(bc.Iastore+bc.Op(i), callsVM, of.State(), vtos, with((*T).arrayStore, of))
	}
	def(bc.Arraylength, callsVM, atos, itos, (*T).arraylength)

	for op := range bc.NumActions {
		switch a, ok := op.Access(); {
		case !ok:
		case a.Holder == bc.OfUnsafe && a.Put:
			def(op, invokes, a.Type.State(), vtos, with((*T).unsafePut, a))
		case a.Holder == bc.OfUnsafe:
			def(op, invokes, ltos, a.Type.State(), with((*T).unsafeGet, a))
		case a.Put:
			def(op, checked, a.Type.State(), vtos, with((*T).putField, a))
		case a.Holder == bc.OfClass:
			def(op, usesBCP, vtos, a.Type.State(), with((*T).getStatic, a))
		default:
			def(op, checked, atos, a.Type.State(), with((*T).getField, a))
		}
	}

	def(bc.FastNew, checked, vtos, atos, (*T).newObject)
	def(bc.FastNewarray, checked, itos, atos, (*T).newarray)
	def(bc.Multianewarray, checked|branches, vtos, atos, (*T).multianewarray)
	def(bc.Checkcast, callsVM, atos, atos, with((*T).slowTypeCheck, atos))
	def(bc.Instanceof, callsVM, atos, itos, with((*T).slowTypeCheck, itos))
	def(bc.FastCheckcast, checked|branches, atos, atos, (*T).checkcast)
	def(bc.FastInstanceof, branch, atos, itos, (*T).instanceof)
	def(bc.Athrow, dispatches|callsVM, atos, vtos, (*T).athrow)
	def(bc.Monitorenter, callsVM, atos, vtos, (*T).monitorenter)
	def(bc.Monitorexit, callsVM, atos, vtos, (*T).monitorexit)
	def(bc.FastUnlockMethod, callsVM, vtos, vtos, (*T).unlockMethod)
	def(bc.FastCheckLocks, callsVM, vtos, vtos, (*T).checkLocks)
}

func (table *templateTable) defineControl() {
	type T = templates
	def := table.def
	for i, c := range conditions {
		def(bc.FastIfeq+bc.Op(i), branch, itos, vtos, with2((*T).ifZero, itos, c))
		def(bc.FastIfIcmpeq+bc.Op(i), branch, itos, vtos, with2((*T).ifCompare, itos, c))
	}
	def(bc.FastIfAcmpeq, branch, atos, vtos, with2((*T).ifCompare, atos, asm.Equal))
	def(bc.FastIfAcmpne, branch, atos, vtos, with2((*T).ifCompare, atos, asm.NotEqual))
	def(bc.FastIfnull, branch, atos, vtos, with2((*T).ifZero, atos, asm.Equal))
	def(bc.FastIfnonnull, branch, atos, vtos, with2((*T).ifZero, atos, asm.NotEqual))
	def(bc.FastGoto, jump, vtos, vtos, (*T).goTo)
	def(bc.FastJsr, jump, vtos, vtos, (*T).jsr)
	def(bc.FastRet, jump, vtos, vtos, (*T).ret)
	def(bc.FastTableswitch, jump, itos, vtos, (*T).tableswitch)
	def(bc.FastLookupswitch, jump, itos, vtos, (*T).lookupswitch)

	def(bc.FastInvokestatic, invokes, vtos, vtos, (*T).invokestatic)
	def(bc.FastInvokedirect, invokes, vtos, vtos, (*T).invokedirect)
	def(bc.FastInvokevirtual, invokes, vtos, vtos, (*T).invokevirtual)
	def(bc.FastInvokeinterface, invokes, vtos, vtos, (*T).invokeinterface)
	def(bc.FastInvokehandle, invokes, vtos, vtos, (*T).invokehandle)
	def(bc.FastInvokedynamic, invokes, vtos, vtos, (*T).invokedynamic)
	def(bc.FastInvokebasic, invokes, vtos, vtos, (*T).invokebasic)
	def(bc.FastLinkToStatic, invokes, atos, vtos, (*T).linkToStatic)
	def(bc.FastLinkToSpecial, invokes, atos, vtos, (*T).linkToSpecial)
	def(bc.FastLinkToVirtual, invokes, atos, vtos, (*T).linkToVirtual)
	def(bc.FastLinkToInterface, invokes, atos, vtos, (*T).linkToInterface)

	for i, of := range [...]bc.BasicType{
		bc.TInt, bc.TLong, bc.TFloat, bc.TDouble, bc.TReference, bc.TVoid, bc.TBoolean, bc.TByte, bc.TChar, bc.TShort,
	} {
		def(bc.FastIreturn+bc.Op(i), dispatches|callsVM, of.State(), vtos, with((*T).methodReturn, of))
	}
	def(bc.FastReturnToHost, dispatches|callsVM, vtos, vtos, (*T).returnToHost)
}

func (table *templateTable) defineIntrinsics() {
	type T = templates
	def := table.def
	def(bc.FastObjectInit, plain, atos, vtos, (*T).objectInit)
	def(bc.FastGetClass, callsVM, atos, atos, (*T).getClass)
	def(bc.FastIsInstance, branch, atos, itos, (*T).isInstance)
	def(bc.FastStringLength, invokes, atos, itos, (*T).stringLength)
	def(bc.FastStringCharAt, invokes, itos, itos, (*T).stringCharAt)
	def(bc.FastFullFence, callsVM, atos, vtos, (*T).fullFence)
	for i, s := range [...]tosState{itos, ltos, atos} {
		def(bc.FastCompareAndSetInt+bc.Op(i), invokes, s, itos, with((*T).compareAndSet, s))
		def(bc.FastCompareAndExchangeInt+bc.Op(i), invokes, s, s, with((*T).compareAndExchange, s))
	}
	def(bc.FastIdentityHashCode, plain, atos, itos, (*T).identityHashCode)
	def(bc.FastCurrentThread, plain, vtos, atos, with((*T).currentThread, threadCurrent))
	def(bc.FastCurrentCarrierThread, plain, vtos, atos, with((*T).currentThread, threadCarrier))
	def(bc.FastArraycopy, invokes, vtos, vtos, (*T).invokestatic) // the method has an entry of its own
	def(bc.FastSqrt, plain, dtos, dtos, (*T).sqrt)
	def(bc.FastFloatToRawIntBits, plain, ftos, itos, with2((*T).reinterpret, ftos, itos))
	def(bc.FastIntBitsToFloat, plain, itos, ftos, with2((*T).reinterpret, itos, ftos))
	def(bc.FastDoubleToRawLongBits, plain, dtos, ltos, with2((*T).reinterpret, dtos, ltos))
	def(bc.FastLongBitsToDouble, plain, ltos, dtos, with2((*T).reinterpret, ltos, dtos))
}
