package reflect

import (
	"slices"

	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// A Field, Method or Constructor names its member by class and slot, which is the index in Fields or Methods.

const (
	fieldClass       = "java/lang/reflect/Field"
	methodClass      = "java/lang/reflect/Method"
	constructorClass = "java/lang/reflect/Constructor"
)

// The access flags that have a meaning (JVMS §4.5, §4.6). Java code sees no others.
const (
	FieldModifiers  = 0x50df
	MethodModifiers = 0x1dff
)

// memberFields locates what Field, Method and Constructor each declare under the same names.
type memberFields struct {
	clazz, signature, annotations vm.RefField
	slot, modifiers               vm.Field[int32]
}

// executableFields adds what only Method and Constructor have in common.
type executableFields struct {
	memberFields
	parameterTypes, exceptionTypes, parameterAnnotations vm.RefField
}

func memberFieldsOf(class string) memberFields {
	return memberFields{
		clazz:       vm.RefField{Class: class, Name: "clazz"},
		signature:   vm.RefField{Class: class, Name: "signature"},
		annotations: vm.RefField{Class: class, Name: "annotations"},
		slot:        vm.Field[int32]{Class: class, Name: "slot"},
		modifiers:   vm.Field[int32]{Class: class, Name: "modifiers"},
	}
}

func executableFieldsOf(class string) executableFields {
	return executableFields{
		memberFields:         memberFieldsOf(class),
		parameterTypes:       vm.RefField{Class: class, Name: "parameterTypes"},
		exceptionTypes:       vm.RefField{Class: class, Name: "exceptionTypes"},
		parameterAnnotations: vm.RefField{Class: class, Name: "parameterAnnotations"},
	}
}

var (
	ofField       = memberFieldsOf(fieldClass)
	ofMethod      = executableFieldsOf(methodClass)
	ofConstructor = executableFieldsOf(constructorClass)

	fieldName         = &vm.RefField{Class: fieldClass, Name: "name"}
	fieldType         = &vm.RefField{Class: fieldClass, Name: "type"}
	fieldTrustedFinal = &vm.Field[bool]{Class: fieldClass, Name: "trustedFinal"}

	methodName              = &vm.RefField{Class: methodClass, Name: "name"}
	methodReturnType        = &vm.RefField{Class: methodClass, Name: "returnType"}
	methodAnnotationDefault = &vm.RefField{Class: methodClass, Name: "annotationDefault"}
)

// IsField reports whether an object is a java.lang.reflect.Field.
func IsField(t *vm.Thread, object heap.Ref) bool { return t.ClassOf(object).Name == fieldClass }

// FieldOf returns the field that a java.lang.reflect.Field stands for.
func FieldOf(t *vm.Thread, field heap.Ref) *meta.Field {
	return &t.ClassOfMirror(ofField.clazz.Get(t, field)).Fields[ofField.slot.Get(t, field)]
}

// MethodOf returns the method that a java.lang.reflect.Method or Constructor stands for.
func MethodOf(t *vm.Thread, executable heap.Ref) *meta.Method {
	of := &ofMethod
	if t.ClassOf(executable).Name == constructorClass {
		of = &ofConstructor
	}
	return &t.ClassOfMirror(of.clazz.Get(t, executable)).Methods[of.slot.Get(t, executable)]
}

// IsTrustedFinal reports whether f is final and no reflection may change it.
func IsTrustedFinal(f *meta.Field) bool {
	return f.Flags.IsFinal() && (f.Flags.IsStatic() || f.Class.Hidden || isRecord(f.Class))
}

// NewField returns a java.lang.reflect.Field for f.
func NewField(t *vm.Thread, f *meta.Field) (heap.Ref, error) {
	b := &builder{Thread: t, from: f.Class}
	fieldTypeMirror := b.mirror(f.Descriptor)
	field := b.member(&ofField, f.Member, f.Index, FieldModifiers)
	if b.err != nil {
		return heap.Null, b.err
	}
	fieldName.Set(t, field, b.interned(f.Name))
	fieldType.Set(t, field, fieldTypeMirror)
	fieldTrustedFinal.Set(t, field, IsTrustedFinal(f))
	return field, b.err
}

// NewExecutable returns a java.lang.reflect.Method or Constructor for m.
func NewExecutable(t *vm.Thread, m *meta.Method) (heap.Ref, error) {
	b := &builder{Thread: t, from: m.Class}
	if m.Name == "<init>" {
		constructor := b.executable(&ofConstructor, m)
		return constructor, b.err
	}
	method := b.executable(&ofMethod, m)
	if b.err != nil {
		return heap.Null, b.err
	}
	methodReturnType.Set(t, method, b.mirror(classfile.ReturnType(m.Descriptor)))
	methodName.Set(t, method, b.interned(m.Name))
	methodAnnotationDefault.Set(t, method, b.attribute(m.Attributes, "AnnotationDefault"))
	return method, b.err
}

func (b *builder) member(of *memberFields, m *classfile.Member, slot int32, modifiers classfile.Flags) heap.Ref {
	object := b.object(of.clazz.Class)
	if b.err != nil {
		return heap.Null
	}
	of.clazz.Set(b.Thread, object, b.from.Mirror)
	of.slot.Set(b.Thread, object, slot)
	of.modifiers.Set(b.Thread, object, int32(m.Flags&modifiers))
	of.signature.Set(b.Thread, object, b.optional(b.from.File.Signature(m.Attributes)))
	of.annotations.Set(b.Thread, object, b.attribute(m.Attributes, annotations))
	return object
}

func (b *builder) executable(of *executableFields, m *meta.Method) heap.Ref {
	object := b.member(&of.memberFields, m.Member, int32(m.Index), MethodModifiers)
	if b.err != nil {
		return heap.Null
	}
	parameters := slices.Collect(classfile.Parameters(m.Descriptor))
	of.parameterTypes.Set(b.Thread, object, mirrors(b, parameters, b.mirror))
	of.exceptionTypes.Set(b.Thread, object, mirrors(b, m.Class.File.Exceptions(m.Member), b.resolved))
	of.parameterAnnotations.Set(b.Thread, object, b.attribute(m.Attributes, "RuntimeVisibleParameterAnnotations"))
	return object
}

// Members come in the order of the class file, which for javac's output is that of the source.

func getDeclaredFields(t *vm.Thread, mirror heap.Ref, publicOnly bool) (heap.Ref, error) {
	c := t.ClassOfMirror(mirror)
	if err := link(t, c); err != nil {
		return heap.Null, err
	}
	var fields []*meta.Field
	for i := range c.Fields {
		if f := &c.Fields[i]; !f.Injected && (f.Flags.IsPublic() || !publicOnly) {
			fields = append(fields, f)
		}
	}
	return vm.NewArrayFrom(t, fieldClass, fields, func(f *meta.Field) (heap.Ref, error) { return NewField(t, f) })
}

// declaredExecutables makes the native that lists a class's methods or its constructors.
func declaredExecutables(kind string) vm.Func {
	return vm.Func2(func(t *vm.Thread, mirror heap.Ref, publicOnly bool) (heap.Ref, error) {
		c := t.ClassOfMirror(mirror)
		if err := link(t, c); err != nil {
			return heap.Null, err
		}
		var methods []*meta.Method
		for i := range c.Methods {
			m := &c.Methods[i]
			if m.Name != "<clinit>" && (m.Name == "<init>") == (kind == constructorClass) && (m.Flags.IsPublic() || !publicOnly) {
				methods = append(methods, m)
			}
		}
		return vm.NewArrayFrom(t, kind, methods, func(m *meta.Method) (heap.Ref, error) { return NewExecutable(t, m) })
	})
}

// link links a class that has a class file, so that no member of an unverified class is ever handed out.
func link(t *vm.Thread, c *meta.Class) error {
	if c.File == nil {
		return nil
	}
	return t.Link(c)
}

var newParameter = &vm.MethodName{
	Class: "java/lang/reflect/Parameter", Name: "<init>", Descriptor: "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V",
}

func getParameters(t *vm.Thread, executable heap.Ref) (heap.Ref, error) {
	m := MethodOf(t, executable)
	parameters := m.Class.File.MethodParameters(m.Member)
	if parameters == nil {
		return heap.Null, nil
	}
	index := int32(-1)
	return vm.NewArrayFrom(t, newParameter.Class, parameters, func(p classfile.MethodParameter) (heap.Ref, error) {
		name := heap.Null
		if index++; p.NameIndex != 0 {
			e, err := entryAt(m.Class, int32(p.NameIndex), classfile.TagUtf8)
			if err == nil {
				name, err = utf8At(t, e)
			}
			if err != nil {
				return heap.Null, err
			}
		}
		return newParameter.New(t, vm.Object(name), vm.Int(int32(p.Flags)), vm.Object(executable), vm.Int(index))
	})
}

func executableTypeAnnotations(t *vm.Thread, executable heap.Ref) (heap.Ref, error) {
	m := MethodOf(t, executable)
	return attributeBytes(t, m.Class, m.Attributes, typeAnnotations)
}

func fieldTypeAnnotations(t *vm.Thread, field heap.Ref) (heap.Ref, error) {
	f := FieldOf(t, field)
	return attributeBytes(t, f.Class, f.Attributes, typeAnnotations)
}

// hasStaticInitializer initialises the class, as the JDK's own does by looking for the method through JNI.
func hasStaticInitializer(t *vm.Thread, mirror heap.Ref) (bool, error) {
	c := t.ClassOfMirror(mirror)
	if c.File == nil {
		return false, nil
	}
	return c.DeclaredMethod("<clinit>", "()V") != nil, t.Initialize(c)
}
