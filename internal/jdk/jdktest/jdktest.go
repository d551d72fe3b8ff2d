// Package jdktest gives tests the JDKs to run on. It imports only package jdk.
package jdktest

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"jvm.example/jvm/internal/jdk"
)

// InCI reports whether the tests run in continuous integration, where nothing
// that they need may be missing.
func InCI() bool { return os.Getenv("CI") == "true" }

// Missing ends a test for want of something that is not installed. That is a
// failure in CI, and a skip elsewhere.
func Missing(t testing.TB, what string) {
	t.Helper()
	if InCI() {
		t.Fatalf("needs %s", what)
	}
	t.Skipf("needs %s", what)
}

// All returns one JDK for each supported feature release that is installed,
// oldest first. The variables JDK17, JDK21 and JDK25 name them; otherwise they
// are searched for. There must be at least one, and in CI all of them.
func All(t testing.TB) []*jdk.JDK {
	t.Helper()
	installed := jdk.Installed()
	if preferred, err := jdk.Find(""); err == nil {
		installed = slices.Insert(installed, 0, preferred)
	}
	var all []*jdk.JDK
	for _, feature := range jdk.Features() {
		variable := fmt.Sprintf("JDK%d", feature)
		if home := os.Getenv(variable); home != "" {
			j, err := jdk.Open(home)
			if err != nil || j.Feature != feature {
				t.Fatalf("%s=%s is not a JDK %d (%v)", variable, home, feature, err)
			}
			all = append(all, j)
		} else if i := slices.IndexFunc(installed, func(j *jdk.JDK) bool { return j.Feature == feature }); i >= 0 {
			all = append(all, installed[i])
		} else if InCI() {
			t.Fatalf("needs JDK %d: set %s", feature, variable)
		}
	}
	if len(all) == 0 {
		t.Fatalf("needs a JDK, one of %v: set JAVA_HOME", jdk.Features())
	}
	return all
}

// Newest returns the last of All.
func Newest(t testing.TB) *jdk.JDK {
	t.Helper()
	all := All(t)
	return all[len(all)-1]
}
