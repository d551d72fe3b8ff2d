package classload

import (
	"cmp"
	"fmt"
	"slices"

	"jvm.example/jvm/internal/meta"
)

// derivation is a class whose supertypes a thread is loading. To meet it again meanwhile is to have gone in a circle.
type derivation struct {
	thread Runtime
	binding
}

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
	key := derivation{rt, binding{c.Loader, c.Name}}
	if !r.setDeriving(key, true) {
		return nil, meta.Throw(meta.ClassCircularityError, c.Name)
	}
	defer r.setDeriving(key, false)
	return rt.LoadClass(c.Loader, name)
}

// setDeriving reports whether it changed anything.
func (r *Registry) setDeriving(key derivation, on bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	was := r.deriving[key]
	if on {
		r.deriving[key] = true
	} else {
		delete(r.deriving, key)
	}
	return was != on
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
