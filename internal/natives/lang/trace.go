package lang

import (
	"jvm.example/jvm/internal/bytecode/flow"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// stackNatives returns the natives that look at a thread's frames.
func (l *Library) stackNatives(class string) []vm.Native {
	switch class {
	case "java/lang/Throwable":
		return []vm.Native{{Method: "fillInStackTrace", Func: vm.Func2(fillInStackTrace)}}
	case "java/lang/NullPointerException":
		return []vm.Native{{Method: "getExtendedNPEMessage", Func: vm.Func1(l.nullMessage)}}
	case elementClass:
		return []vm.Native{
			{Method: "initStackTraceElements", Func: vm.Void2(initElementsOfThrowable)}, // JDK 17
			{Method: "initStackTraceElements", Func: vm.Void3(initElements)},
			{Method: "initStackTraceElement", Func: vm.Void2(initElementOfFrame)},
		}
	case frameInfoClass:
		return []vm.Native{{Method: "expandStackFrameInfo", Func: vm.Void1(expandFrameInfo)}}
	case "java/lang/StackStreamFactory":
		return []vm.Native{{Method: "checkStackWalkModes", Func: vm.Returns(vm.Bool(true))}}
	case walkerClass:
		return l.walkerNatives()
	case "java/lang/SecurityManager":
		return []vm.Native{{Method: "getClassContext", Func: vm.Func1(classContext)}}
	case controllerClass:
		return []vm.Native{
			{Method: "ensureMaterializedForStackWalk", Func: vm.Nothing()}, // being an argument keeps the local alive
			{Method: "getProtectionDomain", Func: vm.Func1(protectionDomain)},
			{Method: "getStackAccessControlContext", Func: vm.Func0(stackContext)},
			{Method: "getInheritedAccessControlContext", Func: vm.Func0(inheritedContext)},
		}
	}
	return nil
}

const elementClass = "java/lang/StackTraceElement"

var (
	throwableBacktrace = &vm.RefField{Class: "java/lang/Throwable", Name: "backtrace"}
	loaderName         = &vm.RefField{Class: "java/lang/ClassLoader", Name: "name"}

	elementMirror  = &vm.RefField{Class: elementClass, Name: "declaringClassObject"}
	elementLoader  = &vm.RefField{Class: elementClass, Name: "classLoaderName"}
	elementModule  = &vm.RefField{Class: elementClass, Name: "moduleName"}
	elementVersion = &vm.RefField{Class: elementClass, Name: "moduleVersion"}
	elementHolder  = &vm.RefField{Class: elementClass, Name: "declaringClass"}
	elementMethod  = &vm.RefField{Class: elementClass, Name: "methodName"}
	elementFile    = &vm.RefField{Class: elementClass, Name: "fileName"}
	elementLine    = &vm.Field[int32]{Class: elementClass, Name: "lineNumber"}
)

func fillInStackTrace(t *vm.Thread, throwable heap.Ref, _ int32) (heap.Ref, error) {
	_ = t.FillInStackTrace(throwable) // without memory for a trace, the exception has none
	return throwable, nil
}

func (l *Library) nullMessage(t *vm.Thread, exception heap.Ref) (heap.Ref, error) {
	positions, exact := t.Backtrace(throwableBacktrace.Get(t, exception))
	if l.NoNullDetails || !exact || positions[0].Method.Flags.IsNative() {
		return heap.Null, nil
	}
	top := positions[0]
	if message := flow.NullMessage(top.Method.Class.File, top.Method.Member, top.BCI); message != "" {
		return t.NewSymbol(message)
	}
	return heap.Null, nil
}

// StackTrace returns a StackTraceElement[] for positions, whose classes the caller keeps alive.
func StackTrace(t *vm.Thread, positions []vm.Position) (heap.Ref, error) {
	class, err := t.BootClass(elementClass)
	if err != nil {
		return heap.Null, err
	}
	return vm.NewArrayFrom(t, elementClass, positions, func(p vm.Position) (heap.Ref, error) {
		element, err := t.NewObject(class)
		if err != nil {
			return heap.Null, err
		}
		return element, initElement(t, element, p)
	})
}

func initElementsOfThrowable(t *vm.Thread, elements, throwable heap.Ref) error {
	return initElements(t, elements, throwableBacktrace.Get(t, throwable), 0)
}

func initElements(t *vm.Thread, elements, backtrace heap.Ref, _ int32) error {
	positions, _ := t.Backtrace(backtrace)
	if len(positions) != int(t.Length(elements)) {
		return meta.Throw(meta.IndexOutOfBoundsException, "")
	}
	for i, p := range positions {
		if err := initElement(t, t.Element(elements, i), p); err != nil {
			return err
		}
	}
	return nil
}

// nativeLine is the line number by which a StackTraceElement knows a native method.
const nativeLine = -2

func initElement(t *vm.Thread, element heap.Ref, p vm.Position) error {
	class, line := p.Method.Class, nativeLine
	if code := p.Method.Body().Code; code != nil {
		line = class.File.Line(code, p.BCI)
	}
	elementLine.Set(t, element, int32(line))
	elementMirror.Set(t, element, class.Mirror)
	if loader := class.Loader.Object; loader != heap.Null {
		elementLoader.Set(t, element, loaderName.Get(t, loader))
	}
	for _, part := range [...]struct {
		field *vm.RefField
		text  string
	}{
		{elementHolder, class.JavaName()},
		{elementMethod, p.Method.Name},
		{elementFile, class.File.SourceFile()},
		{elementModule, class.Module().Name},
		{elementVersion, class.Module().Version},
	} {
		if part.text == "" {
			continue
		}
		text, err := t.Intern(part.text)
		if err != nil {
			return err
		}
		part.field.Set(t, element, text)
	}
	return nil
}
