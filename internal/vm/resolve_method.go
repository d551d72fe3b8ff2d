package vm

import (
	"slices"

	"jvm.example/jvm/classload"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/meta"
)

// ResolveCall links the invoke instruction in of from, invokedynamic too, for which each site has one outcome.
// It initialises only adapters' classes. Once from.Class.Resolved(index) is set, it has no side effects and does not block.
func (t *Thread) ResolveCall(from *meta.Method, in bytecode.Instruction) (meta.Call, error) {
	index := uint16(in.Index)
	if in.Op == bytecode.Invokedynamic {
		return t.linkCallSite(meta.Site{Method: from, BCI: in.BCI}, index)
	}
	r := from.Class.Resolved(index)
	if r == nil {
		var err error
		if r, err = t.resolveMethodEntry(from.Class, in.Op, index); err != nil {
			return meta.Call{}, err
		}
		r = from.Class.SetResolved(index, r)
	}
	if r.Adapter && in.Op != bytecode.Invokestatic {
		return adapterCall(r), nil
	} else if r.Adapter {
		ref := from.Class.File.Pool.Member(index)
		return meta.Call{}, expectedStatic(r.Class, ref.Name, ref.Descriptor)
	}
	call, err := t.callOf(from.Class, r.Class, in.Op, r.Method)
	if err == nil && in.Op == bytecode.Invokespecial && from.Class.IsInterface() && call.Method.Name != "<init>" {
		// The verifier lets any object pass for an interface, so the receiver has to be checked.
		call.Kind = meta.CallInterface
		call.Selector, err = t.Selector(from.Class, meta.Selection{Method: call.Method, Special: true})
	}
	return call, err
}

func (t *Thread) resolveMethodEntry(from *meta.Class, op bytecode.Op, index uint16) (*meta.Resolved, error) {
	ref := from.File.Pool.Member(index)
	c, err := t.ResolveClass(from, ref.ClassIndex)
	if err == nil {
		err = checkReceiverKind(c, op)
	}
	if err != nil {
		return nil, err
	}
	if c.IsInterface() != (from.File.Pool.Tag(index) == classfile.TagInterfaceMethodref) {
		return nil, meta.Errorf(meta.IncompatibleClassChangeError, "Method '%s' must be %sMethodref constant",
			SignatureOf(c.JavaName(), ref.Name, ref.Descriptor), interfacePrefix(c.IsInterface()))
	}
	m, err := t.resolveMethod(from, c, ref.Name, ref.Descriptor)
	if err != nil {
		return nil, err
	}
	if m.IsSignaturePolymorphic() && m.Flags.IsPublic() {
		return t.linkPolymorphic(from, c, ref.Name, ref.Descriptor)
	}
	return &meta.Resolved{Class: c, Method: m}, nil
}

func interfacePrefix(isInterface bool) string {
	if isInterface {
		return "Interface"
	}
	return ""
}

// FindMethod resolves a method reference with no access or constraint checks (JVMS §5.4.3.3, or §5.4.3.4 if c is
// an interface), or returns nil. For a signature-polymorphic name it returns the declared method, whatever the descriptor.
func (t *Thread) FindMethod(c *meta.Class, name, descriptor string) *meta.Method {
	return c.FindMethod(name, descriptor)
}

// LinkMethod links a call of the kind op (invokestatic, invokespecial, invokevirtual or invokeinterface) on a method of c,
// with all the checks that the instruction makes for code in from; a nil from skips access and loader constraints.
// For invokeBasic and linkTo* it gives the Intrinsic; for other signature-polymorphic methods, the declared one as CallDirect.
func (t *Thread) LinkMethod(from, c *meta.Class, op bytecode.Op, name, descriptor string) (meta.Call, error) {
	if err := checkReceiverKind(c, op); err != nil {
		return meta.Call{}, err
	}
	m, err := t.resolveMethod(from, c, name, descriptor)
	if err != nil {
		return meta.Call{}, err
	}
	return t.callOf(from, c, op, m)
}

func checkReceiverKind(c *meta.Class, op bytecode.Op) error {
	switch {
	case op == bytecode.Invokevirtual && c.IsInterface():
		return meta.Errorf(meta.IncompatibleClassChangeError, "Found interface %s, but class was expected", c.JavaName())
	case op == bytecode.Invokeinterface && !c.IsInterface():
		return meta.Errorf(meta.IncompatibleClassChangeError, "Found class %s, but interface was expected", c.JavaName())
	}
	return nil
}

// resolveMethod is the part of linking a call that is the same for every instruction (JVMS §5.4.3.3, §5.4.3.4).
func (t *Thread) resolveMethod(from, c *meta.Class, name, descriptor string) (*meta.Method, error) {
	m := c.FindMethod(name, descriptor)
	if m == nil {
		return nil, meta.Throw(meta.NoSuchMethodError, "'"+SignatureOf(c.JavaName(), name, descriptor)+"'")
	}
	holder := m.Class
	// An array's clone method is Object's, but public (JLS §10.7).
	if from != nil && (!c.IsArray() || name != "clone") {
		if err := t.checkMemberAccess(from, c, holder, m.Flags, func() string { return "method '" + Signature(m) + "'" }); err != nil {
			return nil, err
		}
	}
	if m.IsSignaturePolymorphic() {
		if m.Flags.IsPublic() {
			return m, nil
		}
		return t.Intrinsic(m, descriptor)
	}
	if from == nil {
		return m, nil
	}
	if class := t.Registry.Constrain(descriptor, from.Loader, holder.Loader); class != "" {
		kind := "method"
		if c.IsInterface() {
			kind = "interface method"
		}
		return nil, meta.Errorf(meta.LinkageError, "loader constraint violation: when resolving %s '%s' the class loader %s of the "+
			"current class, %s, and the class loader %s for the method's defining class, %s, have different Class objects "+
			"for the type %s used in the signature (%s; %s)",
			kind, SignatureOf(c.JavaName(), name, descriptor), from.Loader.Name, from.Name, holder.Loader.Name, holder.Name, class,
			classload.PlaceWithParent(from), classload.PlaceWithParent(holder))
	}
	return m, nil
}

func expectedStatic(via *meta.Class, name, descriptor string) error {
	return meta.Errorf(meta.IncompatibleClassChangeError, "Expected static method '%s'", SignatureOf(via.JavaName(), name, descriptor))
}

// callOf makes the checks of an invoke instruction on the method that it resolved through the class via (JVMS §6.5).
func (t *Thread) callOf(from, via *meta.Class, op bytecode.Op, m *meta.Method) (meta.Call, error) {
	switch static := m.Flags.IsStatic(); {
	case op == bytecode.Invokestatic && !static:
		return meta.Call{}, expectedStatic(m.Class, m.Name, m.Descriptor)
	case op == bytecode.Invokevirtual && static:
		return meta.Call{}, meta.Errorf(meta.IncompatibleClassChangeError, "Expecting non-static method '%s'", Signature(m))
	case op != bytecode.Invokestatic && static:
		return meta.Call{}, meta.Errorf(meta.IncompatibleClassChangeError, "Expected instance not static method '%s'", Signature(m))
	}
	if kind, ok := m.IntrinsicKind(); ok {
		return meta.Call{Kind: kind, Method: m}, nil
	}
	switch op {
	case bytecode.Invokestatic:
		return meta.Call{Kind: meta.CallStatic, Method: m}, nil
	case bytecode.Invokespecial:
		m, err := selectSpecial(from, via, m)
		return meta.Call{Kind: meta.CallDirect, Method: m}, err
	}
	return t.VirtualCall(via, m)
}

// selectSpecial returns the method that an invokespecial in from runs (JVMS §6.5).
func selectSpecial(from, via *meta.Class, m *meta.Method) (*meta.Method, error) {
	if m.Name == "<init>" {
		if m.Class != via {
			return nil, meta.Errorf(meta.NoSuchMethodError, "%s: method '%s' not found", via.JavaName(), unqualified(m.Name, m.Descriptor))
		}
		return m, nil
	}
	start := via
	switch {
	case from == nil || from == via:
	case via.IsInterface():
		if !slices.Contains(from.Interfaces, via) && !from.Loader.Reflective {
			return nil, meta.Errorf(meta.IncompatibleClassChangeError, "Interface method reference: '%s', is in an indirect superinterface of %s",
				SignatureOf(via.JavaName(), m.Name, m.Descriptor), from.JavaName())
		}
	case from.IsSubtypeOf(via):
		start = from.Super
	}
	selected := m
	for c := start; c != via; c = c.Super {
		if nearer := c.DeclaredMethod(m.Name, m.Descriptor); nearer != nil && !nearer.Flags.IsStatic() {
			selected = nearer
			break
		}
	}
	if selected.Class.IsInterface() && selected.Class != start {
		candidates := start.MaximallySpecific(m.Name, m.Descriptor)
		if bodies := meta.WithBodies(candidates); len(bodies) == 1 {
			return bodies[0], nil
		} else if err := defaultsError(start, candidates); err != nil {
			return nil, err
		}
	}
	if selected.Flags.IsAbstract() {
		return nil, meta.Throw(meta.AbstractMethodError, "'"+SignatureOf(via.JavaName(), m.Name, m.Descriptor)+"'")
	}
	return selected, nil
}
