// Package reflect supplies the natives of core reflection: java.lang.Class, java.lang.reflect and
// jdk.internal.reflect. For other natives it exports unboxing, and the mapping between reflection objects and
// the VM's members. It imports vm and what lies below it.
package reflect

import "jvm.example/jvm/internal/vm"

// Library is the natives of core reflection.
type Library struct{}

// New returns the library for one VM.
func New() *Library { return &Library{} }

// Natives implements vm.Library.
func (*Library) Natives(class string) []vm.Native {
	switch class {
	case classClass:
		return classNatives()
	case "java/lang/reflect/Array":
		return arrayNatives()
	case "java/lang/reflect/Executable":
		return []vm.Native{
			{Method: "getParameters0", Func: vm.Func1(getParameters)},
			{Method: "getTypeAnnotationBytes0", Func: vm.Func1(executableTypeAnnotations)},
		}
	case fieldClass:
		return []vm.Native{{Method: "getTypeAnnotationBytes0", Func: vm.Func1(fieldTypeAnnotations)}}
	case "jdk/internal/reflect/Reflection":
		return []vm.Native{
			{Method: "getCallerClass", Func: vm.Func0(getCallerClass)},
			{Method: "getClassAccessFlags", Func: property(accessFlags)},
			{Method: "areNestMates", Func: vm.Func2(areNestMates)},
		}
	case poolClass:
		return poolNatives()
	case "jdk/internal/reflect/NativeMethodAccessorImpl", "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor":
		return []vm.Native{{Method: "invoke0", Func: vm.Func3(invokeMethod)}}
	case "jdk/internal/reflect/NativeConstructorAccessorImpl", "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor":
		return []vm.Native{{Method: "newInstance0", Func: vm.Func2(newInstance)}}
	case "java/io/ObjectStreamClass":
		return []vm.Native{
			{Method: "initNative", Func: vm.Nothing()},
			{Method: "hasStaticInitializer", Func: vm.Func1(hasStaticInitializer)},
		}
	}
	return nil
}
