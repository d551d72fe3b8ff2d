package meta

import (
	"slices"
	"strings"

	"jvm.example/jvm/internal/classfile"
)

// FindField looks for a field in c and its supertypes (JVMS §5.4.3.2), or returns nil.
func (c *Class) FindField(name, descriptor string) *Field {
	var searched map[*Class]bool
	var search func(*Class) *Field
	search = func(c *Class) *Field {
		if f := c.DeclaredField(name, descriptor); f != nil {
			return f
		}
		for _, i := range c.Interfaces {
			if searched[i] {
				continue
			}
			if len(i.Interfaces) > 0 { // only these can make the search longer than the hierarchy is large
				if searched == nil {
					searched = map[*Class]bool{}
				}
				searched[i] = true
			}
			if f := search(i); f != nil {
				return f
			}
		}
		return nil
	}
	for ; c != nil; c = c.Super {
		if f := search(c); f != nil {
			return f
		}
	}
	return nil
}

// FindMethod looks for a method in c and its supertypes (JVMS §5.4.3.3, or §5.4.3.4 for an interface), or returns nil.
// For the name of a signature-polymorphic method it returns that, whatever the descriptor.
func (c *Class) FindMethod(name, descriptor string) *Method {
	for k := c; k != nil; k = k.Super {
		if k.HasPolymorphicMethods() {
			for i := range k.Methods {
				if m := &k.Methods[i]; m.Name == name && m.IsSignaturePolymorphic() {
					return m
				}
			}
		}
		m := k.DeclaredMethod(name, descriptor)
		// An interface has only the public instance methods of Object.
		if m != nil && (k == c || !c.IsInterface() || m.Flags.IsPublic() && !m.Flags.IsStatic()) {
			return m
		}
	}
	candidates := c.MaximallySpecific(name, descriptor)
	if bodies := WithBodies(candidates); len(bodies) == 1 {
		return bodies[0]
	} else if len(candidates) > 0 {
		return candidates[0]
	}
	return nil
}

// IsVirtual reports whether m can override or be overridden.
func (m *Method) IsVirtual() bool {
	return m.Flags&(classfile.AccStatic|classfile.AccPrivate) == 0 && !strings.HasPrefix(m.Name, "<")
}

// FindVirtual returns the nearest virtual method with the name and descriptor in c or a superclass, or nil.
func (c *Class) FindVirtual(name, descriptor string) *Method {
	for ; c != nil; c = c.Super {
		if m := c.DeclaredMethod(name, descriptor); m != nil && m.IsVirtual() {
			return m
		}
	}
	return nil
}

// MaximallySpecific returns the methods of c's superinterfaces that have the name and descriptor,
// and that none of the others overrides (JVMS §5.4.3.3).
func (c *Class) MaximallySpecific(name, descriptor string) []*Method {
	var found []*Method
	for _, i := range c.Superinterfaces() {
		if m := i.DeclaredMethod(name, descriptor); m != nil && m.IsVirtual() {
			found = append(slices.DeleteFunc(found, func(earlier *Method) bool { return i.IsSubtypeOf(earlier.Class) }), m)
		}
	}
	return found
}

// WithBodies returns those of the methods that are not abstract.
func WithBodies(methods []*Method) []*Method {
	return slices.DeleteFunc(slices.Clone(methods), func(m *Method) bool { return m.Flags.IsAbstract() })
}
