package classload

import (
	"maps"
	"slices"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// A class lives while its mirror is reachable. The mirror leads to the loader and the component type, and a loader
// retains each unloadable class that it defined or initiated, which covers all that its classes extend or resolve.
// Only a full collection unloads, so to a young one every new mirror and loader is a root.

// roots is what the collector needs to know of the registry.
type roots struct {
	permanent         []heap.Ref
	recent            []heap.Ref // all that were added since the last collection
	unloadable        []*meta.Class
	defined, unloaded int64 // how many, but for arrays and primitive types
}

func (s *roots) add(object heap.Ref, permanent bool) {
	if object == heap.Null {
		return
	}
	s.recent = append(s.recent, object)
	if permanent {
		s.permanent = append(s.permanent, object)
	}
}

// adopt gives a class its mirror, and starts to keep track of it.
func (r *Registry) adopt(rt Runtime, c *meta.Class, protectionDomain, classData heap.Ref) error {
	err := rt.MakeMirror(c, protectionDomain, classData)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.roots.add(c.Mirror, !c.Unloadable)
	if c.File != nil && c.Mirror != heap.Null {
		r.roots.defined++
	}
	if c.Unloadable {
		r.roots.unloadable = append(r.roots.unloadable, c) // without a mirror too, so that its metadata is freed
	}
	return err
}

// MakeEarlyMirrors gives mirrors to the classes that were defined before java.lang.Class was.
func (r *Registry) MakeEarlyMirrors(rt Runtime) error {
	for c := range r.space.Classes {
		if c.Mirror == heap.Null {
			if err := r.adopt(rt, c, heap.Null, heap.Null); err != nil {
				return err
			}
		}
	}
	return nil
}

// Counts returns how many classes and interfaces have ever been defined, and how many of those unloaded.
func (r *Registry) Counts() (defined, unloaded int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.roots.defined, r.roots.unloaded
}

// VisitRoots visits the objects that the registry keeps alive. The world must be stopped.
func (r *Registry) VisitRoots(full bool, visit func(heap.Ref)) {
	objects := r.roots.recent
	if full {
		objects = r.roots.permanent
	}
	for _, object := range objects {
		visit(object)
	}
}

// Sweep forgets the loaders, modules and classes that a collection found unreachable, and returns the classes,
// whose metadata is still to be freed. The world must be stopped.
func (r *Registry) Sweep(full bool, isLive func(heap.Ref) bool) (dead []*meta.Class) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.source.afterCollection()
	r.roots.recent = r.roots.recent[:0]
	if !full {
		return nil
	}
	isDead := func(c *meta.Class) bool { return c.Unloadable && (c.Mirror == heap.Null || !isLive(c.Mirror)) }
	r.roots.unloadable = slices.DeleteFunc(r.roots.unloadable, func(c *meta.Class) bool {
		if isDead(c) {
			dead = append(dead, c)
			return true
		}
		return false
	})
	for _, c := range dead {
		if c.File != nil && c.Mirror != heap.Null {
			r.roots.unloaded++
		}
	}

	gone := map[*meta.Loader]bool{}
	for d := range r.loaders.all {
		if l := d.loader; !l.Permanent && !isLive(l.Object) {
			gone[l] = true
			r.loaders.remove(l.Index)
		}
	}
	if len(gone) > 0 {
		r.sweepModules(gone)
		r.sweepConstraints(gone, isDead)
	}
	return dead
}

func (r *Registry) sweepModules(gone map[*meta.Loader]bool) {
	isGone := func(m *meta.Module, _ struct{}) bool { return gone[m.Loader] }
	for m := range r.modules.all {
		maps.DeleteFunc(m.reads.some, isGone)
		if gone[m.Loader] {
			r.modules.remove(m.Index)
		}
	}
	for d := range r.loaders.all {
		for _, p := range d.packages {
			maps.DeleteFunc(p.exports.some, isGone)
		}
	}
}

func (r *Registry) sweepConstraints(gone map[*meta.Loader]bool, isDead func(*meta.Class) bool) {
	for name, list := range r.constraints {
		r.constraints[name] = slices.DeleteFunc(list, func(c *constraint) bool {
			maps.DeleteFunc(c.loaders, func(l *meta.Loader, _ struct{}) bool { return gone[l] })
			if c.class != 0 && isDead(r.space.ClassAt(c.class)) {
				c.class = 0
			}
			return len(c.loaders) < 2
		})
		if len(r.constraints[name]) == 0 {
			delete(r.constraints, name)
		}
	}
}
