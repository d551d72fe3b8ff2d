package loading

import (
	"strings"
	"unsafe"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

const nativeLibrary = "jdk/internal/loader/NativeLibraries$NativeLibraryImpl"

var (
	libraryHandle  = &vm.Field[int64]{Class: nativeLibrary, Name: "handle"}
	libraryVersion = &vm.Field[int32]{Class: nativeLibrary, Name: "jniVersion"}

	directBuffer   = &vm.MethodName{Class: "java/nio/DirectByteBuffer", Name: "<init>", Descriptor: "(JJ)V"}
	directBuffer17 = &vm.MethodName{Class: "java/nio/DirectByteBuffer", Name: "<init>", Descriptor: "(JI)V"}
)

const (
	builtinHandle = 1          // stands for the VM's own program; the library needs only that it is not 0
	jniVersion    = 0x00010008 // the least that a built-in library may ask for
)

// findBuiltin returns the name of the library in a file such as libnio.so, if its natives are part of this VM.
func findBuiltin(t *vm.Thread, file heap.Ref) (heap.Ref, error) {
	name := strings.TrimSuffix(strings.TrimPrefix(t.Text(file), "lib"), ".so")
	switch name {
	case "java", "jimage", "zip", "net", "nio", "extnet", "jaas", "prefs", "rmi", "management", "management_ext", "management_agent", "awt":
		return t.NewString(name)
	}
	return heap.Null, nil
}

func loadLibrary(t *vm.Thread, library, path heap.Ref, builtin, mustLoad bool) (bool, error) {
	switch {
	case builtin:
		libraryHandle.Set(t, library, builtinHandle)
		libraryVersion.Set(t, library, jniVersion)
	case mustLoad:
		return false, meta.Throw(meta.UnsatisfiedLinkError, t.Text(path)+": this VM cannot load native libraries")
	}
	return builtin, nil
}

func loadLibrary17(t *vm.Thread, library, path heap.Ref, builtin, _, mustLoad bool) (bool, error) {
	return loadLibrary(t, library, path, builtin, mustLoad)
}

// noSymbol is for the look-up of a symbol's address. The built-in libraries are Go code, and export none.
func noSymbol() vm.Func { return vm.Returns(0) }

// imageBuffer returns a buffer over the VM's own mapping of the JDK's image, or null for any other file.
func imageBuffer(t *vm.Thread, path heap.Ref) (heap.Ref, error) {
	if t.Text(path) != t.JDK.Modules() {
		return heap.Null, nil
	}
	image := t.Registry.ImageBytes()
	constructor := directBuffer
	if t.JDK.Feature < 21 {
		constructor = directBuffer17
	}
	address, size := int64(uintptr(unsafe.Pointer(unsafe.SliceData(image)))), int64(len(image))
	t.SetSafe(address, size, true) // the VM itself relies on this file to stay as it is
	return constructor.New(t, vm.Long(address), vm.Long(size))
}

// desktopNatives lets AWT's classes be initialised. Programs that draw nothing use Color, Rectangle and
// BufferedImage as plain data, and those call no other native. Any other says that it is not supported.
func desktopNatives(class string) []vm.Native {
	for _, prefix := range [...]string{"java/awt/", "sun/awt/", "sun/java2d/", "sun/font/"} {
		if strings.HasPrefix(class, prefix) {
			return []vm.Native{
				{Method: "initIDs", Func: vm.Nothing()},
				{Method: vm.AnyMethod, Func: vm.Unsupported("drawing or windows with AWT")},
			}
		}
	}
	return nil
}
