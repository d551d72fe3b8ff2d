package meta

import (
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
)

// IsSignaturePolymorphic reports whether m is declared so that a call may give it any descriptor (JVMS §2.9.3).
func (m *Method) IsSignaturePolymorphic() bool {
	const flags = classfile.AccNative | classfile.AccVarargs
	return m.Flags&flags == flags && m.Class.HasPolymorphicMethods()
}

// HasPolymorphicMethods reports whether c is MethodHandle or VarHandle.
func (c *Class) HasPolymorphicMethods() bool {
	return c.Loader.Object == heap.Null && (c.Name == "java/lang/invoke/MethodHandle" || c.Name == "java/lang/invoke/VarHandle")
}

// IntrinsicKind returns the kind of a call of m, if m is invokeBasic or one of the linkTo methods that engines carry out.
func (m *Method) IntrinsicKind() (CallKind, bool) {
	if m.Flags.IsNative() && m.Class.HasPolymorphicMethods() {
		switch m.Name {
		case "invokeBasic":
			return CallInvokeBasic, true
		case "linkToStatic":
			return CallLinkToStatic, true
		case "linkToSpecial":
			return CallLinkToSpecial, true
		case "linkToVirtual":
			return CallLinkToVirtual, true
		case "linkToInterface":
			return CallLinkToInterface, true
		}
	}
	return 0, false
}

// Instance returns the native method that stands for a signature-polymorphic method at one descriptor.
func (s *Space) Instance(declared *Method, descriptor string) (*Method, error) {
	c := declared.Class
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, m := range c.polymorphic {
		if m.Descriptor == descriptor && m.Name == declared.Name {
			return m, nil
		}
	}
	addr, err := s.Allocate(c, MethodBlockSize)
	if err != nil {
		return nil, err
	}
	flags := declared.Flags&^classfile.AccVarargs | classfile.AccSynthetic
	m := &Method{}
	s.InitMethod(m, c, &classfile.Member{Flags: flags, Name: declared.Name, Descriptor: descriptor}, addr, len(c.Methods)+len(c.polymorphic))
	c.polymorphic = append(c.polymorphic, m)
	return m, nil
}

// InitMethod makes m the method of c with the given index, whose block is at addr.
func (s *Space) InitMethod(m *Method, c *Class, member *classfile.Member, addr heap.Addr, index int) {
	s.placeMethod(m, c, member, addr)
	m.Entry, m.Holder, m.Index, m.VtableIndex = s.UnpreparedEntry, c.Addr, uint32(index), NoVtableIndex
}

func (s *Space) placeMethod(m *Method, c *Class, member *classfile.Member, addr heap.Addr) {
	m.Member, m.Class, m.Addr, m.MethodBlock = member, c, addr, heap.At[MethodBlock](s.Memory, addr)
}
