package tests

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"jvm.example/jvm/internal/jdk"
	"jvm.example/jvm/internal/jdk/jdktest"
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
		wanted := strings.Split(*releases, ",")
		if all = amongReleases(all, wanted); len(all) < len(wanted) {
			t.Fatalf("not all of JDK %s are installed", *releases)
		}
	} else if !jdktest.InCI() {
		return all[len(all)-1:]
	}
	return all
}

func amongReleases(jdks []*jdk.JDK, features []string) []*jdk.JDK {
	return slices.DeleteFunc(slices.Clone(jdks), func(j *jdk.JDK) bool { return !slices.Contains(features, strconv.Itoa(j.Feature)) })
}

func TestCases(t *testing.T) {
	jdks := chosenJDKs(t)
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "args" {
			t.Run(filepath.Dir(path), func(t *testing.T) {
				c := testCase(must(filepath.Abs(filepath.Dir(path)))(t))
				t.Parallel()
				c.runOn(t, jdks)
			})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// A testCase is the folder of a case.
type testCase string

// read returns one of the case's files, or nothing if it is absent.
func (c testCase) read(t *testing.T, name string) string {
	content, err := os.ReadFile(filepath.Join(string(c), name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	return string(content)
}

func (c testCase) runOn(t *testing.T, jdks []*jdk.JDK) {
	release := jdk.Features()[0]
	if only := strings.Fields(c.read(t, "jdks")); len(only) > 0 {
		if jdks = amongReleases(jdks, only); len(jdks) == 0 {
			t.Skipf("holds only for JDK %s", strings.Join(only, " and "))
		}
		release = must(strconv.Atoi(slices.Min(only)))(t)
	}
	c.requireJars(t)
	var classes string
	if sources := c.sources(t); len(sources) > 0 {
		classes = compile(t, release, strings.Fields(c.read(t, "classpath")), sources)
	}
	for _, j := range jdks {
		for engine := range strings.SplitSeq(*engines, ",") {
			t.Run(fmt.Sprintf("%s-%d", engine, j.Feature), func(t *testing.T) { c.run(t, launcher(t, engine, j), classes) })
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

func (c testCase) requireJars(t *testing.T) {
	for _, jar := range regexp.MustCompile(`/usr/share/[^:\s]+`).FindAllString(c.read(t, "args"), -1) {
		if !exists(jar) {
			jdktest.Missing(t, jar+": apt install "+strings.Join(strings.Fields(c.read(t, "packages")), " "))
		}
	}
}

// sources returns the case's sources, and those of the support classes that they name.
func (c testCase) sources(t *testing.T) []string {
	sources := must(filepath.Glob(filepath.Join(string(c), "*.java")))(t)
	var text string
	for _, source := range sources {
		text += c.read(t, filepath.Base(source))
	}
	for _, helper := range must(filepath.Glob("support/*.java"))(t) {
		name := filepath.Base(helper)
		if regexp.MustCompile(`\b`+strings.TrimSuffix(name, ".java")+`\b`).MatchString(text) && c.read(t, name) == "" {
			sources = append(sources, must(filepath.Abs(helper))(t))
			text += string(must(os.ReadFile(helper))(t))
		}
	}
	return sources
}

func (c testCase) run(t *testing.T, launcher []string, classes string) {
	args := append(launcher[1:], strings.Fields(*options)...)
	expand := strings.NewReplacer("@CLASSES@", classes, "@TMP@", t.TempDir())
	for line := range strings.Lines(c.read(t, "args")) {
		args = append(args, expand.Replace(strings.TrimSuffix(line, "\n")))
	}
	status := 0
	if text := strings.TrimSpace(c.read(t, "status")); text != "" {
		status = must(strconv.Atoi(text))(t)
	}
	got, want := execute(t, string(c), nil, launcher[0], args...), c.read(t, "expected")
	if got.status != status || got.stdout != want {
		t.Errorf("%s\nexit status %d, want %d\n%sstandard error:\n%s",
			strings.Join(args, " "), got.status, status, differences(got.stdout, want), excerpt(got.stderr))
	}
}

// differences shows the first few lines at which two texts differ.
func differences(got, want string) string {
	gotLines, wantLines := strings.SplitAfter(got, "\n"), strings.SplitAfter(want, "\n")
	var shown []string
	for i := 0; i < min(len(gotLines), len(wantLines)) && len(shown) < 8; i++ {
		if gotLines[i] != wantLines[i] {
			shown = append(shown, fmt.Sprintf("line %d:\n   got %q\n  want %q\n", i+1, gotLines[i], wantLines[i]))
		}
	}
	return strings.Join(shown, "")
}
