package vm

import (
	"jvm.example/jvm/classload"
	"jvm.example/jvm/classload/verify"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/meta"
)

// Link verifies and prepares a class, if that has not been done (JVMS §5.4). It takes no lock: threads that
// link a class at once come to the same outcome, and a failure is met again at each attempt.
func (t *Thread) Link(c *meta.Class) error {
	if c.State() != meta.Loaded {
		return nil
	}
	if c.Super != nil {
		if err := t.Link(c.Super); err != nil {
			return err
		}
	}
	for _, i := range c.Interfaces {
		if err := t.Link(i); err != nil {
			return err
		}
	}
	if c.Loader != t.BootLoader() && !c.Loader.Reflective {
		if !t.NoVerify {
			if err := verify.Verify(c.Name, c.File, verifying{t, c.Loader}); err != nil {
				return err
			}
		}
		if err := t.constrainOverrides(c); err != nil {
			return err
		}
		if err := t.constrainImplementations(c); err != nil {
			return err
		}
	}
	c.MarkLinked()
	return nil
}

// verifying is a loader as the verifier sees it.
type verifying struct {
	thread *Thread
	loader *meta.Loader
}

func (v verifying) Load(name string) (verify.Class, error) {
	c, err := v.thread.LoadClass(v.loader, name)
	if err != nil {
		return nil, err
	}
	return verifiedAgainst{c, v.loader}, nil
}

// verifiedAgainst is a class as the verifier of one of a loader's classes sees it.
type verifiedAgainst struct {
	class  *meta.Class
	loader *meta.Loader
}

func (v verifiedAgainst) File() *classfile.File { return v.class.File }
func (v verifiedAgainst) SharesLoader() bool    { return v.class.Loader == v.loader }

func (v verifiedAgainst) Super() verify.Class {
	if v.class.Super == nil {
		return nil
	}
	return verifiedAgainst{v.class.Super, v.loader}
}

// constrainOverrides imposes the loader constraints between c's methods and those that they override (JVMS §5.4.2).
func (t *Thread) constrainOverrides(c *meta.Class) error {
	if c.IsInterface() {
		return nil
	}
	for i, addr := range c.Super.Vtable {
		if addr == c.Vtable[i] {
			continue
		}
		if err := t.constrainOverride(t.MethodAt(c.Vtable[i]), t.MethodAt(addr)); err != nil {
			return err
		}
	}
	return nil
}

func (t *Thread) constrainOverride(m, above *meta.Method) error {
	c := m.Class
	if name := t.Registry.Constrain(m.Descriptor, c.Loader, above.Class.Loader); name != "" {
		return meta.Errorf(meta.LinkageError, "loader constraint violation for class %s: when selecting overriding method '%s' "+
			"the class loader %s of the selected method's type %[1]s, and the class loader %[4]s for its super type %s "+
			"have different Class objects for the type %s used in the signature (%s; %s)",
			c.JavaName(), Signature(m), c.Loader.Name, above.Class.Loader.Name, above.Class.JavaName(),
			sourceName(name), classload.PlaceWithParent(c), classload.PlaceWithParent(above.Class))
	}
	return nil
}

// constrainImplementations imposes the loader constraints between the methods of c's superinterfaces
// and those that c selects for them (JVMS §5.4.2).
func (t *Thread) constrainImplementations(c *meta.Class) error {
	if c.IsInterface() || len(c.Interfaces) == 0 && len(c.Super.Superinterfaces()) == 0 {
		return nil
	}
	for _, i := range c.Superinterfaces() {
		for n := range i.Methods {
			declared := &i.Methods[n]
			if !declared.IsVirtual() || !classload.NeedsConstraints(declared.Descriptor) {
				continue
			}
			m := selectByName(c, declared)
			if m == nil || m.Flags.IsAbstract() {
				continue
			}
			// HotSpot's vtables also hold what a class inherits from interfaces, so it words this as overriding.
			if m.Class == c && c.Super.IsSubtypeOf(i) {
				if err := t.constrainOverride(m, declared); err != nil {
					return err
				}
			}
			if name := t.Registry.Constrain(m.Descriptor, m.Class.Loader, i.Loader); name != "" {
				return meta.Errorf(meta.LinkageError, "loader constraint violation in interface itable initialization for class %s: "+
					"when selecting method '%s' the class loader %s for super interface %s, and the class loader %s of the selected "+
					"method's %s, %s have different Class objects for the type %s used in the signature (%s; %s)",
					c.JavaName(), Signature(declared), i.Loader.Name, i.JavaName(), m.Class.Loader.Name, classload.Kind(m.Class),
					m.Class.JavaName(), sourceName(name), classload.PlaceWithParent(i), classload.PlaceWithParent(m.Class))
			}
		}
	}
	return nil
}

// sourceName returns the name of a class in internal form with dots.
func sourceName(class string) string { return classfile.SourceName("L" + class + ";") }
