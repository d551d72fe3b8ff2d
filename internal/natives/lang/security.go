package lang

import (
	"slices"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/reflect"
	"jvm.example/jvm/internal/vm"
)

const (
	controllerClass = "java/security/AccessController"
	contextClass    = "java/security/AccessControlContext"
)

var (
	classDomain       = &vm.RefField{Class: "java/lang/Class", Name: "protectionDomain"}
	threadContext     = &vm.RefField{Class: "java/lang/Thread", Name: "inheritedAccessControlContext"}
	contextDomains    = &vm.RefField{Class: contextClass, Name: "context"}
	contextGiven      = &vm.RefField{Class: contextClass, Name: "privilegedContext"}
	contextPrivileged = &vm.Field[bool]{Class: contextClass, Name: "isPrivileged"}
	contextAuthorized = &vm.Field[bool]{Class: contextClass, Name: "isAuthorized"}
)

func itself(object heap.Ref) (heap.Ref, error) { return object, nil }

func protectionDomain(t *vm.Thread, mirror heap.Ref) (heap.Ref, error) {
	if mirror == heap.Null {
		return heap.Null, nil
	}
	return classDomain.Get(t, mirror), nil
}

func inheritedContext(t *vm.Thread) (heap.Ref, error) { return threadContext.Get(t, t.Current), nil }

// stackContext gathers the protection domains of the frames down to the first doPrivileged.
// It returns null where that leaves nothing to check.
func stackContext(t *vm.Thread) (heap.Ref, error) {
	var domains []heap.Ref
	var given heap.Ref
	privileged := false
	for a := range t.Walk(t.Space) {
		mirror := a.Method.Class.Mirror
		if privileged = a.Method.Name == "executePrivileged" && a.Method.Class.Name == controllerClass; privileged {
			arguments := a.Frame.Locals(t.Memory) // the action, the context and the caller
			given, mirror = arguments.Next(1).Ref(), arguments.Next(2).Ref()
		}
		if domain, _ := protectionDomain(t, mirror); domain != heap.Null && !slices.Contains(domains, domain) {
			domains = append(domains, domain)
		}
		if privileged {
			break
		}
	}
	if privileged && domains == nil && given == heap.Null {
		return heap.Null, nil
	}
	class, err := t.BootClass(contextClass)
	if err != nil {
		return heap.Null, err
	}
	context, err := t.NewObject(class)
	if err != nil {
		return heap.Null, err
	}
	contextGiven.Set(t, context, given)
	contextPrivileged.Set(t, context, privileged)
	contextAuthorized.Set(t, context, true)
	if domains == nil {
		return context, nil
	}
	array, err := vm.NewArrayFrom(t, "java/security/ProtectionDomain", domains, itself)
	contextDomains.Set(t, context, array)
	return context, err
}

func classContext(t *vm.Thread, _ heap.Ref) (heap.Ref, error) {
	var mirrors []heap.Ref
	for a := range t.Walk(t.Space) {
		if !a.Method.Flags.IsNative() && !reflect.IsPlumbing(a.Method) {
			mirrors = append(mirrors, a.Method.Class.Mirror)
		}
	}
	return vm.NewArrayFrom(t, "java/lang/Class", mirrors, itself)
}

// latestUserDefinedLoader returns the loader of the topmost frame that is not the JDK's own, or null.
func latestUserDefinedLoader(t *vm.Thread) (heap.Ref, error) {
	for a := range t.Walk(t.Space) {
		if loader := a.Method.Class.Loader; !loader.Privileged && !loader.Reflective {
			return loader.Object, nil
		}
	}
	return heap.Null, nil
}
