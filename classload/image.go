package classload

import (
	"bytes"
	"fmt"
	"unsafe"

	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/image"
	"jvm.example/jvm/internal/meta"
)

// Saved is a registry in an image. It has the JDK's three loaders and no others.
type Saved struct {
	classes     image.List[meta.SavedClass]
	origins     image.List[origin] // by the ID of a class
	loaders     image.List[savedLoader]
	modules     image.List[savedModule]
	packages    image.List[savedPackage]
	constraints image.List[savedConstraint]
	primitives  image.List[heap.Addr]
	hidden      uint64
	defined     int64
}

// origin says where a class belongs, and where its file is: in lib/modules, or else in the image.
type origin struct {
	pkg, offset, size uint32
	file              image.List[byte]
}

type savedLoader struct {
	object, unnamed      heap.Ref
	name                 image.Text
	parent               int32
	privileged, parallel bool
	classes              image.Table[heap.Addr]
}

// moduleID is the Index of a named module, or that of an unnamed module's loader, negated.
type moduleID int32

type savedModule struct {
	object                  heap.Ref
	name, version, location image.Text
	loader                  int32
	open                    bool
	reads                   savedAudience
}

type savedPackage struct {
	name, source image.Text
	module       moduleID
	used         bool
	exports      savedAudience
}

type savedAudience struct {
	all, unnamed bool
	some         image.List[moduleID]
}

type savedConstraint struct {
	name    image.Text
	loaders image.List[int32]
	class   heap.Addr
}

func idOf(m *meta.Module) moduleID {
	if m.IsNamed() {
		return moduleID(m.Index)
	}
	return moduleID(-m.Loader.Index)
}

func (r *Registry) moduleWith(id moduleID) *meta.Module {
	if id > 0 {
		return r.modules.at(int32(id)).Module
	}
	return r.loaders.at(int32(-id)).loader.Unnamed
}

func (a *audience) save(b *image.Builder) savedAudience {
	var some []moduleID
	for m := range a.some {
		some = append(some, idOf(m))
	}
	return savedAudience{a.all, a.unnamed, image.Put(b, some)}
}

func (r *Registry) restoreAudience(saved savedAudience) audience {
	a := audience{all: saved.all, unnamed: saved.unnamed}
	for _, id := range saved.some.In(r.space.Memory) {
		a.add(r.moduleWith(id))
	}
	return a
}

// Save adds the registry and its classes to an image. The image's own roots must include the mirrors.
func (r *Registry) Save(b *image.Builder) (Saved, error) {
	var loaders []savedLoader
	var packages []savedPackage
	numbers := map[*meta.Package]uint32{}
	for d := range r.loaders.all {
		l := d.loader
		if !l.Permanent || int(l.Index) != len(loaders)+1 {
			return Saved{}, fmt.Errorf("loader %s cannot be saved", l.Name)
		}
		classes := map[string]heap.Addr{}
		for name, c := range d.classes {
			classes[name] = c.Addr
		}
		saved := savedLoader{l.Object, l.Unnamed.Object, b.Text(l.Name), 0, l.Privileged, l.Parallel, image.PutTable(b, classes)}
		if l.Parent != nil {
			saved.parent = l.Parent.Index
		}
		loaders = append(loaders, saved)
		for _, p := range d.packages {
			numbers[&p.Package] = uint32(len(packages))
			packages = append(packages, savedPackage{b.Text(p.Name), b.Text(p.source), idOf(p.Module()), p.used, p.exports.save(b)})
		}
	}
	var modules []savedModule
	for m := range r.modules.all {
		modules = append(modules, savedModule{m.Object, b.Text(m.Name), b.Text(m.Version), b.Text(m.Location), m.Loader.Index, m.Open, m.reads.save(b)})
	}
	classes := r.space.Save(b)
	origins := make([]origin, len(classes.In(b.Memory)))
	for c := range r.space.Classes {
		origins[c.ID] = r.originOf(b, c)
		origins[c.ID].pkg = numbers[c.Package]
	}
	primitives := make([]heap.Addr, len(r.primitives))
	for t, c := range r.primitives {
		if c != nil {
			primitives[t] = c.Addr
		}
	}
	return Saved{
		classes, image.Put(b, origins), image.Put(b, loaders), image.Put(b, modules), image.Put(b, packages),
		r.saveConstraints(b), image.Put(b, primitives), r.hidden, r.roots.defined - r.roots.unloaded,
	}, nil
}

func (r *Registry) originOf(b *image.Builder, c *meta.Class) origin {
	if c.File == nil {
		return origin{}
	}
	whole := r.ImageBytes()
	data, _ := r.source.image.Find(c.Module().Name, c.Name+".class")
	offset := uintptr(unsafe.Pointer(unsafe.SliceData(data))) - uintptr(unsafe.Pointer(unsafe.SliceData(whole)))
	if offset < uintptr(len(whole)) && bytes.Equal(data, c.File.Bytes()) {
		return origin{offset: uint32(offset), size: uint32(len(data))}
	}
	return origin{file: image.Put(b, c.File.Bytes())}
}

func (r *Registry) saveConstraints(b *image.Builder) image.List[savedConstraint] {
	var saved []savedConstraint
	for name, list := range r.constraints {
		for _, c := range list {
			var loaders []int32
			for l := range c.loaders {
				loaders = append(loaders, l.Index)
			}
			saved = append(saved, savedConstraint{b.Text(name), image.Put(b, loaders), c.class})
		}
	}
	return image.Put(b, saved)
}

// Restore makes a new registry that of an image which has been read into its space, up to top.
func (r *Registry) Restore(saved *Saved, top heap.Addr) {
	m := r.space.Memory
	loaders := r.restoreLoaders(saved.loaders.In(m))
	r.restoreModules(saved.modules.In(m))
	packages := r.restorePackages(saved.packages.In(m))
	for _, s := range saved.constraints.In(m) {
		c := &constraint{map[*meta.Loader]struct{}{}, s.class}
		for _, index := range s.loaders.In(m) {
			c.loaders[loaders[index]] = struct{}{}
		}
		r.constraints[s.name.In(m)] = append(r.constraints[s.name.In(m)], c)
	}
	r.hidden, r.roots.defined = saved.hidden, saved.defined

	origins := saved.origins.In(m)
	r.space.Restore(saved.classes, top, func(c *meta.Class) { r.derive(c, &origins[c.ID], packages) })
	for t, addr := range saved.primitives.In(m) {
		if addr != 0 {
			r.primitives[t] = r.space.ClassAt(addr)
		}
	}
}

// restoreLoaders returns the loaders by their Index.
func (r *Registry) restoreLoaders(saved []savedLoader) []*meta.Loader {
	loaders := []*meta.Loader{nil, r.Boot}
	for i, s := range saved {
		if i > 0 {
			l := &meta.Loader{
				Object: s.object, Name: s.name.In(r.space.Memory), Parent: loaders[s.parent],
				Privileged: s.privileged, Parallel: s.parallel, Permanent: true,
			}
			r.addLoader(l, heap.Null, 0)
			loaders = append(loaders, l)
		}
		d := r.loaders.at(int32(i + 1))
		d.saved, d.loader.Unnamed.Object = s.classes, s.unnamed
		r.roots.add(s.unnamed, true)
	}
	return loaders
}

func (r *Registry) restoreModules(saved []savedModule) {
	m := r.space.Memory
	for i, s := range saved {
		named := r.JavaBase
		if i > 0 {
			named = &meta.Module{Name: s.name.In(m), Loader: r.loaders.at(s.loader).loader, Open: s.open}
			r.addModule(named)
		}
		named.Object, named.Version, named.Location = s.object, s.version.In(m), s.location.In(m)
		r.roots.add(s.object, true)
	}
	for i, s := range saved {
		r.modules.at(int32(i + 1)).reads = r.restoreAudience(s.reads)
	}
}

func (r *Registry) restorePackages(saved []savedPackage) []pkg {
	packages := make([]pkg, len(saved))
	for i, s := range saved {
		p := &packages[i]
		p.Name, p.source, p.used, p.exports = s.name.In(r.space.Memory), s.source.In(r.space.Memory), s.used, r.restoreAudience(s.exports)
		p.SetModule(r.moduleWith(s.module))
		r.loaders.at(p.Module().Loader.Index).packages[p.Name] = p
	}
	return packages
}

// derive completes a class from an image. It takes no lock, since its caller may hold any.
func (r *Registry) derive(c *meta.Class, from *origin, packages []pkg) {
	c.Package = &packages[from.pkg].Package
	c.Loader = c.Module().Loader
	data := from.file.In(r.space.Memory)
	if from.size != 0 {
		data = r.ImageBytes()[from.offset:][:from.size]
	}
	if len(data) == 0 {
		return
	}
	var err error
	if c.File, err = classfile.Parse(data); err != nil {
		panic(fmt.Sprintf("%s has changed under the VM: %v", r.Image, err))
	}
	r.placeFields(c, c.Loader.Privileged)
}
