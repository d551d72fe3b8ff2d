package tests

import (
	"path/filepath"
	"strings"
	"testing"

	"jvm.example/jvm/internal/jdk"
)

func TestUnsupportedFeaturesFailClearly(t *testing.T) {
	t.Parallel()
	classes := compile(t, jdk.Features()[0], nil, []string{must(filepath.Abs("testdata/Unsupported.java"))(t)})
	for _, j := range chosenJDKs(t) {
		want := []string{
			"libmine.so: this VM cannot load native libraries",
			"method: java.lang.UnsatisfiedLinkError: 'void Unsupported.unbound()'",
			"drawing: java.lang.UnsupportedOperationException: this VM does not support drawing or windows with AWT",
			"checksum: java.lang.InternalError: a fault occurred",
			"deflate: java.lang.InternalError: a fault occurred",
		}
		if j.Feature >= 21 {
			want = append(want, "foreign: java.lang.UnsupportedOperationException: Platform does not support native linker")
		}
		got := execute(t, t.TempDir(), nil, jvm(t), "run", "--jdk="+j.Home, "-Djava.awt.headless=true", "-cp", classes, "Unsupported")
		for _, line := range want {
			if got.status != 0 || !strings.Contains(got.stdout, line) {
				t.Errorf("JDK %d: got %+v, want %q", j.Feature, got, line)
			}
		}
	}
}
