package tests

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"jvm.example/jvm/internal/jdk"
	"jvm.example/jvm/internal/jdk/jdktest"
)

// tool returns the path of one of a JDK's own programs.
func tool(j *jdk.JDK, name string) string { return filepath.Join(j.Home, "bin", name) }

// compile returns a folder with the classes of some sources, compiled for a release
// by the oldest JDK that can. The user's cache keeps it for as long as they stay the same.
func compile(t *testing.T, release int, classPath, sources []string) string {
	t.Helper()
	all := jdktest.All(t)
	compiler := all[slices.IndexFunc(all, func(j *jdk.JDK) bool { return j.Feature >= release })]
	args := []string{"--release", strconv.Itoa(release), "-encoding", "UTF-8", "-nowarn", "-proc:none", "-cp", strings.Join(classPath, ":")}

	key := fmt.Appendln(nil, compiler.Version, args)
	for _, source := range sources {
		key = fmt.Appendf(key, "%s %q\n", filepath.Base(source), must(os.ReadFile(source))(t))
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = t.TempDir()
	}
	cache = filepath.Join(cache, "jvm", "test-classes")
	classes := filepath.Join(cache, fmt.Sprintf("%.12x", sha256.Sum256(key)))
	if exists(classes) {
		return classes
	}

	if err := os.MkdirAll(cache, 0o755); err != nil {
		t.Fatal(err)
	}
	fresh := must(os.MkdirTemp(cache, "partial-"))(t)
	defer func() { _ = os.RemoveAll(fresh) }() // gone already, unless something went wrong
	args = slices.Concat([]string{"-J-XX:TieredStopAtLevel=1", "-d", fresh}, args, sources)
	if got := execute(t, fresh, nil, tool(compiler, "javac"), args...); got.status != 0 {
		t.Fatalf("javac failed:\n%s", got.stderr)
	}
	if err := os.Rename(fresh, classes); err != nil && !exists(classes) { // another run may have been quicker
		t.Fatal(err)
	}
	return classes
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
