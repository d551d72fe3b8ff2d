package java

import (
	"context"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
	"jvm.example/jvm/zerostack"
)

// function is a Go function that implements one Java method.
type function struct {
	vm     *VM
	value  reflect.Value
	method *meta.Method

	takesContext bool
	firstSlot    int                  // 1 where the receiver is not passed on
	arguments    []bytecode.BasicType // those that are
	result       *meta.Class          // nil for void
	canFail      bool
}

// newFunction checks that a Go function can implement a method. It takes the receiver too, if asked and there is one.
func (v *VM) newFunction(t *vm.Thread, fn any, m *meta.Method, takesReceiver bool) (*function, error) {
	value := reflect.ValueOf(fn)
	if value.Kind() != reflect.Func || value.IsNil() {
		return nil, fmt.Errorf("%s needs a function, and has been given %T(%[2]v)", vm.Signature(m), fn)
	}
	f := &function{vm: v, value: value, method: m}
	if !m.Flags.IsStatic() {
		if takesReceiver {
			f.arguments = append(f.arguments, bytecode.TReference)
		} else {
			f.firstSlot = 1
		}
	}
	for parameter := range classfile.Parameters(m.Descriptor) {
		f.arguments = append(f.arguments, bytecode.TypeOf(parameter))
	}
	if m.ResultType() != bytecode.TVoid {
		var err error
		if f.result, err = t.LoadType(m.Class.Loader, classfile.ReturnType(m.Descriptor)); err != nil {
			return nil, err
		}
	}

	ins, outs := slices.Collect(value.Type().Ins()), slices.Collect(value.Type().Outs())
	if f.takesContext = len(ins) > 0 && ins[0] == reflect.TypeFor[context.Context](); f.takesContext {
		ins = ins[1:]
	}
	if f.canFail = len(outs) > 0 && outs[len(outs)-1] == reflect.TypeFor[error](); f.canFail {
		outs = outs[:len(outs)-1]
	}
	returns := f.result == nil && len(outs) == 0 ||
		f.result != nil && len(outs) == 1 && (isDynamic(outs[0]) || v.codec(t).fit(argumentType{goType: outs[0]}, f.result) != misfit)
	if !returns || !slices.EqualFunc(f.arguments, ins, canDecode) {
		return nil, fmt.Errorf("%v cannot implement %s", value.Type(), vm.Signature(m))
	}
	return f, nil
}

// call is the body of the native method.
func (f *function) call(t *vm.Thread, slot zerostack.Slot) (vm.Value, error) {
	c, in := f.vm.codec(t), make([]reflect.Value, 0, 8)
	if f.takesContext {
		in = append(in, reflect.Value{})
	}
	slot = slot.Next(f.firstSlot)
	for i, of := range f.arguments {
		argument := reflect.New(f.value.Type().In(len(in))).Elem()
		if err := c.decode(vm.Value(*slot.Next(of.Slots() - 1).Word()), of, argument); err != nil {
			return 0, forJava(within(fmt.Sprintf("argument %d of the Go function for %s", i+1, vm.Signature(f.method)), err))
		}
		in, slot = append(in, argument), slot.Next(of.Slots())
	}
	out, thrown := f.callBlocking(t, in)
	if requested := t.Requested(); requested != nil {
		return 0, requested
	}
	switch {
	case thrown != nil:
		return 0, f.vm.throw(t, thrown)
	case f.result == nil:
		return 0, nil
	}
	result, err := c.encode(out[0], f.result)
	if err != nil {
		return 0, forJava(within("the result of the Go function for "+vm.Signature(f.method), err))
	}
	return result, nil
}

// callBlocking runs the host's code, which includes the Error method of what that returns. A panic is thrown too,
// since it cannot unwind Java frames. Nor can runtime.Goexit, which cannot be stopped either, and so ends the VM.
func (f *function) callBlocking(t *vm.Thread, in []reflect.Value) (out []reflect.Value, thrown *Exception) {
	returned := false
	t.BeginBlocking()
	defer func() {
		if cause := recover(); cause != nil {
			thrown = exceptionFor(fmt.Errorf("panic in the Go function for %s: %v\n\n%s", vm.Signature(f.method), cause, debug.Stack()))
		} else if !returned {
			_ = t.Halt(1) // the error is only for a thread to unwind with
		}
		t.EndBlocking()
	}()
	if f.takesContext {
		ctx, cancel := f.vm.contextOf(t)
		ctx, loan := f.vm.lend(ctx, t)
		defer loan.end()
		defer cancel()
		in[0] = reflect.ValueOf(ctx)
	}
	if f.value.Type().IsVariadic() {
		out = f.value.CallSlice(in)
	} else {
		out = f.value.Call(in)
	}
	if f.canFail {
		err, _ := out[len(out)-1].Interface().(error)
		thrown = exceptionFor(err)
	}
	returned = true
	return out, thrown
}

// contextOf returns a context that ends with the call from Go that a thread is making, if any, and with the VM.
func (v *VM) contextOf(t *vm.Thread) (context.Context, context.CancelFunc) {
	if t.Context == nil {
		return context.WithCancel(v.lifetime)
	}
	ctx, cancel := context.WithCancel(t.Context)
	stop := context.AfterFunc(v.lifetime, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
