package java

import (
	"reflect"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

const (
	objectClass = "java/lang/Object"
	stringClass = "java/lang/String"
	classClass  = "java/lang/Class"
)

func objectType() reflect.Type { return reflect.TypeFor[*Object]() }
func classType() reflect.Type  { return reflect.TypeFor[*Class]() }

// maxDepth is the most dimensions that an array can have. It ends the conversion of what contains itself.
const maxDepth = 255

// codec converts values on a thread that is running. Whatever it allocates is kept as a handle.
type codec struct {
	vm    *VM
	t     *vm.Thread
	depth int
}

func (v *VM) codec(t *vm.Thread) codec { return codec{vm: v, t: t} }

// primitiveOf returns the Java type for a kind of Go value, which is TReference for all but booleans and numbers.
func primitiveOf(kind reflect.Kind) bytecode.BasicType {
	switch kind {
	case reflect.Bool:
		return bytecode.TBoolean
	case reflect.Int8, reflect.Uint8:
		return bytecode.TByte
	case reflect.Uint16:
		return bytecode.TChar
	case reflect.Int16:
		return bytecode.TShort
	case reflect.Int, reflect.Int32:
		return bytecode.TInt
	case reflect.Int64, reflect.Uint, reflect.Uint32, reflect.Uint64:
		return bytecode.TLong
	case reflect.Float32:
		return bytecode.TFloat
	case reflect.Float64:
		return bytecode.TDouble
	}
	return bytecode.TReference
}

// isCopyOf reports whether the elements of a slice have the very bits of those of a primitive array.
func isCopyOf(element reflect.Type, of bytecode.BasicType) bool {
	kind := element.Kind()
	return of < bytecode.TReference && primitiveOf(kind) == of && element.Size() == 1<<of.Shift() && kind != reflect.Uint && kind != reflect.Uint64
}

func isIntegral(of bytecode.BasicType) bool { return of >= bytecode.TByte && of <= bytecode.TLong }
func isFloating(of bytecode.BasicType) bool { return of == bytecode.TFloat || of == bytecode.TDouble }

// widens reports whether there is a widening primitive conversion (JLS §5.1.2).
func widens(from, to bytecode.BasicType) bool {
	// The numeric types are numbered in the order in which they widen, but for char, which stands beside short.
	return from != bytecode.TBoolean && from < to && to < bytecode.TReference &&
		to != bytecode.TChar && (from != bytecode.TChar || to != bytecode.TShort)
}

// boxed returns the primitive type that a class is the wrapper of, or TReference.
func boxed(class *meta.Class) bytecode.BasicType {
	for of := range bytecode.TReference {
		if class.Name == vm.Wrapper(of) { // only the boot loader can define a class of java.lang
			return of
		}
	}
	return bytecode.TReference
}

// fit says how well the type of an argument fits that of a parameter.
type fit uint8

const (
	strict fit = iota // it is the same, or a subtype, or widens
	boxing            // with boxing or unboxing
	loose             // as Java would not convert it; some values may then be refused
	misfit
)

func primitiveFit(from, to bytecode.BasicType) fit {
	switch {
	case from >= bytecode.TReference:
		return misfit
	case from == to, widens(from, to):
		return strict
	case isIntegral(from) && isIntegral(to), isFloating(from) && isFloating(to):
		return loose
	}
	return misfit
}

func strictIf(fits bool) fit {
	if fits {
		return strict
	}
	return misfit
}

func (c codec) fit(a argumentType, to *meta.Class) fit {
	switch {
	case a.class != nil && to.IsPrimitive():
		return max(boxing, primitiveFit(boxed(a.class), to.Type))
	case a.class != nil:
		return strictIf(a.class.IsSubtypeOf(to))
	case a.goType == nil || a.goType == objectType():
		return strictIf(!to.IsPrimitive())
	}
	natural, _ := c.natural(a.goType)
	switch {
	case natural == nil:
		return misfit
	case natural.IsPrimitive() && to.IsPrimitive():
		return primitiveFit(natural.Type, to.Type)
	case natural.IsPrimitive():
		if wrapper, err := c.t.BootClass(vm.Wrapper(natural.Type)); err == nil && wrapper.IsSubtypeOf(to) {
			return boxing
		}
		return max(loose, primitiveFit(natural.Type, boxed(to)))
	case natural.IsSubtypeOf(to):
		return strict
	case isDynamic(a.goType): // the element of a slice, whose own value will tell
		return loose
	case a.goType.Kind() == reflect.Slice && to.IsArray():
		return max(loose, c.fit(argumentType{goType: a.goType.Elem()}, to.Component))
	case a.goType.Kind() == reflect.Pointer && a.goType != classType():
		return max(boxing, c.fit(argumentType{goType: a.goType.Elem()}, to))
	}
	return misfit
}

// isDynamic reports whether a Go type can stand for any object.
func isDynamic(t reflect.Type) bool {
	return t == objectType() || t.Kind() == reflect.Interface && t.NumMethod() == 0
}

// natural returns the class that a Go type stands for where nothing asks for another, or nil if there is none.
func (c codec) natural(t reflect.Type) (*meta.Class, error) {
	if c.depth++; c.depth > maxDepth {
		return nil, errTooDeep
	}
	switch kind := t.Kind(); {
	case primitiveOf(kind) != bytecode.TReference:
		return c.t.Primitive(primitiveOf(kind)), nil
	case kind == reflect.String:
		return c.t.BootClass(stringClass)
	case t == classType():
		return c.t.BootClass(classClass)
	case isDynamic(t):
		return c.t.BootClass(objectClass)
	case kind == reflect.Slice || kind == reflect.Pointer:
		element, err := c.natural(t.Elem())
		switch {
		case element == nil:
			return nil, err
		case kind == reflect.Slice:
			return c.t.ArrayOf(element)
		case element.IsPrimitive():
			return c.t.BootClass(vm.Wrapper(element.Type))
		}
		return element, nil
	}
	return nil, nil
}

// canDecode reports whether some values of a Java type can be converted to a Go type.
func canDecode(from bytecode.BasicType, to reflect.Type) bool {
	for range maxDepth {
		switch kind := to.Kind(); {
		case from == bytecode.TVoid:
			return false
		case primitiveOf(kind) != bytecode.TReference:
			return from == bytecode.TReference || primitiveFit(from, primitiveOf(kind)) != misfit
		case isDynamic(to):
			return true
		case kind == reflect.String || to == classType():
			return from == bytecode.TReference
		case kind == reflect.Pointer, kind == reflect.Slice && from == bytecode.TReference:
			to = to.Elem()
		default:
			return false
		}
	}
	return false
}
