package vm

import (
	"fmt"
	"strings"

	"jvm.example/jvm/classload"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// VirtualCall returns how to call m with selection by the receiver, as through a reference of class via.
func (t *Thread) VirtualCall(via *meta.Class, m *meta.Method) (meta.Call, error) {
	switch {
	case via.IsInterface():
		// The verifier lets any object pass for an interface, so even a private or final method needs the receiver checked.
	case m.Class.IsInterface():
		// A method that a class has from an interface has no entry in its vtable.
	case m.VtableIndex == meta.NoVtableIndex || m.Flags.IsFinal() || m.Class.Flags.IsFinal():
		return meta.Call{Kind: meta.CallDirect, Method: m}, nil
	case via.Flags.IsFinal() && !m.Flags.IsAbstract() && via.Vtable[m.VtableIndex] == m.Addr:
		return meta.Call{Kind: meta.CallDirect, Method: m}, nil
	default:
		return meta.Call{Kind: meta.CallVirtual, Method: m}, nil
	}
	selector, err := t.Selector(via, meta.Selection{Method: m})
	return meta.Call{Kind: meta.CallInterface, Method: m, Selector: selector}, err
}

// Select returns the method that a call runs for a receiver of the class (JVMS §5.4.6), or the error that the
// instruction throws. It enters the outcome of a CallInterface in the class's lookup table.
func (t *Thread) Select(call meta.Call, receiver *meta.Class) (*meta.Method, error) {
	switch call.Kind {
	case meta.CallVirtual:
		return t.selectFromVtable(receiver, call.Method)
	case meta.CallInterface:
		if known, found := receiver.Find(t.Memory, call.Selector.Addr); found {
			return t.MethodAt(heap.Addr(known)), nil
		}
		m, err := t.selectForInterface(receiver, call.Selector)
		if err != nil {
			return nil, err
		}
		return m, t.Remember(receiver, call.Selector.Addr, uint32(m.Addr))
	}
	return call.Method, nil
}

func (t *Thread) selectFromVtable(receiver *meta.Class, resolved *meta.Method) (*meta.Method, error) {
	m := t.MethodAt(receiver.Vtable[resolved.VtableIndex])
	if m.Flags.IsAbstract() {
		return nil, notImplemented(receiver, resolved, m)
	}
	return m, nil
}

func (t *Thread) selectForInterface(receiver *meta.Class, s *meta.Selector) (*meta.Method, error) {
	resolved := s.Method
	switch {
	case s.Special && !receiver.IsSubtypeOf(s.Interface):
		return nil, meta.Errorf(meta.IllegalAccessError, "Receiver class %s must be the current class or a subtype of interface %s",
			receiver.JavaName(), s.Interface.JavaName())
	case !receiver.IsSubtypeOf(s.Interface):
		return nil, meta.Errorf(meta.IncompatibleClassChangeError, "Class %s does not implement the requested interface %s",
			receiver.JavaName(), s.Interface.JavaName())
	case s.Special || resolved.Flags.IsPrivate() || resolved.Flags.IsFinal():
		return resolved, nil
	case !resolved.Class.IsInterface():
		return t.selectFromVtable(receiver, resolved)
	}
	m := selectByName(receiver, resolved)
	switch {
	case m == nil:
		err := defaultsError(receiver, receiver.MaximallySpecific(resolved.Name, resolved.Descriptor))
		if err != nil && (!s.Interface.IsInterface() || t.JDK.Feature >= interfaceConflictsSince) {
			return nil, err
		}
		return nil, notImplemented(receiver, resolved, resolved)
	case !m.Flags.IsPublic() && s.Interface.IsInterface():
		return nil, meta.Throw(meta.IllegalAccessError, "'"+SignatureOf(receiver.JavaName(), m.Name, m.Descriptor)+"'")
	case m.Flags.IsAbstract():
		return nil, notImplemented(receiver, resolved, m)
	}
	return m, nil
}

// selectByName returns what a class has for a public method of an interface: its own or a superclass's method,
// or else the one default method; or nil.
func selectByName(receiver *meta.Class, resolved *meta.Method) *meta.Method {
	if m := receiver.FindVirtual(resolved.Name, resolved.Descriptor); m != nil {
		return m
	}
	if bodies := meta.WithBodies(receiver.MaximallySpecific(resolved.Name, resolved.Descriptor)); len(bodies) == 1 {
		return bodies[0]
	}
	return nil
}

// defaultsError returns the error for maximally specific methods of which not exactly one has a body.
// It is nil in a hierarchy with no default methods, for which HotSpot has other words.
func defaultsError(c *meta.Class, candidates []*meta.Method) error {
	if bodies := meta.WithBodies(candidates); len(bodies) > 1 {
		names := make([]string, len(bodies))
		for i, m := range bodies {
			names[i] = m.Class.Name + "." + m.Name
		}
		return meta.Throw(meta.IncompatibleClassChangeError, "Conflicting default methods: "+strings.Join(names, " "))
	}
	if !c.HasDefaults || len(candidates) == 0 {
		return nil
	}
	return meta.Errorf(meta.AbstractMethodError, "Method %s.%s%s is abstract", c.Name, candidates[0].Name, candidates[0].Descriptor)
}

// abstractCall returns the error for a call of an abstract method whose arguments are on top of the stack.
// Engines do not test what a vtable gives them, so this is where invokevirtual finds out.
func (t *Thread) abstractCall(selected *meta.Method) error {
	if !t.FP.IsEntry(t.Memory) {
		if caller, bci := t.top(); bci >= 0 && bytecode.Op(caller.Body().Bytecode[bci]) == bytecode.Invokevirtual {
			call, err := t.ResolveCall(caller, bytecode.Decode(caller.Body().Bytecode, bci))
			if err == nil && call.Kind == meta.CallVirtual {
				return notImplemented(t.ClassOf(t.Peek(selected.ArgumentSlots()-1).Ref()), call.Method, selected)
			}
		}
	}
	return meta.Throw(meta.AbstractMethodError, "'"+Signature(selected)+"'")
}

// notImplemented returns the AbstractMethodError for a call that has selected an abstract method.
func notImplemented(receiver *meta.Class, resolved, selected *meta.Method) error {
	abstract := ""
	if resolved.Flags.IsAbstract() {
		abstract = "abstract "
	}
	message := fmt.Sprintf("Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.",
		receiver.JavaName(), abstract, unqualified(resolved.Name, resolved.Descriptor), classload.Kind(resolved.Class), resolved.Class.JavaName())
	if selected != resolved {
		message += " Selected method is 'abstract " + Signature(selected) + "'."
	}
	return meta.Throw(meta.AbstractMethodError, message)
}

// unqualified is SignatureOf without the class.
func unqualified(name, descriptor string) string {
	return strings.Replace(SignatureOf("", name, descriptor), " .", " ", 1)
}
