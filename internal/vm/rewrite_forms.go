package vm

import (
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// fastForm is what a slow instruction is rewritten to. Package bytecode says what the operands of each action are.
type fastForm struct {
	action   bytecode.Op
	half     uint16
	operands [2]bytecode.Cell
	waits    bool // the instruction has to stay slow for now
}

func form[A, B ~uint32](action bytecode.Op, a A, b B) fastForm {
	return fastForm{action: action, operands: [2]bytecode.Cell{bytecode.Cell(a), bytecode.Cell(b)}}
}

const none = uint32(0)

// fastForm resolves an instruction, and initialises the class that it needs.
func (t *Thread) fastForm(m *meta.Method, in bytecode.Instruction) (fastForm, error) {
	fast, needed, err := t.resolveForm(m, in)
	if err == nil && needed != nil {
		err = t.Initialize(needed)
		fast.waits = fast.waits || !t.staysInitialized(needed)
	}
	return fast, err
}

// readyForm is fastForm where that has no side effects, cannot block, and gives a form that can be stored.
func (t *Thread) readyForm(m *meta.Method, in bytecode.Instruction) (fastForm, bool) {
	if !t.isResolved(m.Class, in) {
		return fastForm{}, false
	}
	fast, needed, err := t.resolveForm(m, in)
	return fast, err == nil && !fast.waits && (needed == nil || t.staysInitialized(needed))
}

func (vm *VM) staysInitialized(c *meta.Class) bool {
	return c.State() == meta.Initialized && (vm.Transient == nil || !vm.Transient(c))
}

func (t *Thread) isResolved(c *meta.Class, in bytecode.Instruction) bool {
	switch in.Op.Info().Format {
	case bytecode.DynamicCall:
		return false
	case bytecode.ArrayType:
		return t.Primitive(bytecode.NewarrayType(in.Value)).Array() != nil
	case bytecode.PoolByte, bytecode.PoolIndex, bytecode.InterfaceCall:
		switch c.File.Pool.Tag(uint16(in.Index)) {
		case classfile.TagInteger, classfile.TagFloat, classfile.TagLong, classfile.TagDouble:
			return true
		}
		r := c.Resolved(uint16(in.Index))
		return r != nil && r.Err == nil && (in.Op != bytecode.Anewarray || r.Class.Array() != nil)
	}
	return true
}

// resolveForm returns an instruction's fast form, and the class that must be initialised before it runs, if any.
func (t *Thread) resolveForm(m *meta.Method, in bytecode.Instruction) (fastForm, *meta.Class, error) {
	switch op := in.Op.General(); op {
	case bytecode.Ldc, bytecode.Ldc2W:
		value, err := t.ResolveConstant(m.Class, uint16(in.Index))
		return form(constantAction(&m.Class.File.Pool, uint16(in.Index)), uint32(value), uint32(value>>32)), nil, err
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		return t.fieldForm(m, in)
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic, bytecode.Invokeinterface, bytecode.Invokedynamic:
		return t.invokeForm(m, in)
	case bytecode.New, bytecode.Newarray, bytecode.Anewarray:
		class, err := t.allocatedClass(m, in)
		if err != nil {
			return fastForm{}, nil, err
		}
		if op == bytecode.New {
			return form(bytecode.FastNew, class.Addr, class.InstanceSize>>heap.RefShift), class, nil
		}
		fast := form(bytecode.FastNewarray, class.Addr, none)
		fast.half = uint16(class.ElementShift)
		return fast, nil, nil
	case bytecode.Checkcast, bytecode.Instanceof:
		class, err := t.ResolveClass(m.Class, uint16(in.Index))
		if err != nil {
			return fastForm{}, nil, err
		}
		return form(bytecode.FastCheckcast+op-bytecode.Checkcast, class.Addr, class.CheckOffset), nil, nil
	}
	return decodedForm(m, in), nil, nil
}

// decodedForm returns the fast form of an instruction that does not use the constant pool.
func decodedForm(m *meta.Method, in bytecode.Instruction) fastForm {
	local := uint16(bytecode.LocalBias - in.Index)
	switch op := in.Op.General(); {
	case op >= bytecode.IconstM1 && op <= bytecode.Iconst5:
		return fastForm{action: bytecode.FastIconst, half: uint16(op - bytecode.Iconst0)}
	case op == bytecode.Bipush || op == bytecode.Sipush:
		return fastForm{action: bytecode.FastIconst, half: uint16(in.Value)}
	case op >= bytecode.Iload && op <= bytecode.Aload:
		return fastForm{action: bytecode.FastIload + op - bytecode.Iload, half: local}
	case op >= bytecode.Istore && op <= bytecode.Astore:
		return fastForm{action: bytecode.FastIstore + op - bytecode.Istore, half: local}
	case op == bytecode.Iinc:
		return fastForm{action: bytecode.FastIinc, half: local, operands: [2]bytecode.Cell{bytecode.Cell(in.Value)}}
	case op == bytecode.Ret:
		return fastForm{action: bytecode.FastRet, half: local}
	case op >= bytecode.Ifeq && op <= bytecode.Jsr:
		fast := form(bytecode.FastIfeq+op-bytecode.Ifeq, distance(in, in.Target), none)
		fast.half = uint16(in.Next())
		return fast
	case op == bytecode.Ifnull || op == bytecode.Ifnonnull:
		return form(bytecode.FastIfnull+op-bytecode.Ifnull, distance(in, in.Target), none)
	case op == bytecode.Tableswitch || op == bytecode.Lookupswitch:
		return fastForm{action: bytecode.FastTableswitch + op - bytecode.Tableswitch}
	case op == bytecode.Ireturn && m.Body().Result < bytecode.TInt:
		return fastForm{action: bytecode.FastZreturn + bytecode.Op(m.Body().Result-bytecode.TBoolean)}
	default:
		return fastForm{action: bytecode.FastIreturn + op - bytecode.Ireturn}
	}
}

func constantAction(pool *classfile.Pool, index uint16) bytecode.Op {
	of := bytecode.TReference
	switch pool.Tag(index) {
	case classfile.TagInteger:
		of = bytecode.TInt
	case classfile.TagFloat:
		of = bytecode.TFloat
	case classfile.TagLong:
		of = bytecode.TLong
	case classfile.TagDouble:
		of = bytecode.TDouble
	case classfile.TagDynamic:
		_, _, descriptor := pool.Dynamic(index)
		of = bytecode.TypeOf(descriptor)
	}
	return [...]bytecode.Op{
		bytecode.Itos: bytecode.FastIldc, bytecode.Atos: bytecode.FastAldc, bytecode.Ltos: bytecode.FastLldc,
		bytecode.Ftos: bytecode.FastFldc, bytecode.Dtos: bytecode.FastDldc,
	}[of.State()]
}

func (t *Thread) fieldForm(m *meta.Method, in bytecode.Instruction) (fastForm, *meta.Class, error) {
	field, err := t.ResolveField(m, in.Op, uint16(in.Index))
	if err != nil {
		return fastForm{}, nil, err
	}
	access := bytecode.Access{
		Type:     field.Type,
		Put:      in.Op == bytecode.Putfield || in.Op == bytecode.Putstatic,
		Volatile: field.Flags.IsVolatile(),
	}
	if !field.Flags.IsStatic() {
		return form(access.Op(), field.Offset, none), nil, nil
	}
	access.Holder = bytecode.OfClass
	return form(access.Op(), field.Offset, field.Class.Mirror), field.Class, nil
}

func (t *Thread) invokeForm(m *meta.Method, in bytecode.Instruction) (fast fastForm, needed *meta.Class, err error) {
	call, err := t.ResolveCall(m, in)
	if err != nil {
		return fastForm{}, nil, err
	}
	switch call.Kind {
	case meta.CallStatic:
		fast, needed = form(bytecode.FastInvokestatic, call.Method.Addr, none), call.Method.Class
	case meta.CallDirect:
		fast = form(bytecode.FastInvokedirect, call.Method.Addr, none)
	case meta.CallVirtual:
		fast = form(bytecode.FastInvokevirtual, uint32(meta.ClassBlockSize+uintptr(call.Method.VtableIndex)*meta.VtableEntrySize), none)
	case meta.CallInterface:
		fast = form(bytecode.FastInvokeinterface, call.Selector.Addr, none)
	case meta.CallAdapter:
		fast = t.adapterForm(call, in)
	default:
		fast.action = bytecode.FastInvokebasic + bytecode.Op(call.Kind-meta.CallInvokeBasic)
	}
	if call.Kind <= meta.CallDirect && in.Length == 3 && !t.NoIntrinsics && t.Step == nil {
		if intrinsic := t.IntrinsicForm(call.Method); intrinsic != bytecode.Nop {
			fast.action = intrinsic
		}
	}

	var descriptor string
	if pool := &m.Class.File.Pool; in.Op == bytecode.Invokedynamic {
		_, _, descriptor = pool.Dynamic(uint16(in.Index))
	} else {
		descriptor = pool.Member(uint16(in.Index)).Descriptor
	}
	slots := classfile.ParameterSlots(descriptor)
	if in.Op != bytecode.Invokestatic && in.Op != bytecode.Invokedynamic {
		slots++
	}
	fast.half = uint16(bytecode.MakeCallSite(slots, bytecode.TypeOf(classfile.ReturnType(descriptor)).State(), in.Length))
	return fast, needed, nil
}

func (t *Thread) adapterForm(call meta.Call, in bytecode.Instruction) fastForm {
	with, without := bytecode.FastInvokehandle, bytecode.FastInvokedirect
	if in.Op == bytecode.Invokedynamic {
		with, without = bytecode.FastInvokedynamic, bytecode.FastInvokestatic
	}
	if call.Appendix == heap.Null {
		return form(without, call.Method.Addr, none)
	}
	return form(with, call.Method.Addr, call.Appendix)
}
