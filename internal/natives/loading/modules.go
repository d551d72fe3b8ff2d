package loading

import (
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

var moduleName = &vm.RefField{Class: "java/lang/Module", Name: "name"}

func defineModule(t *vm.Thread, object heap.Ref, open bool, version, location, packages heap.Ref) error {
	if object == heap.Null {
		return meta.Throw(meta.NullPointerException, "Null module object")
	}
	m := &meta.Module{
		Object: object, Name: t.Symbol(moduleName.Get(t, object)), Version: t.Symbol(version), Location: t.Symbol(location),
		Loader: t.LoaderOfModule(object), Open: open,
	}
	if !m.IsNamed() {
		return meta.Throw(meta.IllegalArgumentException, "Module name cannot be null")
	}
	var names []string
	if packages != heap.Null {
		names = make([]string, t.Length(packages))
	}
	for i := range names {
		names[i] = internalName(t, t.Element(packages, i))
	}
	return t.DefineModule(m, names)
}

var errNoModule = meta.Throw(meta.NullPointerException, "from_module is null")

func addReads(t *vm.Thread, from, to heap.Ref) error {
	if from == heap.Null {
		return errNoModule
	}
	t.Registry.AddReads(t.ModuleOf(from), t.ModuleOf(to))
	return nil
}

func addExports(t *vm.Thread, from, name, to heap.Ref) error {
	if from == heap.Null {
		return errNoModule
	}
	return t.Registry.Export(t.ModuleOf(from), internalName(t, name), t.ModuleOf(to))
}

func addExportsToAllUnnamed(t *vm.Thread, from, name heap.Ref) error {
	return addExports(t, from, name, heap.Null)
}

func addExportsToAll(t *vm.Thread, from, name heap.Ref) error {
	if from == heap.Null {
		return errNoModule
	}
	return t.Registry.ExportToAll(t.ModuleOf(from), internalName(t, name))
}

func setBootUnnamedModule(t *vm.Thread, object heap.Ref) error {
	t.DefineBootUnnamedModule(object)
	return nil
}

func bootPackages(t *vm.Thread) (heap.Ref, error) {
	return vm.NewArrayFrom(t, "java/lang/String", t.Registry.BootPackages(), t.NewSymbol)
}

func bootPackageLocation(t *vm.Thread, name heap.Ref) (heap.Ref, error) {
	if location := t.Registry.BootPackageLocation(t.Symbol(name)); location != "" {
		return t.NewString(location)
	}
	return heap.Null, nil
}
