package vm

import (
	"sync"

	"jvm.example/jvm/classload"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// The first supported releases in which linking goes as it does now.
const (
	fullFieldErrorsSince    = 21 // NoSuchFieldError names the class and the type too
	interfaceConflictsSince = 25 // invokeinterface reports conflicting default methods as invokevirtual does
	unindexedBootstrapSince = 21 // the library's linkers of dynamic entries do not take the entry's index
	noSecurityManagerSince  = 25 // System has no security manager to ask about a package
)

// classState is the part of a VM that loading, linking and initialisation keep.
type classState struct {
	// Registry holds the classes, loaders and modules.
	Registry *classload.Registry

	mirrors         mirrorLayout
	initializations initializations
	interned        internTable
	linkingModules  sync.Mutex // guards the loaders' lists of modules
}

func (vm *VM) startClasses() (err error) {
	vm.Registry, err = classload.New(vm.Space, classload.Config{
		Image: vm.JDK.Modules(), Append: vm.BootClassPath, Patches: vm.PatchModules,
		Feature: vm.JDK.Feature, Preview: vm.EnablePreview, Log: vm.ClassLog,
	})
	vm.initializations.running = map[*meta.Class]initialization{}
	vm.interned.strings = map[string]heap.Ref{}
	return err
}

// Genesis loads the classes that the VM needs from the start, gives them mirrors, and sets Offsets. It runs no Java code.
func (t *Thread) Genesis() error {
	defer t.CloseScope(t.OpenScope())
	class, err := t.BootClass("java/lang/Class")
	if err != nil {
		return err
	}
	t.mirrors = mirrorLayoutOf(class)
	t.Offsets.MirrorClass = class.DeclaredField("vmclass", "").Offset
	if !t.IsRestored() {
		if err := t.Registry.MakeEarlyMirrors(loading{t}); err != nil {
			return err
		}
		if err := t.Registry.MakePrimitives(loading{t}, class.Super); err != nil {
			return err
		}
	}
	for _, row := range []struct {
		offset       *uint32
		class, field string
	}{
		{&t.Offsets.Referent, "java/lang/ref/Reference", "referent"},
		{&t.Offsets.StringValue, stringValue.Class, stringValue.Name},
		{&t.Offsets.StringCoder, stringCoder.Class, stringCoder.Name},
		{&t.Offsets.Form, "java/lang/invoke/MethodHandle", "form"},
		{&t.Offsets.VMEntry, "java/lang/invoke/LambdaForm", "vmentry"},
		{&t.Offsets.VMTarget, "java/lang/invoke/MemberName", "vmtarget"},
		{&t.Offsets.VMIndex, "java/lang/invoke/MemberName", "vmindex"},
	} {
		c, err := t.BootClass(row.class)
		if err != nil {
			return err
		}
		f := c.DeclaredField(row.field, "")
		if f == nil {
			return meta.Throw(meta.NoSuchFieldError, row.class+"."+row.field)
		}
		*row.offset = f.Offset
	}
	t.adoptSavedMethods()
	return nil
}

// BootLoader returns the boot loader.
func (vm *VM) BootLoader() *meta.Loader { return vm.Registry.Boot }

// Primitive returns the class of a primitive type or of void.
func (vm *VM) Primitive(t bytecode.BasicType) *meta.Class { return vm.Registry.Primitive(t) }

// ClassCounts returns how many classes and interfaces have ever been defined, and how many of those unloaded.
func (vm *VM) ClassCounts() (loaded, unloaded int64) { return vm.Registry.Counts() }

// visitClassRoots visits the mirrors, loaders and modules that are roots. The world is stopped.
func (vm *VM) visitClassRoots(full bool, visit func(heap.Ref)) {
	vm.Registry.VisitRoots(full, visit)
	if full {
		for _, object := range vm.image.roots.In(vm.Memory) {
			visit(object)
		}
	}
}

// sweepClasses drops the interned strings that are unreachable, and unloads the classes that are. The world is stopped.
func (vm *VM) sweepClasses(full bool, isLive func(heap.Ref) bool) {
	vm.interned.sweep(full, isLive)
	if dead := vm.Registry.Sweep(full, isLive); len(dead) > 0 {
		if vm.Code != nil {
			vm.Code.Unload(dead)
		}
		vm.Remove(dead)
	}
}
