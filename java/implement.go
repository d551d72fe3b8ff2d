package java

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"jvm.example/jvm/classload"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/classfile/classasm"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
	"jvm.example/jvm/zerostack"
)

// Methods holds a Go function for each name of a method. A name with no list of parameters
// stands for all the overloads that its function can implement.
type Methods map[string]any

// Implement returns an object that implements an interface: with one Go function if the interface has one
// abstract method, as a lambda does, or else with [Methods], which may override default methods too.
//
// A function takes the method's arguments, and returns its result if it has one. It may take a
// [context.Context] first, and may return an error last. Any Java thread may call it.
//
// The context is done when the call from Go that has led here is cancelled, when the VM ends, and once the function
// has returned. Calls that are made with it run on the Java thread that is waiting, and so hold its locks.
//
// An error is thrown in Java: an [*Exception] as what it describes, and any other error, or a panic, as a
// RuntimeException. If that comes back to Go, [errors.Is] finds the error in it.
func (c *Class) Implement(ctx context.Context, implementation any) (object *Object, err error) {
	err = c.vm.run(ctx, func(t *vm.Thread) error {
		m, err := c.load(t)
		if err != nil {
			return err
		}
		functions, err := m.functionsFor(t, implementation)
		if err != nil {
			return err
		}
		class, err := m.implementation(t, functions)
		if err != nil {
			return err
		}
		ref, err := t.NewObject(class)
		if err == nil {
			c.vm.attachments.set(ref, attachment{functions: functions})
			object = c.vm.hold(t, ref)
		}
		return err
	})
	return object, err
}

// Native makes a Go function the implementation of a native method that the class declares. The function is
// as for [Class.Implement], but for an instance method it takes the receiver before the arguments.
func (c *Class) Native(ctx context.Context, method string, fn any) error {
	return c.vm.run(ctx, func(t *vm.Thread) error {
		m, err := c.load(t)
		if err != nil {
			return err
		}
		if m.class.Loader.Privileged {
			return fmt.Errorf("%s is the JDK's, and its native methods are the VM's", m.name)
		}
		var natives []*meta.Method
		for i := range m.class.Methods {
			if m.class.Methods[i].Flags.IsNative() {
				natives = append(natives, &m.class.Methods[i])
			}
		}
		functions, err := m.bind(t, natives, "native method", method, fn, true)
		for _, f := range functions {
			t.BindNative(f.method, vm.Any(f.call))
		}
		return err
	})
}

// bind returns fn as the implementation of each of the methods that has the name, and that it fits. There must be one.
func (m *members) bind(t *vm.Thread, methods []*meta.Method, what, name string, fn any, takesReceiver bool) (bound []*function, err error) {
	pattern, err := parseName(name), fmt.Errorf("%s has no %s %s", m.name, what, name)
	for _, method := range methods {
		if !pattern.matches(method) {
			continue
		}
		var f *function
		if f, err = m.vm.newFunction(t, fn, method, takesReceiver); err == nil {
			bound = append(bound, f)
		} else if isJava(err) {
			return nil, err
		}
	}
	if len(bound) == 0 {
		return nil, err
	}
	return bound, nil
}

// overridable returns the methods that a class which implements the interface can override, and those that it must.
func (m *members) overridable() (all, abstract []*meta.Method) {
	seen := map[string]bool{}
	// Object comes first, since it implements such of its methods as an interface declares again.
	for _, class := range append([]*meta.Class{m.class.Super}, lineage(m.class)...) {
		for i := range class.Methods {
			method := &class.Methods[i]
			key := method.Name + method.Descriptor
			if !method.IsVirtual() || !method.Flags.IsPublic() || method.Flags.IsFinal() || seen[key] {
				continue
			}
			if seen[key] = true; !method.Flags.IsSynthetic() {
				all = append(all, method)
			}
			if method.Flags.IsAbstract() {
				abstract = append(abstract, method)
			}
		}
	}
	return all, abstract
}

// functionsFor returns one function for each method that an implementation has.
func (m *members) functionsFor(t *vm.Thread, implementation any) ([]*function, error) {
	if !m.class.IsInterface() {
		return nil, fmt.Errorf("%s is not an interface", m.name)
	}
	candidates, abstract := m.overridable()
	methods, isMap := implementation.(Methods)
	if !isMap {
		if len(abstract) == 0 || slices.ContainsFunc(abstract, func(other *meta.Method) bool { return other.Name != abstract[0].Name }) {
			return nil, fmt.Errorf("%s is not a functional interface, so it takes java.Methods", m.name)
		}
		candidates, methods = abstract, Methods{abstract[0].Name: implementation}
	}
	// In this order a name with parameters comes after the same one without, and beats it.
	chosen := map[*meta.Method]*function{}
	for _, name := range slices.Sorted(maps.Keys(methods)) {
		bound, err := m.bind(t, candidates, "method", name, methods[name], false)
		if err != nil {
			return nil, err
		}
		for _, f := range bound {
			chosen[f.method] = f
		}
	}
	if missing := slices.DeleteFunc(slices.Clone(abstract), func(a *meta.Method) bool { return chosen[a] != nil }); len(missing) > 0 {
		return nil, fmt.Errorf("%s needs a function for: %s", m.name, signatures(missing))
	}
	return slices.SortedFunc(maps.Values(chosen), func(a, b *function) int {
		return strings.Compare(a.method.Name+a.method.Descriptor, b.method.Name+b.method.Descriptor)
	}), nil
}

// implementation returns a class whose methods are native, and call the functions that are attached to their receiver.
func (m *members) implementation(t *vm.Thread, functions []*function) (*meta.Class, error) {
	source := classasm.Class{Name: m.class.Name + "$$Go", Flags: classfile.AccFinal, Interfaces: []string{m.class.Name}}
	var key string
	for _, f := range functions {
		key += f.method.Name + f.method.Descriptor
		source.Methods = append(source.Methods,
			classasm.Member{Flags: classfile.AccPublic | classfile.AccNative, Name: f.method.Name, Descriptor: f.method.Descriptor})
	}
	m.mu.Lock()
	class := m.implementations[key]
	m.mu.Unlock()
	if class != nil {
		return class, nil
	}

	// Beside its interface it has access to that, but the JDK's packages are closed.
	loader := m.class.Loader
	if loader.Privileged {
		loader, source.Name = m.vm.loader, "go/"+source.Name[strings.LastIndexByte(source.Name, '/')+1:]
	}
	class, err := define(t, loader, source)
	if err != nil {
		return nil, err
	}
	attachments := &m.vm.attachments
	for i := range functions {
		t.BindNative(&class.Methods[i], vm.Any(func(t *vm.Thread, args zerostack.Slot) (vm.Value, error) {
			attached := attachments.get(args.Ref()).functions
			if attached == nil {
				return 0, meta.Throw(meta.UnsatisfiedLinkError, "this object was not made by Go")
			}
			return attached[i].call(t, args)
		}))
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.implementations == nil {
		m.implementations = map[string]*meta.Class{}
	}
	m.implementations[key] = class
	return class, nil
}

// defineCaller makes the class that Class.forName, ResourceBundle and the like take Go's calls to come from.
func defineCaller(t *vm.Thread, loader *meta.Loader) (*meta.Class, error) {
	return define(t, loader, classasm.Class{Name: "go/Host", Flags: classfile.AccFinal})
}

// define makes a hidden class that lives as long as its loader.
func define(t *vm.Thread, loader *meta.Loader, source classasm.Class) (*meta.Class, error) {
	return t.DefineClass(&classload.Definition{Loader: loader, Name: source.Name, Data: source.Bytes(), Source: "Go", Hidden: true, Strong: true})
}
