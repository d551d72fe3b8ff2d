package natives

import (
	"iter"
	"path"
	"slices"
	"strings"
	"testing"

	"jvm.example/jvm/classload/jimage"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/jdk"
	"jvm.example/jvm/internal/jdk/jdktest"
	"jvm.example/jvm/internal/vm"
)

// absent gives the reason for each native method that has no Go function. Calling one throws UnsatisfiedLinkError.
var absent = []struct {
	reason  string
	methods []string // patterns for class.method
}{
	{"signature polymorphic: the runtime links each call site", []string{
		"java/lang/invoke/MethodHandle.*", "java/lang/invoke/VarHandle.*",
	}},
	{"unreachable: ForeignLinkerSupport says that there is no foreign linker", []string{
		"jdk/internal/foreign/abi/*.*", "jdk/internal/invoke/NativeEntryPoint.vmStorageToVMReg",
	}},
	{"unreachable: the library of the fallback linker does not load", []string{"jdk/internal/foreign/abi/fallback/*.*"}},
	{"unreachable: UnsafeConstants says that cache lines cannot be written back", []string{"jdk/internal/misc/Unsafe.writeback*"}},
	{"unreachable: threads run on no continuation", []string{"java/lang/StackStreamFactory$AbstractStackWalker.setContinuation"}},
	{"unreachable: nothing in the library calls the methods that use it", []string{"java/lang/invoke/MethodHandleNatives.getMembers"}},
	{"unreachable: init says that there are no desktop settings to read", []string{"sun/net/spi/DefaultProxySelector.getSystemProxies"}},
	{"unsupported: it exists only on Windows", []string{"com/sun/security/auth/module/NTSystem.*"}},
	{"unreachable: the VM declares that it has no diagnostic commands", []string{"com/sun/management/internal/DiagnosticCommandImpl.*"}},
	{"unreachable: no flag is writeable, and nothing asks for only the names", []string{
		"com/sun/management/internal/Flag.set*", "com/sun/management/internal/Flag.getAllFlagNames",
	}},
	{"unsupported: the counters of HotSpot's internal beans, whose package is not exported", []string{
		"sun/management/HotspotThread.*", "sun/management/VMManagementImpl.get*Size", "sun/management/VMManagementImpl.getClass*Time",
		"sun/management/VMManagementImpl.get*Safepoint*", "sun/management/VMManagementImpl.getInitializedClassCount",
		"sun/management/VMManagementImpl.getTotalApplicationNonStoppedTime",
	}},
}

var coveredModules = []string{"java.base", "java.management", "jdk.management", "jdk.net", "jdk.security.auth"}

func TestEachNativeIsBoundOrExplained(t *testing.T) {
	for _, library := range jdktest.All(t) {
		t.Run(library.Version, func(t *testing.T) {
			libraries, count := All(Config{}), 0
			for class, method := range nativeMethods(t, library) {
				count++
				bound := slices.ContainsFunc(libraries, func(l vm.Library) bool {
					return slices.ContainsFunc(l.Natives(class), func(n vm.Native) bool { return n.Fits(method) })
				})
				if name := class + "." + method.Name; !bound && !explained(name) {
					t.Errorf("%s%s has no native and no reason", name, method.Descriptor)
				}
			}
			if count < 500 {
				t.Errorf("found only %d native methods", count)
			}
		})
	}
}

func explained(name string) bool {
	for _, row := range absent {
		for _, pattern := range row.methods {
			if matches, _ := path.Match(pattern, name); matches {
				return true
			}
		}
	}
	return false
}

func nativeMethods(t *testing.T, library *jdk.JDK) iter.Seq2[string, *classfile.Member] {
	image, err := jimage.Open(library.Modules())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = image.Close() })
	return func(yield func(string, *classfile.Member) bool) {
		for module, name := range image.Resources() {
			if !slices.Contains(coveredModules, module) || !strings.HasSuffix(name, ".class") || name == "module-info.class" {
				continue
			}
			data, _ := image.Find(module, name)
			file, err := classfile.Parse(data)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			for i := range file.Methods {
				if m := &file.Methods[i]; m.Flags.IsNative() && !yield(file.Name, m) {
					return
				}
			}
		}
	}
}
