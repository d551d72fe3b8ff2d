package java

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// members remembers which methods of a class the calls so far have chosen.
type members struct {
	vm     *VM
	class  *meta.Class
	mirror heap.Ref // a copy, which can still be read once the class has been unloaded
	name   string

	// choices is a cache, in which two threads may lose one another's entries. Hashing
	// a whole name, as a map would, takes a good part of the time of a short call.
	choices [32]atomic.Pointer[[]*choice]

	mu              sync.Mutex             // guards the rest; never held across anything that blocks
	implementations map[string]*meta.Class // of an interface, by the methods that they have
}

type methodKind uint8

const (
	staticMethods methodKind = iota
	instanceMethods
	constructors
)

func (k methodKind) String() string { return [...]string{"static method", "method", "constructor"}[k] }

func (v *VM) membersOf(class *meta.Class) *members {
	m, known := v.members.Load(class)
	if !known {
		m, _ = v.members.LoadOrStore(class, &members{vm: v, class: class, mirror: class.Mirror, name: class.JavaName()})
	}
	return m.(*members)
}

// argumentType is all about an argument that the choice of a method depends on.
type argumentType struct {
	goType reflect.Type // nil for nil
	class  *meta.Class  // of an *Object that is not nil
}

func typeOf(argument any) argumentType {
	object, _ := argument.(*Object)
	return argumentType{reflect.TypeOf(argument), object.class()}
}

func (a argumentType) String() string {
	switch {
	case a.class != nil:
		return a.class.JavaName()
	case a.goType == nil || a.goType == objectType():
		return "nil"
	}
	return a.goType.String()
}

// choice is the method that arguments of certain types select.
type choice struct {
	kind       methodKind
	name       string
	arguments  []argumentType
	method     *meta.Method
	parameters []*meta.Class
	result     bytecode.BasicType
	gathers    bool // the last arguments go into an array
}

// maxChoices bounds the search in one entry of the cache.
const maxChoices = 16

// choose returns the method for a call. On a receiver of exactly this class, it needs no further selection.
func (m *members) choose(t *vm.Thread, kind methodKind, name string, args []any) (*choice, error) {
	if name == "" {
		return nil, errors.New("the name of a method cannot be empty")
	}
	entry := &m.choices[(len(name)+3*int(name[len(name)/2])+5*int(name[len(name)-1]))%len(m.choices)]
	var known []*choice
	if p := entry.Load(); p != nil {
		known = *p
	}
	for _, c := range known {
		if c.kind == kind && c.name == name && c.isFor(args) {
			return c, nil
		}
	}
	c, err := m.chooseAnew(t, kind, name, args)
	if err == nil {
		entry.Store(new(append([]*choice{c}, known[:min(len(known), maxChoices-1)]...)))
	}
	return c, err
}

func (m *members) chooseAnew(t *vm.Thread, kind methodKind, name string, args []any) (*choice, error) {
	types := make([]argumentType, len(args))
	for i, argument := range args {
		if object, ok := argument.(*Object); ok {
			// The class of one that has been released may be gone.
			if _, err := object.keep(t); err != nil {
				return nil, within(fmt.Sprintf("argument %d of %s", i+1, name), err)
			}
		}
		types[i] = typeOf(argument)
	}
	return m.resolve(t, kind, name, types)
}

func (c *choice) isFor(args []any) bool {
	if len(args) != len(c.arguments) {
		return false
	}
	for i, argument := range args {
		if typeOf(argument) != c.arguments[i] {
			return false
		}
	}
	return true
}

// appendArguments converts the arguments of a call.
func (c *choice) appendArguments(to codec, values []vm.Value, args []any) ([]vm.Value, error) {
	for i, parameter := range c.parameters {
		var value vm.Value
		var err error
		var plain bool
		if c.gathers && i == len(c.parameters)-1 {
			value, err = to.gather(args[i:], parameter)
		} else if value, plain = encodePlain(args[i], parameter.Type); !plain {
			value, err = to.encode(reflect.ValueOf(args[i]), parameter)
		}
		if err != nil {
			return nil, within(fmt.Sprintf("argument %d of %s", i+1, vm.Signature(c.method)), err)
		}
		values = append(values, value)
	}
	return values, nil
}

// phases are those of JLS §15.12.2, and then two that allow what a Go programmer expects of a constant.
var phases = [...]struct {
	worst   fit
	gathers bool
}{{strict, false}, {boxing, false}, {boxing, true}, {loose, false}, {loose, true}}

func (m *members) resolve(t *vm.Thread, kind methodKind, name string, arguments []argumentType) (*choice, error) {
	if err := t.Link(m.class); err != nil {
		return nil, err
	}
	named := m.named(kind, name)
	var candidates []choice
	var unloadable error
	for _, method := range named {
		count := len(slices.Collect(classfile.Parameters(method.Descriptor)))
		if count != len(arguments) && (!method.Flags.IsVarargs() || len(arguments) < count-1) {
			continue
		}
		parameters, err := parametersOf(t, method)
		if t.IsA(err, meta.NoClassDefFoundError) { // such as an overload for a library that is optional
			unloadable = err
			continue
		} else if err != nil {
			return nil, err
		}
		candidates = append(candidates, choice{kind, name, arguments, method, parameters, method.ResultType(), false})
	}
	// What a class keeps to itself never gets in the way of what it offers.
	for _, public := range []bool{true, false} {
		for _, phase := range phases {
			var applicable []choice
			for _, c := range candidates {
				if c.gathers = phase.gathers; c.method.Flags.IsPublic() == public && c.fit(m.vm.codec(t)) <= phase.worst {
					applicable = append(applicable, c)
				}
			}
			if len(applicable) > 0 {
				return m.mostSpecific(t, applicable, m.describeCall(name, arguments))
			}
		}
	}
	switch {
	case unloadable != nil:
		return nil, unloadable
	case len(named) == 0 && kind == constructors:
		return nil, fmt.Errorf("%s has no constructor that can be called from outside", m.name)
	case len(named) == 0:
		return nil, fmt.Errorf("%s has no %v %s", m.name, kind, name)
	}
	return nil, fmt.Errorf("no %v fits %s; there are: %s", kind, m.describeCall(name, arguments), signatures(named))
}

func (m *members) describeCall(name string, arguments []argumentType) string {
	names := make([]string, len(arguments))
	for i, a := range arguments {
		names[i] = a.String()
	}
	name, _, _ = strings.Cut(name, "(")
	return strings.TrimSuffix(m.name+"."+name, ".<init>") + "(" + strings.Join(names, ", ") + ")"
}

func signatures(methods []*meta.Method) string {
	names := make([]string, len(methods))
	for i, m := range methods {
		names[i] = signature(m)
	}
	return strings.Join(names, ", ")
}

// signature returns the name by which a caller can ask for exactly this method.
func signature(m *meta.Method) string {
	var parameters []string
	for parameter := range classfile.Parameters(m.Descriptor) {
		parameters = append(parameters, classfile.SourceName(parameter))
	}
	return m.Name + "(" + strings.Join(parameters, ", ") + ")"
}

func parametersOf(t *vm.Thread, m *meta.Method) (classes []*meta.Class, err error) {
	for parameter := range classfile.Parameters(m.Descriptor) {
		class, err := t.LoadType(m.Class.Loader, parameter)
		if err != nil {
			return nil, err
		}
		classes = append(classes, class)
	}
	return classes, nil
}

// isAccessible allows what reflection could be made to allow.
func isAccessible(class *meta.Class, member classfile.Flags) bool {
	return member.IsPublic() || !class.Module().IsNamed()
}

// lineage returns a class and its supertypes, each before those whose methods it can override.
func lineage(class *meta.Class) (all []*meta.Class) {
	for c := class; c != nil; c = c.Super {
		all = append(all, c)
	}
	for _, i := range slices.Backward(class.Superinterfaces()) {
		all = append(all, i)
	}
	return all
}

// named returns the methods of a kind that a name stands for, one for each list of parameters.
func (m *members) named(kind methodKind, name string) (found []*meta.Method) {
	pattern, index := parseName(name), map[string]int{}
	for _, class := range lineage(m.class) {
		if class != m.class && (kind == constructors || kind == staticMethods && class.IsInterface()) {
			continue
		}
		for i := range class.Methods {
			method := &class.Methods[i]
			if !pattern.matches(method) || method.Flags.IsStatic() != (kind == staticMethods) || (method.Name[0] == '<') != (kind == constructors) ||
				!isAccessible(class, method.Flags) || method.IsSignaturePolymorphic() {
				continue
			}
			parameters, _, _ := strings.Cut(method.Descriptor, ")")
			if at, seen := index[parameters]; !seen {
				index[parameters], found = len(found), append(found, method)
			} else if found[at].Flags.IsBridge() && !method.Flags.IsBridge() {
				found[at] = method // which says better what it returns, and whether it takes any number of arguments
			}
		}
	}
	return found
}

// methodName is a name with perhaps a list of parameters, such as "remove" or "remove(Object)".
type methodName struct {
	name       string
	exact      bool
	parameters []string
}

func parseName(text string) methodName {
	name, list, exact := strings.Cut(symbol(text), "(")
	parameters := strings.FieldsFunc(strings.ReplaceAll(list, "...", "[]"), func(r rune) bool { return strings.ContainsRune(", )", r) })
	return methodName{name, exact, parameters}
}

func (n methodName) matches(m *meta.Method) bool {
	if m.Name != n.name || !n.exact {
		return m.Name == n.name
	}
	return slices.EqualFunc(slices.Collect(classfile.Parameters(m.Descriptor)), n.parameters, func(descriptor, given string) bool {
		name := classfile.SourceName(descriptor)
		return name == given || strings.HasSuffix(name, "."+given) || strings.HasSuffix(name, "$"+given)
	})
}

// parameter returns the class that takes an argument.
func (c *choice) parameter(argument int) *meta.Class {
	if last := len(c.parameters) - 1; c.gathers && argument >= last {
		return c.parameters[last].Component
	}
	return c.parameters[argument]
}

// fit returns that of the argument that fits worst.
func (c *choice) fit(to codec) (worst fit) {
	n := len(c.parameters)
	if c.gathers && (!c.method.Flags.IsVarargs() || n == 0 || !c.parameters[n-1].IsArray()) || !c.gathers && n != len(c.arguments) {
		return misfit
	}
	for i, argument := range c.arguments {
		worst = max(worst, to.fit(argument, c.parameter(i)))
	}
	return worst
}

// isAsSpecificAs is the relation of JLS §15.12.2.5.
func (c *choice) isAsSpecificAs(other *choice) bool {
	for i := range max(len(c.arguments), len(c.parameters), len(other.parameters)) {
		own, others := c.parameter(i), other.parameter(i)
		if !own.IsSubtypeOf(others) && !widens(own.Type, others.Type) {
			return false
		}
	}
	return true
}

func (m *members) mostSpecific(t *vm.Thread, applicable []choice, call string) (*choice, error) {
	var methods []*meta.Method
	for _, c := range applicable {
		methods = append(methods, c.method)
		if slices.ContainsFunc(applicable, func(other choice) bool { return !c.isAsSpecificAs(&other) }) {
			continue
		}
		if !c.method.IsVirtual() {
			return &c, nil
		}
		virtual, err := t.VirtualCall(c.method.Class, c.method)
		if err == nil {
			c.method, err = t.Select(virtual, m.class)
		}
		return &c, err
	}
	return nil, fmt.Errorf("%s is ambiguous; name one of: %s", call, signatures(methods))
}
