package vm

import (
	"strings"

	"jvm.example/jvm/classload"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

const classLoaderClass = "java/lang/ClassLoader"

var (
	loaderIndex   = &Field[int32]{classLoaderClass, "vmloader"}
	loaderModules = &RefField{classLoaderClass, "vmmodules"}
	loaderParent  = &RefField{classLoaderClass, "parent"}
	loaderName    = &RefField{classLoaderClass, "nameAndId"}
	loaderUnnamed = &RefField{classLoaderClass, "unnamedModule"}
	loaderLocks   = &RefField{classLoaderClass, "parallelLockMap"}

	loadClass = &MethodName{classLoaderClass, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;"}
	addClass  = &MethodName{classLoaderClass, "addClass", "(Ljava/lang/Class;)V"}

	moduleIndex  = &Field[int32]{"java/lang/Module", "vmmodule"}
	moduleNext   = &RefField{"java/lang/Module", "vmnext"}
	moduleLoader = &RefField{"java/lang/Module", "loader"}
)

// loading is a thread as a classload.Runtime.
type loading struct{ *Thread }

func (t loading) AskLoader(loader *meta.Loader, name string) (*meta.Class, error) {
	javaName, err := t.NewSymbol(strings.ReplaceAll(name, "/", "."))
	if err != nil {
		return nil, err
	}
	mirror, err := loadClass.Call(t.Thread, Object(loader.Object), Object(javaName))
	if err != nil || mirror.Ref() == heap.Null {
		return nil, err
	}
	return t.ClassOfMirror(mirror.Ref()), nil
}

func (t loading) Retain(loader *meta.Loader, c *meta.Class) error {
	_, err := addClass.Call(t.Thread, Object(loader.Object), Object(c.Mirror))
	return err
}

// LoaderOf returns the loader for a java.lang.ClassLoader, which is the boot loader for null.
func (t *Thread) LoaderOf(object heap.Ref) *meta.Loader {
	if object == heap.Null {
		return t.BootLoader()
	}
	index := loaderIndex.At(t, object)
	if known := t.Registry.Loader(index, nil, heap.Null); known != nil {
		return known
	}
	class := t.ClassOf(object)
	l := &meta.Loader{
		Object: object, Parent: t.LoaderOf(loaderParent.Get(t, object)),
		Name: t.Symbol(loaderName.Get(t, object)), Parallel: loaderLocks.Get(t, object) != heap.Null,
	}
	if l.Name == "" { // its constructor has not run
		l.Name = class.JavaName()
	}
	if class.Loader == t.BootLoader() {
		switch class.Name {
		case "jdk/internal/loader/ClassLoaders$PlatformClassLoader":
			l.Permanent, l.Privileged = true, true
		case "jdk/internal/loader/ClassLoaders$AppClassLoader":
			l.Permanent = true
		case "jdk/internal/reflect/DelegatingClassLoader":
			l.Reflective = true
		}
	}
	return t.Registry.Loader(index, l, loaderUnnamed.Get(t, object))
}

// LookUpClass is LoadClass for Class.forName: where there is no such class it returns nil, and whatever the loader threw.
func (t *Thread) LookUpClass(loader *meta.Loader, name string) (*meta.Class, error) {
	return t.Registry.Load(loading{t}, loader, name)
}

// LoadClass returns the class or array class that a name in internal form means to a loader, or NoClassDefFoundError.
func (t *Thread) LoadClass(loader *meta.Loader, name string) (*meta.Class, error) {
	c, err := t.LookUpClass(loader, name)
	switch {
	case c != nil:
		return c, nil
	case err == nil:
		return nil, meta.Throw(meta.NoClassDefFoundError, name)
	case t.IsA(err, meta.ClassNotFoundException):
		return nil, t.WithCause(meta.Throw(meta.NoClassDefFoundError, name), err)
	}
	return nil, err
}

// BootClass is LoadClass for the boot loader.
func (t *Thread) BootClass(name string) (*meta.Class, error) {
	return t.LoadClass(t.BootLoader(), name)
}

// LoadType returns the class that a field descriptor, or V, means to a loader.
func (t *Thread) LoadType(loader *meta.Loader, descriptor string) (*meta.Class, error) {
	switch descriptor[0] {
	case 'L':
		return t.LoadClass(loader, descriptor[1:len(descriptor)-1])
	case '[':
		return t.LoadClass(loader, descriptor)
	}
	return t.Primitive(bytecode.TypeOf(descriptor)), nil
}

// ArrayOf returns the class of arrays of c.
func (t *Thread) ArrayOf(c *meta.Class) (*meta.Class, error) {
	if array := c.Array(); array != nil {
		return array, nil
	}
	return t.Registry.ArrayOf(loading{t}, c)
}

// DefineClass derives a class from a class file (JVMS §5.3.5), and keeps its mirror as a handle.
func (t *Thread) DefineClass(d *classload.Definition) (*meta.Class, error) {
	d.Lenient, d.Padded = t.NoVerify, t.PadAllClasses
	c, err := t.Registry.Define(loading{t}, d)
	if err == nil && c.Unloadable {
		t.NoteMetadata(len(d.Data))
	}
	return c, err
}

// ModuleOf returns the module for a java.lang.Module, or nil for null.
func (t *Thread) ModuleOf(object heap.Ref) *meta.Module {
	if object == heap.Null {
		return nil
	}
	if index := moduleIndex.Get(t, object); index != 0 {
		return t.Registry.Module(index)
	}
	return t.LoaderOfModule(object).Unnamed
}

// LoaderOfModule returns the loader of a java.lang.Module.
func (t *Thread) LoaderOfModule(object heap.Ref) *meta.Loader {
	return t.LoaderOf(moduleLoader.Get(t, object))
}

// DefineModule registers a named module with its packages, which are in internal form.
func (t *Thread) DefineModule(m *meta.Module, packages []string) error {
	m, err := t.Registry.DefineModule(m, packages)
	if err != nil {
		return err
	}
	moduleIndex.Set(t, m.Object, m.Index)
	if m == t.Registry.JavaBase {
		t.setModuleOfMirrors(m)
	} else if !m.Loader.Permanent {
		t.linkingModules.Lock()
		defer t.linkingModules.Unlock()
		moduleNext.Set(t, m.Object, loaderModules.Get(t, m.Loader.Object))
		loaderModules.Set(t, m.Loader.Object, m.Object)
	}
	return nil
}

// DefineBootUnnamedModule gives the boot loader's unnamed module its java.lang.Module.
func (t *Thread) DefineBootUnnamedModule(object heap.Ref) {
	t.Registry.SetBootUnnamed(object)
	t.setModuleOfMirrors(t.BootLoader().Unnamed)
}
