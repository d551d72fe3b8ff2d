package tests

import (
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"jvm.example/jvm/internal/jdk"
	"jvm.example/jvm/internal/jdk/jdktest"
	"jvm.example/jvm/internal/tools/conform"
	"jvm.example/jvm/java"
)

var (
	engines  = flag.String("engines", "zero,template", "the engines to run cases on; hotspot is the JDK's own VM")
	releases = flag.String("jdks", "", "the feature releases to run on, such as 17,25 (default: the newest, and in CI all)")
	options  = flag.String("options", "", "more VM options for every case")
)

// chosenJDKs returns the JDKs to run on, oldest first.
func chosenJDKs(t *testing.T) []*jdk.JDK {
	all := jdktest.All(t)
	if *releases != "" {
		var wanted []int
		for release := range strings.SplitSeq(*releases, ",") {
			wanted = append(wanted, must(strconv.Atoi(release))(t))
		}
		if all = amongReleases(all, wanted); len(all) < len(wanted) {
			t.Fatalf("not all of JDK %s are installed", *releases)
		}
	} else if !jdktest.InCI() {
		return all[len(all)-1:]
	}
	return all
}

func amongReleases(jdks []*jdk.JDK, features []int) []*jdk.JDK {
	return slices.DeleteFunc(slices.Clone(jdks), func(j *jdk.JDK) bool { return !slices.Contains(features, j.Feature) })
}

func TestCases(t *testing.T) {
	jdks := chosenJDKs(t)
	for _, c := range must(conform.Find("."))(t) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			runCase(t, c, jdks)
		})
	}
}

func runCase(t *testing.T, c *conform.Case, jdks []*jdk.JDK) {
	if jdks = amongReleases(jdks, c.Features); len(jdks) == 0 {
		t.Skipf("holds only for JDK %v", c.Features)
	}
	if err := c.Missing(); err != nil {
		jdktest.Missing(t, err.Error())
	}
	if c.Expected == nil {
		t.Fatal("the case has no file named expected")
	}
	c = must(c.Compile(t.Context(), javac(t, c.Release())))(t)
	for _, j := range jdks {
		for engine := range strings.SplitSeq(*engines, ",") {
			t.Run(fmt.Sprintf("%s-%d", engine, j.Feature), func(t *testing.T) {
				java := append(launcher(t, engine, j), strings.Fields(*options)...)
				got, err := c.Run(t.Context(), *limit, java)
				if differences := conform.Differences(got, *c.Expected); err != nil || differences != "" {
					t.Errorf("%s\nerror: %v\n%sstandard error:\n%s", strings.Join(slices.Concat(java, c.Args), " "), err, differences, excerpt(got.Stderr))
				}
			})
		}
	}
}

// launcher returns the command that stands for "java".
func launcher(t *testing.T, engine string, j *jdk.JDK) []string {
	if engine == "hotspot" {
		return []string{tool(j, "java")}
	}
	if engine == string(java.Template) && !jdktest.InCI() {
		if _, err := java.Describe(java.Options{JDK: j.Home, Engine: java.Template}); err != nil {
			t.Skip(err)
		}
	}
	return []string{jvm(t), "run", "--engine=" + engine, "--jdk=" + j.Home}
}

func differences(got, want string) string {
	return conform.Differences(conform.Output{Stdout: got}, conform.Output{Stdout: want})
}
