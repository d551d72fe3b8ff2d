package reflect

import (
	"slices"

	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// How classes stand to one another: inner and outer (JVMS §4.7.6), nests (§5.4.4) and sealing (§4.7.31).

// names reports whether an entry of from's constant pool means c. It loads nothing unless the names are the same.
func names(t *vm.Thread, from *meta.Class, index uint16, c *meta.Class) (bool, error) {
	if from == c && index == c.File.ThisIndex {
		return true, nil
	}
	if from.File.Pool.Class(index) != c.Name {
		return false, nil
	}
	resolved, err := t.ResolveClass(from, index)
	return resolved == c, err
}

// ownRow returns the row of c's InnerClasses attribute that describes c. It is zero for a top-level class.
func ownRow(t *vm.Thread, c *meta.Class) (classfile.InnerClass, error) {
	for _, row := range c.File.InnerClasses() {
		if own, err := names(t, c, row.Inner, c); own || err != nil {
			return row, err
		}
	}
	return classfile.InnerClass{}, nil
}

// checkInner makes sure that outer agrees with inner's claim to be its member, or else local to it.
func checkInner(t *vm.Thread, outer, inner *meta.Class, member bool) error {
	for _, row := range innerClasses(outer) {
		if member != (row.Outer != 0) {
			continue
		}
		agreed, err := names(t, outer, row.Inner, inner)
		if agreed && member {
			agreed, err = names(t, outer, row.Outer, outer)
		}
		if agreed || err != nil {
			return err
		}
	}
	return meta.Errorf(meta.IncompatibleClassChangeError, "%s and %s disagree on InnerClasses attribute",
		outer.JavaName(), inner.JavaName())
}

func innerClasses(c *meta.Class) []classfile.InnerClass {
	if c.File == nil {
		return nil
	}
	return c.File.InnerClasses()
}

func getDeclaredClasses(t *vm.Thread, mirror heap.Ref) (heap.Ref, error) {
	c := t.ClassOfMirror(mirror)
	var members []*meta.Class
	for _, row := range innerClasses(c) {
		declared, err := names(t, c, row.Outer, c)
		if err != nil {
			return heap.Null, err
		}
		if !declared {
			continue
		}
		inner, err := t.ResolveClass(c, row.Inner)
		if err == nil {
			err = checkInner(t, c, inner, true)
		}
		if err != nil {
			return heap.Null, err
		}
		members = append(members, inner)
	}
	return newClassArray(t, members)
}

// getDeclaringClass gives null for a local or anonymous class, but checks its claim all the same.
func getDeclaringClass(t *vm.Thread, c *meta.Class) (heap.Ref, error) {
	row, err := ownRow(t, c)
	if err != nil || row.Inner == 0 {
		return heap.Null, err
	}
	index, member := row.Outer, row.Outer != 0
	if !member {
		if index, _, _ = c.File.EnclosingMethod(); index == 0 {
			return heap.Null, nil
		}
	}
	outer, err := t.ResolveClass(c, index)
	if err == nil {
		err = checkInner(t, outer, c, member)
	}
	if err != nil || !member {
		return heap.Null, err
	}
	return outer.Mirror, nil
}

func getSimpleBinaryName(t *vm.Thread, c *meta.Class) (heap.Ref, error) {
	row, err := ownRow(t, c)
	if err != nil || row.Name == "" {
		return heap.Null, err
	}
	return t.Intern(row.Name)
}

// getEnclosingMethod gives the enclosing class, and the name and descriptor of the method if there is one.
func getEnclosingMethod(t *vm.Thread, c *meta.Class) (heap.Ref, error) {
	class, name, descriptor := c.File.EnclosingMethod()
	if class == 0 {
		return heap.Null, nil
	}
	b := &builder{Thread: t, from: c}
	parts := []heap.Ref{b.resolved(class), b.optional(name), b.optional(descriptor)}
	if b.err != nil {
		return heap.Null, b.err
	}
	return NewObjects(t, parts...)
}

func getNestHost(t *vm.Thread, c *meta.Class) (heap.Ref, error) { return mirrorOf(t.NestHost(c)) }

func areNestMates(t *vm.Thread, a, b heap.Ref) (bool, error) {
	hostA, err := t.NestHost(t.ClassOfMirror(a))
	if err != nil {
		return false, err
	}
	hostB, err := t.NestHost(t.ClassOfMirror(b))
	return hostA == hostB, err
}

// getNestMembers gives the host, then each class that it lists and that agrees.
func getNestMembers(t *vm.Thread, c *meta.Class) (heap.Ref, error) {
	host, err := t.NestHost(c)
	if err != nil {
		return heap.Null, err
	}
	listed, err := loadable(t, host, host.File.NestMembers())
	if err != nil {
		return heap.Null, err
	}
	members := []*meta.Class{host}
	for _, member := range listed {
		claimed, err := t.NestHost(member)
		if err != nil {
			return heap.Null, err
		}
		if claimed == host {
			members = append(members, member)
		}
	}
	return newClassArray(t, members)
}

func getPermittedSubclasses(t *vm.Thread, c *meta.Class) (heap.Ref, error) {
	indexes := c.File.PermittedSubclasses()
	if indexes == nil {
		return heap.Null, nil
	}
	permitted, err := loadable(t, c, indexes)
	if err != nil {
		return heap.Null, err
	}
	return newClassArray(t, permitted)
}

// loadable resolves entries of from's constant pool, and leaves out arrays and the classes that cannot be had.
func loadable(t *vm.Thread, from *meta.Class, indexes []uint16) ([]*meta.Class, error) {
	var classes []*meta.Class
	for _, index := range indexes {
		c, err := t.ResolveClass(from, index)
		if err == nil {
			classes = append(classes, c)
		} else if !t.IsA(err, "java/lang/Throwable") || t.IsA(err, "java/lang/VirtualMachineError") {
			return nil, err
		}
	}
	return slices.DeleteFunc(classes, (*meta.Class).IsArray), nil
}
