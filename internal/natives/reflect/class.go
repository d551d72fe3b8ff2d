package reflect

import (
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

const classClass = "java/lang/Class"

var (
	className = &vm.RefField{Class: classClass, Name: "name"}
	// The VM injects these two where the JDK does not declare them.
	classSigners          = &vm.RefField{Class: classClass, Name: "signers"}
	classProtectionDomain = &vm.RefField{Class: classClass, Name: "protectionDomain"}
)

func classNatives() []vm.Native {
	return []vm.Native{
		{Method: "registerNatives", Func: vm.Nothing()},
		{Method: "getPrimitiveClass", Func: vm.Func1(getPrimitiveClass)},
		{Method: "isInstance", Func: vm.Func2(isInstance)},
		{Method: "isAssignableFrom", Func: vm.Func2(isAssignableFrom)},
		{Method: "isHidden", Func: property(func(c *meta.Class) bool { return c.Hidden })},
		{Method: "isRecord0", Func: property(isRecord)},
		{Method: "getSuperclass", Func: property(superclass)},
		{Method: "getClassAccessFlagsRaw0", Func: property(accessFlags)},
		{Method: "getClassFileVersion0", Func: vm.Func1(getClassFileVersion)},
		{Method: "initClassName", Func: vm.Func1(initClassName)},
		{Method: "getInterfaces0", Func: vm.Func1(getInterfaces)},
		{Method: "getProtectionDomain0", Func: vm.Func1(getProtectionDomain)},

		{Method: "getDeclaredFields0", Func: vm.Func2(getDeclaredFields)},
		{Method: "getDeclaredMethods0", Func: declaredExecutables(methodClass)},
		{Method: "getDeclaredConstructors0", Func: declaredExecutables(constructorClass)},
		{Method: "getRecordComponents0", Func: fromFile(getRecordComponents)},
		{Method: "getGenericSignature0", Func: fromFile(getGenericSignature)},
		{Method: "getRawAnnotations", Func: classAttribute(annotations)},
		{Method: "getRawTypeAnnotations", Func: classAttribute(typeAnnotations)},
		{Method: "getConstantPool", Func: fromFile(getConstantPool)},

		{Method: "getDeclaredClasses0", Func: vm.Func1(getDeclaredClasses)},
		{Method: "getDeclaringClass0", Func: fromFile(getDeclaringClass)},
		{Method: "getEnclosingMethod0", Func: fromFile(getEnclosingMethod)},
		{Method: "getSimpleBinaryName0", Func: fromFile(getSimpleBinaryName)},
		{Method: "getNestHost0", Func: fromFile(getNestHost)},
		{Method: "getNestMembers0", Func: fromFile(getNestMembers)},
		{Method: "getPermittedSubclasses0", Func: fromFile(getPermittedSubclasses)},

		// JDK 25 answers these in Java, from fields of the mirror.
		{Method: "isInterface", Func: property((*meta.Class).IsInterface)},
		{Method: "isArray", Func: property((*meta.Class).IsArray)},
		{Method: "isPrimitive", Func: property((*meta.Class).IsPrimitive)},
		{Method: "getModifiers", Func: property(modifiers)},
		{Method: "getSigners", Func: vm.Func1(getSigners)},
		{Method: "setSigners", Func: vm.Void2(setSigners)},
	}
}

// property makes a native from a question about a class that cannot fail.
func property[R vm.Type](f func(*meta.Class) R) vm.Func {
	return vm.Func1(func(t *vm.Thread, mirror heap.Ref) (R, error) { return f(t.ClassOfMirror(mirror)), nil })
}

// fromFile makes a native that reads a class's file, and gives null for an array or a primitive type.
func fromFile(f func(*vm.Thread, *meta.Class) (heap.Ref, error)) vm.Func {
	return vm.Func1(func(t *vm.Thread, mirror heap.Ref) (heap.Ref, error) {
		if c := t.ClassOfMirror(mirror); c.File != nil {
			return f(t, c)
		}
		return heap.Null, nil
	})
}

func classAttribute(name string) vm.Func {
	return fromFile(func(t *vm.Thread, c *meta.Class) (heap.Ref, error) {
		return attributeBytes(t, c, c.File.Attributes, name)
	})
}

func getPrimitiveClass(t *vm.Thread, name heap.Ref) (heap.Ref, error) {
	text := t.Symbol(name)
	for of := range bytecode.TVoid + 1 {
		if of != bytecode.TReference && of.String() == text {
			return t.Primitive(of).Mirror, nil
		}
	}
	return heap.Null, meta.Throw(meta.ClassNotFoundException, text)
}

func isInstance(t *vm.Thread, mirror, object heap.Ref) (bool, error) {
	return object != heap.Null && t.ClassOf(object).IsSubtypeOf(t.ClassOfMirror(mirror)), nil
}

func isAssignableFrom(t *vm.Thread, mirror, other heap.Ref) (bool, error) {
	if other == heap.Null {
		return false, vm.ErrNull
	}
	return t.ClassOfMirror(other).IsSubtypeOf(t.ClassOfMirror(mirror)), nil
}

func superclass(c *meta.Class) heap.Ref {
	if c.Super == nil || c.IsInterface() {
		return heap.Null
	}
	return c.Super.Mirror
}

// classModifiers are the flags of a class that have a meaning (JVMS §4.1).
const classModifiers = 0x7631

func modifiers(c *meta.Class) int32 { return int32(vm.Modifiers(c)) }

// accessFlags returns the flags in a class's file, by which access is checked.
func accessFlags(c *meta.Class) int32 {
	switch {
	case c.IsPrimitive():
		return modifiers(c)
	case c.IsArray():
		return 0
	}
	return int32(c.Flags & classModifiers)
}

// getClassFileVersion gives a primitive type the newest version that the JDK supports.
func getClassFileVersion(t *vm.Thread, mirror heap.Ref) (int32, error) {
	if file := t.ClassOfMirror(mirror).File; file != nil {
		return int32(file.Minor)<<16 | int32(file.Major), nil
	}
	return int32(t.JDK.Feature - 17 + classfile.Java17), nil
}

func initClassName(t *vm.Thread, mirror heap.Ref) (heap.Ref, error) {
	name, err := t.Intern(t.ClassOfMirror(mirror).JavaName())
	if err == nil {
		className.Set(t, mirror, name)
	}
	return name, err
}

func getInterfaces(t *vm.Thread, mirror heap.Ref) (heap.Ref, error) {
	return newClassArray(t, t.ClassOfMirror(mirror).Interfaces)
}

func getGenericSignature(t *vm.Thread, c *meta.Class) (heap.Ref, error) {
	return optionalSymbol(t, c.File.Signature(c.File.Attributes))
}

func getProtectionDomain(t *vm.Thread, mirror heap.Ref) (heap.Ref, error) {
	return classProtectionDomain.Get(t, mirror), nil
}

// getSigners returns a copy, so that no caller can change the class's own.
func getSigners(t *vm.Thread, mirror heap.Ref) (heap.Ref, error) {
	signers := classSigners.Get(t, mirror)
	if signers == heap.Null {
		return heap.Null, nil
	}
	clone, err := t.NewArray(t.ClassOf(signers), t.Length(signers))
	if err != nil {
		return heap.Null, err
	}
	for i, signer := range heap.Elements[heap.Ref](t.Memory, signers) {
		t.StoreElement(clone, i, signer)
	}
	return clone, nil
}

func setSigners(t *vm.Thread, mirror, signers heap.Ref) error {
	if t.ClassOfMirror(mirror).File != nil {
		classSigners.Set(t, mirror, signers)
	}
	return nil
}
