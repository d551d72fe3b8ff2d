package vm

import (
	"jvm.example/jvm/classload"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/meta"
)

// ResolveField resolves the operand of a field instruction in from, with the checks that op makes. It initialises nothing.
// Once from.Class.Resolved(index) is set, it has no side effects and does not block.
func (t *Thread) ResolveField(from *meta.Method, op bytecode.Op, index uint16) (*meta.Field, error) {
	static := op == bytecode.Getstatic || op == bytecode.Putstatic
	r := from.Class.Resolved(index)
	if r == nil {
		ref := from.Class.File.Pool.Member(index)
		c, err := t.ResolveClass(from.Class, ref.ClassIndex)
		if err != nil {
			return nil, err
		}
		f, err := t.LinkField(from.Class, c, ref.Name, ref.Descriptor, static)
		if err != nil {
			return nil, err
		}
		r = from.Class.SetResolved(index, &meta.Resolved{Class: c, Field: f})
	}
	err := checkStatic(r.Class, r.Field, static)
	if err == nil && r.Field.Flags.IsFinal() && (op == bytecode.Putfield || op == bytecode.Putstatic) {
		err = checkFinalUpdate(from, r.Class, r.Field)
	}
	return r.Field, err
}

// LinkField resolves a field of c for code in from, with the checks of access, of being static and of loader
// constraints (JVMS §5.4.3.2). A nil from skips the first and the last.
func (t *Thread) LinkField(from, c *meta.Class, name, descriptor string, static bool) (*meta.Field, error) {
	f := c.FindField(name, descriptor)
	if f == nil {
		if t.JDK.Feature < fullFieldErrorsSince {
			return nil, meta.Throw(meta.NoSuchFieldError, name)
		}
		return nil, meta.Errorf(meta.NoSuchFieldError, "Class %s does not have member field '%s %s'", c.JavaName(), classfile.SourceName(descriptor), name)
	}
	if from == nil {
		return f, checkStatic(c, f, static)
	}
	holder := f.Class
	err := t.checkMemberAccess(from, c, holder, f.Flags, func() string { return "field " + holder.JavaName() + "." + name })
	if err == nil {
		err = checkStatic(c, f, static)
	}
	if err != nil {
		return nil, err
	}
	if class := t.Registry.Constrain(descriptor, from.Loader, holder.Loader); class != "" {
		return nil, meta.Errorf(meta.LinkageError, `loader constraint violation: when resolving field "%s" of type %s, `+
			"the class loader %s of the current class, %s, and the class loader %s for the field's defining %s, %s, "+
			"have different Class objects for type %[2]s (%[8]s; %s)",
			name, sourceName(class), from.Loader.Name, from.JavaName(), holder.Loader.Name, classload.Kind(holder), holder.JavaName(),
			classload.PlaceWithParent(from), classload.PlaceWithParent(holder))
	}
	return f, nil
}

func staticness(static bool) string {
	if static {
		return "static"
	}
	return "non-static"
}

func checkStatic(via *meta.Class, f *meta.Field, static bool) error {
	if f.Flags.IsStatic() == static {
		return nil
	}
	return meta.Errorf(meta.IncompatibleClassChangeError, "Expected %s field %s.%s", staticness(static), via.JavaName(), f.Name)
}

// checkFinalUpdate allows a final field to be set only by its class, and since Java 9 only in an initialiser (JVMS §6.5).
func checkFinalUpdate(from *meta.Method, via *meta.Class, f *meta.Field) error {
	const attempt = "Update to %s final field %s.%s attempted from a different "
	initializer := "<init>"
	if f.Flags.IsStatic() {
		initializer = "<clinit>"
	}
	switch {
	case from.Class != f.Class:
		return meta.Errorf(meta.IllegalAccessError, attempt+"class (%s) than the field's declaring class",
			staticness(f.Flags.IsStatic()), via.JavaName(), f.Name, from.Class.JavaName())
	case from.Class.File.Major >= classfile.Java9 && from.Name != initializer:
		return meta.Errorf(meta.IllegalAccessError, attempt+"method (%s) than the initializer method %s ",
			staticness(f.Flags.IsStatic()), via.JavaName(), f.Name, from.Name, initializer)
	}
	return nil
}
