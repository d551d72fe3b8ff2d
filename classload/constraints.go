package classload

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// constraint says that a name must mean the same class to several loaders (JVMS §5.3.4).
type constraint struct {
	loaders map[*meta.Loader]struct{}
	class   heap.Addr // 0 until one of them has loaded it
}

// constrainable yields the classes in a descriptor on which two loaders could disagree.
// Only the JDK's loaders can define a class under java/, so they cannot on those.
func constrainable(descriptor string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			_, rest, found := strings.Cut(descriptor, "L")
			if !found {
				return
			}
			var name string
			name, descriptor, _ = strings.Cut(rest, ";")
			if !strings.HasPrefix(name, "java/") && !yield(name) {
				return
			}
		}
	}
}

// NeedsConstraints reports whether Constrain could have anything to do for a descriptor.
func NeedsConstraints(descriptor string) bool {
	for range constrainable(descriptor) {
		return true
	}
	return false
}

// Constrain imposes that each class in a field or method descriptor means the same to two loaders.
// It returns the name of one that already does not, or "".
func (r *Registry) Constrain(descriptor string, a, b *meta.Loader) string {
	if a == b || a.Reflective || b.Reflective {
		return ""
	}
	for name := range constrainable(descriptor) {
		if !r.constrain(name, a, b) {
			return name
		}
	}
	return ""
}

func (r *Registry) constrain(name string, a, b *meta.Loader) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	loadedA, loadedB := r.loaded(a, name), r.loaded(b, name)
	if loadedA != nil && loadedB != nil {
		return loadedA == loadedB
	}
	first, second := r.constraintOn(name, a), r.constraintOn(name, b)
	if first != nil && first == second {
		return true
	}
	alone := func(l *meta.Loader, c *meta.Class) *constraint {
		one := &constraint{loaders: map[*meta.Loader]struct{}{l: {}}}
		if c != nil {
			one.class = c.Addr
		}
		return one
	}
	known := r.constraints[name]
	if first == nil {
		first = alone(a, loadedA)
	}
	if second == nil {
		second = alone(b, loadedB)
	}
	if first.class != 0 && second.class != 0 && first.class != second.class {
		return false
	}
	if len(first.loaders) < len(second.loaders) {
		first, second = second, first
	}
	for l := range second.loaders {
		first.loaders[l] = struct{}{}
	}
	if first.class == 0 {
		first.class = second.class
	}
	if known == nil {
		name = strings.Clone(name) // not to keep the file of a class that may be unloaded
	}
	r.constraints[name] = append(slices.DeleteFunc(known, func(c *constraint) bool { return c == first || c == second }), first)
	return true
}

func (r *Registry) constraintOn(name string, loader *meta.Loader) *constraint {
	for _, c := range r.constraints[name] {
		if _, bound := c.loaders[loader]; bound {
			return c
		}
	}
	return nil
}

// satisfy checks a class that a loader is about to record against its constraints, and binds them to it.
func (r *Registry) satisfy(loader *meta.Loader, c *meta.Class) error {
	bound := r.constraintOn(c.Name, loader)
	switch {
	case bound == nil:
	case bound.class == 0:
		bound.class = c.Addr
	case bound.class != c.Addr:
		message := fmt.Sprintf("loader constraint violation: loader %s wants to load %s %s.", loader.Name, Kind(c), c.JavaName())
		if earlier := r.space.ClassAt(bound.class); earlier.Loader != loader {
			return meta.Errorf(meta.LinkageError, "%s A different %s with the same name was previously loaded by %s. (%s)",
				message, Kind(earlier), earlier.Loader.Name, PlaceWithParent(earlier))
		}
		return meta.Errorf(meta.LinkageError, "%s (%s)", message, PlaceWithParent(c))
	}
	return nil
}
