package reflect

import (
	"slices"

	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// A ConstantPool is how the library's parser of annotations reads the constants that they refer to.

const poolClass = "jdk/internal/reflect/ConstantPool"

var (
	// poolHolder holds the mirror of the pool's class, and is passed to each native.
	poolHolder = &vm.RefField{Class: poolClass, Name: "constantPoolOop"}

	errPoolIndex = meta.Throw(meta.IllegalArgumentException, "Constant pool index out of bounds")
	errPoolTag   = meta.Throw(meta.IllegalArgumentException, "Wrong type at constant pool index")
)

func getConstantPool(t *vm.Thread, c *meta.Class) (heap.Ref, error) {
	pool, err := newBlank(t, poolClass)
	if err == nil {
		poolHolder.Set(t, pool, c.Mirror)
	}
	return pool, err
}

// entry is a place in the constant pool of a class.
type entry struct {
	*classfile.Pool
	class *meta.Class
	index uint16
}

// entryAt checks that an index is in the pool and, unless no tags are given, that its entry has one of them.
func entryAt(c *meta.Class, index int32, tags ...classfile.Tag) (entry, error) {
	pool := &c.File.Pool
	if index < 0 || int(index) >= pool.Len() {
		return entry{}, errPoolIndex
	}
	if tags != nil && !slices.Contains(tags, pool.Tag(uint16(index))) {
		return entry{}, errPoolTag
	}
	return entry{pool, c, uint16(index)}, nil
}

// reader makes a native that reads one entry, which must have one of the tags.
func reader[R vm.Type](read func(*vm.Thread, entry) (R, error), tags ...classfile.Tag) vm.Func {
	return vm.Func3(func(t *vm.Thread, _, holder heap.Ref, index int32) (none R, _ error) {
		e, err := entryAt(t.ClassOfMirror(holder), index, tags...)
		if err != nil {
			return none, err
		}
		return read(t, e)
	})
}

// number is reader for a constant that the pool holds as it is.
func number[R vm.Type](read func(*classfile.Pool, uint16) R, tag classfile.Tag) vm.Func {
	return reader(func(_ *vm.Thread, e entry) (R, error) { return read(e.Pool, e.index), nil }, tag)
}

func poolNatives() []vm.Native {
	methods := []classfile.Tag{classfile.TagMethodref, classfile.TagInterfaceMethodref}
	members := append([]classfile.Tag{classfile.TagFieldref}, methods...)
	return []vm.Native{
		{Method: "getSize0", Func: vm.Func2(poolSize)},
		{Method: "getTagAt0", Func: reader(tagAt)},
		{Method: "getIntAt0", Func: number((*classfile.Pool).Int, classfile.TagInteger)},
		{Method: "getLongAt0", Func: number((*classfile.Pool).Long, classfile.TagLong)},
		{Method: "getFloatAt0", Func: number((*classfile.Pool).Float, classfile.TagFloat)},
		{Method: "getDoubleAt0", Func: number((*classfile.Pool).Double, classfile.TagDouble)},
		{Method: "getUTF8At0", Func: reader(utf8At, classfile.TagUtf8)},
		{Method: "getStringAt0", Func: reader(stringAt, classfile.TagString)},
		{Method: "getClassAt0", Func: reader(classAt, classfile.TagClass)},
		{Method: "getClassAtIfLoaded0", Func: reader(classIfLoaded, classfile.TagClass)},
		{Method: "getFieldAt0", Func: reader(fieldAt, classfile.TagFieldref)},
		{Method: "getFieldAtIfLoaded0", Func: reader(ifLoaded(fieldAt), classfile.TagFieldref)},
		{Method: "getMethodAt0", Func: reader(methodAt, methods...)},
		{Method: "getMethodAtIfLoaded0", Func: reader(ifLoaded(methodAt), methods...)},
		{Method: "getClassRefIndexAt0", Func: reader(classIndexAt, members...)},
		{Method: "getMemberRefInfoAt0", Func: reader(memberInfoAt, members...)},
		{Method: "getNameAndTypeRefIndexAt0", Func: reader(nameAndTypeIndexAt, append(members, classfile.TagInvokeDynamic)...)},
		{Method: "getNameAndTypeRefInfoAt0", Func: reader(nameAndTypeAt, classfile.TagNameAndType)},
	}
}

func poolSize(t *vm.Thread, _, holder heap.Ref) (int32, error) {
	return int32(t.ClassOfMirror(holder).File.Pool.Len()), nil
}

func tagAt(_ *vm.Thread, e entry) (int8, error) { return int8(e.Tag(e.index)), nil }

func utf8At(t *vm.Thread, e entry) (heap.Ref, error) { return t.NewSymbol(e.Utf8(e.index)) }

func stringAt(t *vm.Thread, e entry) (heap.Ref, error) { return t.Intern(e.String(e.index)) }

func classAt(t *vm.Thread, e entry) (heap.Ref, error) {
	return mirrorOf(t.ResolveClass(e.class, e.index))
}

func classIfLoaded(t *vm.Thread, e entry) (heap.Ref, error) {
	return mirrorOf(e.loaded(t, e.index), nil)
}

// loaded returns the class in an entry of the same pool if no loader has to be asked for it, or nil.
func (e entry) loaded(t *vm.Thread, index uint16) *meta.Class {
	if r := e.class.Resolved(index); r != nil {
		return r.Class
	}
	return t.Registry.Loaded(e.class.Loader, e.Class(index))
}

// ifLoaded makes a reader of members give null where their class is not at hand.
func ifLoaded(read func(*vm.Thread, entry) (heap.Ref, error)) func(*vm.Thread, entry) (heap.Ref, error) {
	return func(t *vm.Thread, e entry) (heap.Ref, error) {
		if e.loaded(t, e.Member(e.index).ClassIndex) == nil {
			return heap.Null, nil
		}
		return read(t, e)
	}
}

func fieldAt(t *vm.Thread, e entry) (heap.Ref, error) {
	ref := e.Member(e.index)
	c, err := t.ResolveClass(e.class, ref.ClassIndex)
	if err != nil {
		return heap.Null, err
	}
	f := c.FindField(ref.Name, ref.Descriptor)
	if f == nil {
		return heap.Null, meta.Throw("java/lang/RuntimeException", "Unable to look up field in target class")
	}
	return NewField(t, f)
}

func methodAt(t *vm.Thread, e entry) (heap.Ref, error) {
	ref := e.Member(e.index)
	c, err := t.ResolveClass(e.class, ref.ClassIndex)
	if err != nil {
		return heap.Null, err
	}
	m := t.FindMethod(c, ref.Name, ref.Descriptor)
	if m == nil {
		return heap.Null, meta.Throw("java/lang/RuntimeException", "Unable to look up method in target class")
	}
	return NewExecutable(t, m)
}

func classIndexAt(_ *vm.Thread, e entry) (int32, error) {
	return int32(e.Member(e.index).ClassIndex), nil
}

func memberInfoAt(t *vm.Thread, e entry) (heap.Ref, error) {
	ref := e.Member(e.index)
	return vm.NewArrayFrom(t, "java/lang/String", []string{ref.Class, ref.Name, ref.Descriptor}, t.NewSymbol)
}

// nameAndTypeIndexAt finds the first NameAndType entry that says what a reference's own does.
func nameAndTypeIndexAt(_ *vm.Thread, e entry) (int32, error) {
	ref := e.Member(e.index)
	if e.Tag(e.index) == classfile.TagInvokeDynamic {
		_, ref.Name, ref.Descriptor = e.Dynamic(e.index)
	}
	for i := range e.Len() {
		if name, descriptor := e.NameAndType(uint16(i)); name == ref.Name && descriptor == ref.Descriptor {
			return int32(i), nil
		}
	}
	return 0, errPoolTag
}

func nameAndTypeAt(t *vm.Thread, e entry) (heap.Ref, error) {
	name, descriptor := e.NameAndType(e.index)
	return vm.NewArrayFrom(t, "java/lang/String", []string{name, descriptor}, t.NewSymbol)
}
