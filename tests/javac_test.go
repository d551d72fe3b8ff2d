package tests

import (
	"path/filepath"
	"slices"
	"testing"

	"jvm.example/jvm/internal/jdk"
	"jvm.example/jvm/internal/jdk/jdktest"
	"jvm.example/jvm/internal/tools/conform"
)

// tool returns the path of one of a JDK's own programs.
func tool(j *jdk.JDK, name string) string { return filepath.Join(j.Home, "bin", name) }

// javac returns the compiler of the oldest JDK that can compile for a release, on that JDK's own VM.
func javac(t testing.TB, release int) conform.Compiler {
	all := jdktest.All(t)
	j := all[slices.IndexFunc(all, func(j *jdk.JDK) bool { return j.Feature >= release })]
	return conform.Compiler{Javac: []string{tool(j, "javac"), "-J-XX:TieredStopAtLevel=1"}, Name: j.Version}
}

// compile returns a folder with the classes of some sources.
func compile(t testing.TB, release int, classPath, sources []string) string {
	t.Helper()
	return must(javac(t, release).Compile(t.Context(), release, classPath, sources))(t)
}
