package classload

import (
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/meta"
)

// A vtable has entries only for methods that classes declare. Those that a class gets from an interface are
// called through a meta.Selector, so laying a class out never looks at the methods of its superinterfaces.

// slot says that a method of the class being laid out goes in an entry of its vtable.
type slot struct {
	method, index int32
	own           bool // calls that resolve to the method use this entry
}

// assignSlots works out which entries each method takes (JVMS §5.4.5), and the length of the vtable.
//
// A method can take several, because a package-private method and one of the same name in another package
// have an entry each, and a third may override both. A package-private method always gets a new entry as well,
// since what overrides the method above it need not override it.
func assignSlots(c *meta.Class, slots []slot) ([]slot, int, error) {
	length := 0
	if c.Super != nil {
		length = len(c.Super.Vtable)
	}
	above := make([]*meta.Method, 0, 8)
	for i := range c.File.Methods {
		m := &c.File.Methods[i]
		if !(&meta.Method{Member: m}).IsVirtual() {
			continue
		}
		above = above[:0]
		for s := c.Super.FindVirtual(m.Name, m.Descriptor); s != nil; s = s.Class.Super.FindVirtual(m.Name, m.Descriptor) {
			if s.Flags.IsFinal() && canOverride(c, s) {
				return nil, 0, meta.Errorf(meta.IncompatibleClassChangeError, "class %s overrides final method %s", c.JavaName(), s)
			}
			if s.VtableIndex != meta.NoVtableIndex {
				above = append(above, s)
			}
		}
		if c.IsInterface() {
			continue
		}
		needsOwn := true
		for n, s := range above {
			if takesEntry(c, above, n) {
				own := needsOwn && !isPackagePrivate(m.Flags)
				slots, needsOwn = append(slots, slot{int32(i), s.VtableIndex, own}), needsOwn && !own
			}
		}
		if needsOwn && !m.Flags.IsFinal() && !c.Flags.IsFinal() {
			slots = append(slots, slot{int32(i), int32(length), true})
			length++
		}
	}
	return slots, length, nil
}

// takesEntry reports whether a method of c overrides above[n]: directly, or through one of the nearer ones that does.
func takesEntry(c *meta.Class, above []*meta.Method, n int) bool {
	entry := above[n].VtableIndex
	for _, s := range above[:n+1] {
		// Before Java 7, a method overrides only what its direct superclass has in the entry.
		if c.File.Major < classfile.Java7 && c.Super.Vtable[entry] != s.Addr {
			continue
		}
		if canOverride(c, s) && s.Class.Vtable[entry] == s.Addr {
			return true
		}
	}
	return false
}

func canOverride(c *meta.Class, m *meta.Method) bool {
	return !isPackagePrivate(m.Flags) || m.Class.Package == c.Package
}

func isPackagePrivate(flags classfile.Flags) bool {
	return flags&(classfile.AccPublic|classfile.AccProtected|classfile.AccPrivate) == 0
}

func (r *Registry) fillVtable(c *meta.Class, slots []slot) {
	if c.Super != nil {
		copy(c.Vtable, c.Super.Vtable)
	}
	for _, s := range slots {
		m, entry := &c.Methods[s.method], &c.Vtable[s.index]
		if *entry != 0 && *entry != m.Addr {
			r.space.MethodAt(*entry).Overridden.Store(true)
		}
		*entry = m.Addr
		if s.own {
			m.VtableIndex = s.index
		}
	}
}
