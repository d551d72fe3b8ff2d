package classload

import (
	"cmp"
	"fmt"
	"slices"

	"jvm.example/jvm/internal/meta"
)

// derivation is a thread that is loading a supertype of some class. To meet that class again meanwhile is to have gone in a circle.
type derivation struct {
	thread Runtime
	super  string
}

// maxHierarchyDepth bounds a chain of supertypes, whose vtables and lists of interfaces grow with the square of its length.
const maxHierarchyDepth = 4096

// loadSupertypes resolves and checks the superinterfaces and the superclass, in HotSpot's order.
func (r *Registry) loadSupertypes(rt Runtime, c *meta.Class) (err error) {
	c.Interfaces = make([]*meta.Class, len(c.File.Interfaces))
	for n, name := range c.File.Interfaces {
		i, err := r.loadSupertype(rt, c, name)
		if err != nil {
			return err
		}
		if !i.IsInterface() {
			return meta.Errorf(meta.IncompatibleClassChangeError, "class %s can not implement %s, because it is not an interface (%s)",
				c.JavaName(), i.JavaName(), Place(i))
		}
		c.Interfaces[n] = i
	}
	if c.File.Super == "" {
		return nil
	}
	if c.Super, err = r.loadSupertype(rt, c, c.File.Super); err != nil {
		return err
	}
	switch {
	case c.Super.IsInterface():
		return meta.Errorf(meta.IncompatibleClassChangeError, "class %s has interface %s as super class", c.JavaName(), c.Super.JavaName())
	case c.Super.Flags.IsFinal():
		return meta.Errorf(meta.IncompatibleClassChangeError, "class %s cannot inherit from final class %s", c.JavaName(), c.Super.JavaName())
	case c.MeasureDepth() > maxHierarchyDepth:
		return meta.Errorf(meta.LinkageError, "class %s has a hierarchy more than %d deep", c.JavaName(), maxHierarchyDepth)
	}
	err = r.checkSupertype(c, c.Super)
	for n := len(c.Interfaces) - 1; n >= 0 && err == nil; n-- {
		err = r.checkSupertype(c, c.Interfaces[n])
	}
	return err
}

func (r *Registry) loadSupertype(rt Runtime, c *meta.Class, name string) (*meta.Class, error) {
	if super := r.Loaded(c.Loader, name); super != nil {
		return super, nil
	} else if name == c.File.Name {
		return nil, meta.Throw(meta.ClassCircularityError, name)
	}
	b, d := binding{c.Loader, c.Name}, derivation{rt, name}
	if circular := r.beginDeriving(b, d); circular != "" {
		return nil, meta.Throw(meta.ClassCircularityError, circular)
	}
	defer r.endDeriving(b, d)
	return rt.LoadClass(c.Loader, name)
}

// beginDeriving notes a derivation, or else returns the name of a class that would be its own supertype. Threads
// that enter a circle at different classes each hold the loader's lock for one, so they must not wait to go round.
func (r *Registry) beginDeriving(b binding, d derivation) (circular string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.ContainsFunc(r.deriving[b], func(other derivation) bool { return other.thread == d.thread }) {
		return b.name
	}
	at, shared := d.super, false
	for steps := len(r.deriving); steps > 0 && at != b.name; steps-- {
		next := r.deriving[binding{b.loader, at}]
		if len(next) == 0 {
			break
		}
		at, shared = next[0].super, shared || next[0].thread != d.thread
	}
	if at == b.name && shared {
		return b.name
	}
	r.deriving[b] = append(r.deriving[b], d)
	return ""
}

func (r *Registry) endDeriving(b binding, d derivation) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.deriving[b] = slices.DeleteFunc(r.deriving[b], func(other derivation) bool { return other == d }); len(r.deriving[b]) == 0 {
		delete(r.deriving, b)
	}
}

// checkSupertype makes sure that a direct supertype permits c, and that c can access it.
func (r *Registry) checkSupertype(c, super *meta.Class) error {
	if c.Module() == r.JavaBase && !c.Hidden {
		return nil // its classes agree with each other
	}
	if err := r.checkPermitted(c, super); err != nil {
		return err
	}
	ok, reason := r.CanAccess(c, super)
	switch {
	case ok:
		return nil
	case reason != "" && super.IsInterface():
		return meta.Throw(meta.IllegalAccessError, "superinterface check failed: "+reason)
	case reason != "":
		return meta.Throw(meta.IllegalAccessError, "superclass access check failed: "+reason)
	}
	relation := "superclass"
	if super.IsInterface() {
		relation = "superinterface"
	} else if super.Flags.IsAbstract() {
		relation = "abstract superclass"
	}
	return meta.Errorf(meta.IllegalAccessError, "class %s cannot access its %s %s (%s)", c.JavaName(), relation, super.JavaName(), Places(c, super))
}

// sealedFaultsSince is the first supported release to say why a sealed class does not permit another.
const sealedFaultsSince = 25

// checkPermitted makes sure that super, if it is sealed, names c as a subclass and can access it (JVMS §5.3.5).
func (r *Registry) checkPermitted(c, super *meta.Class) error {
	permitted := super.File.PermittedSubclasses()
	moduleName := func(c *meta.Class) string { return cmp.Or(c.Module().Name, "unnamed module") }
	var fault string
	switch {
	case permitted == nil:
		return nil
	case c.Module() != super.Module():
		fault = fmt.Sprintf("same module check: subclass %s is in module '%s' with loader %s, and sealed class %s is in module '%s' with loader %s",
			c.JavaName(), moduleName(c), c.Loader.Name, super.JavaName(), moduleName(super), super.Loader.Name)
	case !c.Flags.IsPublic() && c.Package != super.Package:
		fault = fmt.Sprintf("same package check: non-public subclass %s is in package '%s' with classloader %s, "+
			"and sealed class %s is in package '%s' with classloader %s",
			c.JavaName(), cmp.Or(c.Package.Name, "unnamed"), c.Loader.Name, super.JavaName(), cmp.Or(super.Package.Name, "unnamed"), super.Loader.Name)
	case !slices.ContainsFunc(permitted, func(index uint16) bool { return super.File.Pool.Class(index) == c.Name }):
		fault = fmt.Sprintf("listed permitted subclass check: class %s is not a permitted subclass of %s", c.JavaName(), super.JavaName())
	default:
		return nil
	}
	if r.Feature >= sealedFaultsSince {
		return meta.Throw(meta.IncompatibleClassChangeError, "Failed "+fault)
	}
	relation := "inherit from sealed class"
	if c.IsInterface() {
		relation = "extend sealed interface"
	} else if super.IsInterface() {
		relation = "implement sealed interface"
	}
	return meta.Errorf(meta.IncompatibleClassChangeError, "class %s cannot %s %s", c.JavaName(), relation, super.JavaName())
}
