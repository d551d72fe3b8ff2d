// Package loading supplies the natives through which the library loads classes, defines modules and loads
// native libraries. It imports vm and what lies below it.
package loading

import (
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

// Library holds the natives of class loading.
type Library struct{}

// New returns the library for one VM.
func New() *Library { return &Library{} }

// Natives returns those of a class.
func (*Library) Natives(class string) []vm.Native {
	switch class {
	case "java/lang/Class":
		return []vm.Native{{Method: "forName0", Func: vm.Func4(forName)}}
	case "java/lang/String":
		return []vm.Native{{Method: "intern", Func: vm.Func1(intern)}}
	case "java/lang/ClassLoader":
		return []vm.Native{
			{Method: "registerNatives", Func: vm.Nothing()},
			{Method: "defineClass0", Func: vm.Func10(defineForLookup)},
			{Method: "defineClass1", Func: vm.Func7(DefineFromArray)},
			{Method: "defineClass2", Func: vm.Func7(defineFromBuffer)},
			{Method: "findBootstrapClass", Func: vm.Func1(findBootClass)},
			{Method: "findLoadedClass0", Func: vm.Func2(findLoadedClass)},
		}
	case "java/lang/Module":
		return []vm.Native{
			{Method: "defineModule0", Func: vm.Void5(defineModule)},
			{Method: "addReads0", Func: vm.Void2(addReads)},
			{Method: "addExports0", Func: vm.Void3(addExports)},
			{Method: "addExportsToAll0", Func: vm.Void2(addExportsToAll)},
			{Method: "addExportsToAllUnnamed0", Func: vm.Void2(addExportsToAllUnnamed)},
		}
	case "jdk/internal/loader/BootLoader":
		return []vm.Native{
			{Method: "getSystemPackageNames", Func: vm.Func0(bootPackages)},
			{Method: "getSystemPackageLocation", Func: vm.Func1(bootPackageLocation)},
			{Method: "setBootLoaderUnnamedModule0", Func: vm.Void1(setBootUnnamedModule)},
		}
	case "jdk/internal/jimage/NativeImageBuffer":
		return []vm.Native{{Method: "getNativeMap", Func: vm.Func1(imageBuffer)}}
	case "jdk/internal/loader/NativeLibraries":
		return []vm.Native{
			{Method: "findBuiltinLib", Func: vm.Func1(findBuiltin)},
			{Method: "load", Func: vm.Func4(loadLibrary)},
			{Method: "load", Func: vm.Func5(loadLibrary17)},
			{Method: "unload", Func: vm.Nothing()},
			{Method: "findEntry0", Func: noSymbol()}, // JDK 17
		}
	case "jdk/internal/loader/NativeLibrary":
		return []vm.Native{{Method: "findEntry0", Func: noSymbol()}}
	case "jdk/internal/loader/RawNativeLibraries":
		return []vm.Native{
			{Method: "load0", Func: vm.Returns(vm.Bool(false))},
			{Method: "unload0", Func: vm.Nothing()},
		}
	case "jdk/internal/misc/CDS":
		return sharingOff()
	}
	return desktopNatives(class)
}

// sharingOff returns the natives of class-data sharing, as they are under -Xshare:off.
func sharingOff() []vm.Native {
	return []vm.Native{
		{Method: "getCDSConfigStatus", Func: vm.Returns(0)},
		{Method: "isDumpingClassList0", Func: vm.Returns(0)},
		{Method: "isDumpingArchive0", Func: vm.Returns(0)},
		{Method: "isSharingEnabled0", Func: vm.Returns(0)},
		{Method: "needsClassInitBarrier0", Func: vm.Returns(0)},
		{Method: "getRandomSeedForDumping", Func: vm.Returns(0)},
		{Method: "initializeFromArchive", Func: vm.Nothing()},
		{Method: "logLambdaFormInvoker", Func: vm.Nothing()},
		{Method: "defineArchivedModules", Func: vm.Unsupported("class-data sharing")},
		{Method: "dumpClassList", Func: vm.Unsupported("class-data sharing")},
		{Method: "dumpDynamicArchive", Func: vm.Unsupported("class-data sharing")},
	}
}

func intern(t *vm.Thread, s heap.Ref) (heap.Ref, error) { return t.InternString(s), nil }
