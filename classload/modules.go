package classload

import (
	"fmt"
	"slices"
	"strings"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// module is a named module with those that it reads. Every module reads java.base, and an unnamed one reads all.
type module struct {
	*meta.Module
	reads audience
}

// pkg is a run-time package with the modules that it is exported to.
type pkg struct {
	meta.Package
	exports audience
	// Of the boot loader's packages: whether any class has been defined, and where the first came from.
	used   bool
	source string
}

// audience is a set of modules.
type audience struct {
	all, unnamed bool
	some         map[*meta.Module]struct{}
}

func (a *audience) has(m *meta.Module) bool {
	_, listed := a.some[m]
	return listed || a.all || a.unnamed && !m.IsNamed()
}

// add adds a module, or every unnamed module for nil.
func (a *audience) add(m *meta.Module) {
	if m == nil {
		a.unnamed = true
		return
	}
	if a.some == nil {
		a.some = map[*meta.Module]struct{}{}
	}
	a.some[m] = struct{}{}
}

// bootModuleOf returns the boot loader's module for a package.
func (r *Registry) bootModuleOf(name string) *meta.Module {
	r.mu.Lock()
	defer r.mu.Unlock()
	if p := r.loaders.at(r.Boot.Index).packages[name]; p != nil {
		return p.Module()
	}
	return r.defaultModule(r.Boot)
}

// defaultModule returns the module of a package that no module has declared. Until the library defines java.base,
// all boot classes are taken to be in that.
func (r *Registry) defaultModule(loader *meta.Loader) *meta.Module {
	if loader == r.Boot && r.JavaBase.Object == heap.Null {
		return r.JavaBase
	}
	return loader.Unnamed
}

// packageOf returns the run-time package of a class that is being defined.
func (r *Registry) packageOf(c *meta.Class, source string) *meta.Package {
	name := meta.PackageName(c.Name)
	r.mu.Lock()
	defer r.mu.Unlock()
	packages := r.loaders.at(c.Loader.Index).packages
	p := packages[name]
	if p == nil {
		// A copy, so that the package does not keep the file of a class that may be unloaded.
		p = &pkg{Package: meta.Package{Name: strings.Clone(name)}}
		p.SetModule(r.defaultModule(c.Loader))
		packages[p.Name] = p
	}
	if !p.used {
		p.used, p.source = true, source
	}
	return &p.Package
}

// DefineModule registers a named module with its packages, which are in internal form, and sets its Index.
// It returns the module that counts: for java.base, which has had classes all along, that is JavaBase.
func (r *Registry) DefineModule(m *meta.Module, names []string) (*meta.Module, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	packages := r.loaders.at(m.Loader.Index).packages
	if m.Name == r.JavaBase.Name {
		if m.Loader != r.Boot || r.JavaBase.Object != heap.Null {
			return nil, meta.Throw(meta.IllegalArgumentException, "Class loader must be the boot class loader")
		}
		r.JavaBase.Object, r.JavaBase.Version, r.JavaBase.Location = m.Object, m.Version, m.Location
		m = r.JavaBase
	} else if err := r.checkModule(m, names); err != nil {
		return nil, err
	} else {
		r.addModule(m)
	}
	fresh := make([]pkg, len(names))
	for i, name := range names {
		if packages[name] == nil {
			fresh[i].Name = name
			fresh[i].SetModule(m)
			packages[name] = &fresh[i]
		}
	}
	r.roots.add(m.Object, m.Loader.Permanent)
	return m, nil
}

func (r *Registry) addModule(m *meta.Module) {
	m.Index = r.modules.add(&module{Module: m})
	r.loaders.at(m.Loader.Index).modules[m.Name] = true
}

func (r *Registry) checkModule(m *meta.Module, names []string) error {
	d := r.loaders.at(m.Loader.Index)
	if d.modules[m.Name] {
		return meta.Errorf(meta.IllegalStateException, "Module %s is already defined", m.Name)
	}
	for _, name := range names {
		switch p := d.packages[name]; {
		case !m.Loader.Privileged && (name == "java" || strings.HasPrefix(name, "java/")):
			return meta.Errorf(meta.IllegalArgumentException, "Class loader (instance of): %s tried to define prohibited package name: %s",
				r.space.ClassOf(m.Loader.Object).JavaName(), dotted(name))
		case p == nil:
		case p.Module().IsNamed():
			return meta.Errorf(meta.IllegalStateException, "Package %s for module %s is already in another module, %s, defined to the class loader",
				name, m.Name, p.Module().Name)
		default:
			return meta.Errorf(meta.IllegalStateException, "Package %s for module %s is already in the unnamed module defined to the class loader", name, m.Name)
		}
	}
	return nil
}

// SetBootUnnamed gives the boot loader's unnamed module its java.lang.Module.
func (r *Registry) SetBootUnnamed(object heap.Ref) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Boot.Unnamed.Object = object
	r.roots.add(object, true)
}

// Module returns the named module with an Index.
func (r *Registry) Module(index int32) *meta.Module {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.modules.at(index).Module
}

// AddReads lets a module read another, or all unnamed modules if to is nil.
func (r *Registry) AddReads(from, to *meta.Module) {
	if from.IsNamed() && to != r.JavaBase {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.modules.at(from.Index).reads.add(to)
	}
}

// Export exports a package of a module to another, or to all unnamed modules if to is nil.
func (r *Registry) Export(from *meta.Module, name string, to *meta.Module) error {
	return r.changeExports(from, name, func(a *audience) { a.add(to) })
}

// ExportToAll exports a package of a module to every module.
func (r *Registry) ExportToAll(from *meta.Module, name string) error {
	return r.changeExports(from, name, func(a *audience) { a.all = true })
}

func (r *Registry) changeExports(from *meta.Module, name string, change func(*audience)) error {
	if !from.IsNamed() || from.Open {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	p := r.loaders.at(from.Loader.Index).packages[name]
	if p == nil || p.Module() != from {
		return meta.Errorf(meta.IllegalArgumentException, "Package %s not found in from_module %s", name, from.Name)
	}
	change(&p.exports)
	return nil
}

// CanAccess reports whether from can access a class that is not an array (JVMS §5.4.4).
// Where it is the modules that forbid it, reason says why.
func (r *Registry) CanAccess(from, c *meta.Class) (ok bool, reason string) {
	if from.Package == c.Package || from.Loader.Reflective {
		return true, ""
	}
	if !c.Flags.IsPublic() {
		return false, ""
	}
	reader, owner := from.Module(), c.Module()
	if reader == owner {
		return true, ""
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case reader.IsNamed() && owner != r.JavaBase && !r.modules.at(reader.Index).reads.has(owner):
		reason = describeModule(reader) + " does not read " + describeModule(owner)
	case owner.IsNamed() && !owner.Open && !r.loaders.at(c.Loader.Index).packages[c.Package.Name].exports.has(reader):
		reason = describeModule(owner) + " does not export " + dotted(c.Package.Name) + " to " + describeModule(reader)
	default:
		return true, ""
	}
	return false, fmt.Sprintf("class %s (in %s) cannot access class %s (in %s) because %s",
		from.JavaName(), describeModule(reader), c.JavaName(), describeModule(owner), reason)
}

// BootPackages returns the names of the packages in which the boot loader has defined a class.
func (r *Registry) BootPackages() (names []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for name, p := range r.loaders.at(r.Boot.Index).packages {
		if p.used && name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// BootPackageLocation returns the location of the module, or the entry of the appended path, from which the boot
// loader has defined a class of a package; or "".
func (r *Registry) BootPackageLocation(name string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch p := r.loaders.at(r.Boot.Index).packages[name]; {
	case p == nil || !p.used:
		return ""
	case p.Module().Location != "":
		return p.Module().Location
	default:
		return p.source
	}
}
