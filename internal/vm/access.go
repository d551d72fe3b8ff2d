package vm

import (
	"fmt"
	"slices"

	"jvm.example/jvm/classload"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// CheckClassAccess returns IllegalAccessError unless from can access c (JVMS §5.4.4).
func (t *Thread) CheckClassAccess(from, c *meta.Class) error {
	if c = c.ElementType(); c.IsPrimitive() {
		return nil
	}
	ok, reason := t.Registry.CanAccess(from, c)
	switch {
	case ok:
		return nil
	case reason != "":
		return meta.Throw(meta.IllegalAccessError, reason)
	}
	return meta.Errorf(meta.IllegalAccessError, "failed to access class %s from class %s (%s)", c.JavaName(), from.JavaName(), classload.Places(c, from))
}

var (
	securityManager    = &RefField{"java/lang/System", "security"}
	checkPackageAccess = &MethodName{classLoaderClass, "checkPackageAccess", "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V"}
)

// CheckPackageAccess lets a security manager, if there is one, refuse a class that a loader has found for code in from.
func (t *Thread) CheckPackageAccess(loader *meta.Loader, c, from *meta.Class) error {
	if loader == t.BootLoader() || t.JDK.Feature >= noSecurityManagerSince || securityManager.Get(t, heap.Null) == heap.Null {
		return nil
	}
	domain := t.domainOf(from)
	if c = c.ElementType(); domain == heap.Null || c.IsPrimitive() || domain == t.domainOf(c) {
		return nil
	}
	_, err := checkPackageAccess.Call(t, Object(loader.Object), Object(c.Mirror), Object(domain))
	return err
}

func (t *Thread) domainOf(c *meta.Class) heap.Ref {
	return t.LoadRef(c.Mirror, uintptr(t.mirrors.protectionDomain.Offset))
}

// CanAccessMember reports whether from can access a member of holder that it names through the class via (JVMS §5.4.4).
func (t *Thread) CanAccessMember(from, via, holder *meta.Class, flags classfile.Flags) (bool, error) {
	switch {
	case flags.IsPublic() || from == holder || from.Loader.Reflective:
		return true, nil
	case t.RelaxAccess && from.Loader == holder.Loader && t.domainOf(from) == t.domainOf(holder):
		return true, nil
	case flags.IsPrivate():
		mine, err := t.NestHost(from)
		if err != nil {
			return false, err
		}
		theirs, err := t.NestHost(holder)
		return mine == theirs, err
	case from.Package == holder.Package:
		return true, nil
	}
	// An interface has Object as its superclass only in name.
	return flags.IsProtected() && !from.IsInterface() && from.IsSubtypeOf(holder) &&
		(flags.IsStatic() || via == holder || from.IsSubtypeOf(via) || via.IsSubtypeOf(from)), nil
}

// checkMemberAccess is CanAccessMember with the error. Describe says what the member is, such as "field A.b".
func (t *Thread) checkMemberAccess(from, via, holder *meta.Class, flags classfile.Flags, describe func() string) error {
	if ok, err := t.CanAccessMember(from, via, holder, flags); ok || err != nil {
		return err
	}
	modifiers, faults := "", ""
	if flags.IsAbstract() {
		modifiers = "abstract "
	}
	if flags.IsProtected() {
		modifiers += "protected "
	}
	if flags.IsPrivate() {
		modifiers += "private "
		for _, c := range []*meta.Class{from, holder} {
			if fault := c.Nest().Fault; fault != "" && faults != "" {
				faults += ", " + fault
			} else {
				faults += fault
			}
		}
	}
	if faults != "" {
		faults = ", (" + faults + ")"
	}
	return meta.Errorf(meta.IllegalAccessError, "class %s tried to access %s%s (%s)%s",
		from.JavaName(), modifiers, describe(), classload.Places(from, holder), faults)
}

// NestHost returns the host of c's nest, which is c if its claim is not valid. It fails only with a VirtualMachineError.
func (t *Thread) NestHost(c *meta.Class) (*meta.Class, error) {
	if nest := c.Nest(); nest != nil {
		return nest.Host, nil
	}
	nest := &meta.Nest{Host: c}
	if c.File != nil && c.File.NestHost() != 0 {
		var err error
		if nest, err = t.claimedNest(c, c.File.NestHost()); err != nil {
			return nil, err
		}
	}
	return c.SetNest(nest).Host, nil
}

// claimedNest validates the host that the NestHost attribute of c names (JVMS §5.4.4).
func (t *Thread) claimedNest(c *meta.Class, index uint16) (*meta.Nest, error) {
	host, err := t.ResolveClass(c, index)
	if err != nil {
		if !isJavaException(err) || t.IsA(err, "java/lang/VirtualMachineError") {
			return nil, err
		}
		class, message := t.classAndMessage(err)
		return &meta.Nest{Host: c, Fault: fmt.Sprintf("Nest host resolution of %s with host %s failed: %s: %s",
			c.JavaName(), c.File.Pool.Class(index), sourceName(class), message)}, nil
	}
	fault := "current type is not listed as a nest member"
	switch {
	case host.IsArray():
		fault = "host is not an instance class"
	case host.Package != c.Package:
		fault = "types are in different packages"
	case slices.ContainsFunc(host.File.NestMembers(), func(member uint16) bool { return host.File.Pool.Class(member) == c.Name }):
		return &meta.Nest{Host: host}, nil
	}
	return &meta.Nest{Host: c, Fault: fmt.Sprintf("Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s",
		c.JavaName(), c.Loader.Name, host.JavaName(), host.Loader.Name, fault)}, nil
}

// castMessage words a ClassCastException as HotSpot does, with modules and loaders.
func (t *Thread) castMessage(from, to *meta.Class) string {
	return "class " + from.JavaName() + " cannot be cast to class " + to.JavaName() + " (" + classload.Places(from, to) + ")"
}
