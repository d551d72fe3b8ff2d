package verify

import (
	"slices"
	"strings"

	"jvm.example/jvm/internal/classfile"
)

// verified stands for the class under verification, which its loader may not know by name.
type verified struct{ v *verifier }

func (c verified) File() *classfile.File { return c.v.file }

func (c verified) SharesLoader() bool { return true }

func (c verified) Super() Class {
	if supers := c.v.superclasses(); len(supers) > 0 {
		return supers[0]
	}
	return nil
}

// load returns the class that a type names, or nil after an error.
func (v *verifier) load(t vtype) Class {
	if t == v.this {
		return verified{v}
	}
	if class := v.loaded[t]; class != nil || v.err != nil {
		return class
	}
	class, err := v.classes.Load(v.names[t.number()])
	if err != nil {
		v.err, v.fatal = err, true
		return nil
	}
	if v.loaded == nil {
		v.loaded = map[vtype]Class{}
	}
	v.loaded[t] = class
	return class
}

func (v *verifier) superclasses() []Class {
	if v.ancestors == nil && v.file.Super != "" && v.file.Super != v.file.Name {
		for c := v.load(v.named(v.file.Super)); c != nil; c = c.Super() {
			v.ancestors = append(v.ancestors, c)
		}
	}
	return v.ancestors
}

func (v *verifier) hasSuperclassNamed(name string) bool {
	return slices.ContainsFunc(v.superclasses(), func(c Class) bool { return c.File().Name == name })
}

func isSubclass(class, of Class) bool {
	for ; class != nil; class = class.Super() {
		if class.File() == of.File() {
			return true
		}
	}
	return false
}

// assignable reports whether a value of type from may be used as type to.
func (v *verifier) assignable(from, to vtype) bool {
	return from == to || to == top || v.referenceAssignable(from, to)
}

// referenceAssignable loads only the classes that it must, in the order that HotSpot does, since
// programs depend on being able to link while other classes are missing.
func (v *verifier) referenceAssignable(from, to vtype) bool {
	switch {
	case to.sort() != sortReference || !from.isInitialized():
		return false
	case from == null || to == object:
		return true
	case v.isArray(to):
		from, to = v.component(from), v.component(to)
		return from != top && to != top && v.assignable(from, to)
	case v.isArray(from) && (to == cloneable || to == serializable):
		return true
	}
	target := v.load(to)
	switch {
	case target == nil:
		return false
	case target.File().Flags.IsInterface():
		// Whether an object implements an interface is checked when it is used. HotSpot's type
		// inference takes an array of primitives for any other object.
		return !v.isArray(from) || v.inferring && v.component(from) == top
	}
	return !v.isArray(from) && isSubclass(v.load(from), target)
}

// join returns the most specific type to which both are assignable. It goes by superclasses only.
func (v *verifier) join(a, b vtype) vtype {
	switch {
	case a == b:
		return a
	case !a.isInitialized() || !b.isInitialized():
		return top
	case a == null || b == object:
		return b
	case b == null || a == object:
		return a
	case v.isArray(a) || v.isArray(b):
		return v.joinArrays(a, b)
	}
	first := v.load(a)
	if first == nil || first.File().Flags.IsInterface() {
		return object
	}
	second := v.load(b)
	for ; first != nil; first = first.Super() {
		if isSubclass(second, first) {
			return v.typeOf(first)
		}
	}
	return object
}

// typeOf returns the type of a superclass, which the verified class's loader need not be able to find.
func (v *verifier) typeOf(class Class) vtype {
	t := v.named(class.File().Name)
	if v.loaded[t] == nil {
		v.loaded[t] = class
	}
	return t
}

func (v *verifier) joinArrays(a, b vtype) vtype {
	for _, t := range [...]vtype{a, b} {
		if t == cloneable || t == serializable {
			return t
		}
	}
	if a, b = v.component(a), v.component(b); a == top || b == top {
		return object
	}
	return v.arrayOf(v.join(a, b))
}

// checkProtected enforces that a protected member of a superclass in another run-time package is
// used only on objects of the verified class (JVMS §4.10.1.8).
func (v *verifier) checkProtected(ref classfile.MemberRef, receiver vtype) {
	if receiver == v.this || receiver == null || v.classAt(ref.ClassIndex) == v.this || !v.hasSuperclassNamed(ref.Class) {
		return
	}
	class := v.load(v.classAt(ref.ClassIndex))
	if class == nil || !isSubclass(verified{v}, class) {
		return
	}
	holder, member := lookUp(class, ref.Name, ref.Descriptor)
	if member == nil || !member.Flags.IsProtected() || samePackage(v.file, holder) {
		return
	}
	if ref.Name == "clone" && v.isArray(receiver) && holder.Super() == nil {
		return // an array's clone is public
	}
	if receiver == object || !v.assignable(receiver, v.this) {
		v.mismatch("Bad access to protected data in "+v.in.Op.String(), receiver, v.spell(v.this))
	}
}

// lookUp finds a field or method in a class or its superclasses.
func lookUp(class Class, name, descriptor string) (Class, *classfile.Member) {
	for ; class != nil; class = class.Super() {
		if member := declared(class.File(), name, descriptor); member != nil {
			return class, member
		}
	}
	return nil, nil
}

func declared(file *classfile.File, name, descriptor string) *classfile.Member {
	members := file.Fields
	if descriptor[0] == '(' {
		members = file.Methods
	}
	for i := range members {
		if m := &members[i]; m.Name == name && m.Descriptor == descriptor {
			return m
		}
	}
	return nil
}

func samePackage(file *classfile.File, other Class) bool {
	packageOf := func(name string) string { return name[:strings.LastIndexByte(name, '/')+1] }
	return other.SharesLoader() && packageOf(file.Name) == packageOf(other.File().Name)
}
