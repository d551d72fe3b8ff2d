package natives

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"jvm.example/jvm/classload/jimage"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/jdk/jdktest"
	"jvm.example/jvm/internal/vm"
)

func TestEveryNativeOfFilesSocketsAndProcessesIsSupplied(t *testing.T) {
	covered := regexp.MustCompile(`^(java/(io/|net/|nio/|lang/Process|util/prefs/)|sun/(nio/(ch|fs)/\w+\.|net/)|jdk/(net|internal/io)/).*class$`)
	libraries := All(Config{})
	for _, jdk := range jdktest.All(t) {
		image, err := jimage.Open(jdk.Modules())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = image.Close() })
		for module, resource := range image.Resources() {
			if !covered.MatchString(resource) {
				continue
			}
			data, _ := image.Find(module, resource)
			file, err := classfile.Parse(data)
			if err != nil {
				t.Fatal(err)
			}
			var rows []vm.Native
			for _, library := range libraries {
				rows = append(rows, library.Natives(strings.TrimSuffix(resource, ".class"))...)
			}
			for _, m := range file.Methods {
				// The library asks for the desktop's proxies only if DefaultProxySelector.init has found a way to.
				if m.Flags.IsNative() && m.Name != "getSystemProxies" && !slices.ContainsFunc(rows, func(row vm.Native) bool { return row.Fits(&m) }) {
					t.Errorf("JDK %d: no row for %s%s in %s", jdk.Feature, m.Name, m.Descriptor, resource)
				}
			}
		}
	}
}
