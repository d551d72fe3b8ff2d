package tests

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jvm.example/jvm/internal/jdk"
	"jvm.example/jvm/internal/jdk/jdktest"
)

func write(t testing.TB, path string, content []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
		t.Fatal(err)
	}
}

// jar returns a jar of the given names and contents.
func jar(t testing.TB, entries ...string) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for ; len(entries) > 0; entries = entries[2:] {
		must(must(w.Create(entries[0]))(t).Write([]byte(entries[1])))(t)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

// programs returns a folder with the program Show packaged in many ways.
func programs(t *testing.T) string {
	source := must(filepath.Abs("testdata/Show.java"))(t)
	classes, folder := compile(t, jdk.Features()[0], nil, []string{source}), t.TempDir()
	show := string(must(os.ReadFile(filepath.Join(classes, "app", "Show.class")))(t))
	const manifest, main, class = "META-INF/MANIFEST.MF", "Main-Class: app.Show\n", "app/Show.class"
	app := jar(t, manifest, main, class, show)
	for name, content := range map[string][]byte{
		class:                []byte(show),
		"Show.java":          must(os.ReadFile(source))(t),
		"Truncated.class":    []byte(show[:len(show)/2]),
		"options":            []byte("-Dx='a b' # a comment\n-ea"),
		"lib/app.jar":        app,
		"café crème/app.jar": app,
		"script.jar":         append([]byte("#!/bin/sh\nexit 1\n"), app...),
		"truncated.jar":      app[:len(app)/2],
		"nomanifest.jar":     jar(t, class, show),
		"nomain.jar":         jar(t, manifest, "Created-By: a test\n"),
		"thin.jar":           jar(t, manifest, main+"Class-Path: lib/app.jar\nAdd-Opens: java.base/java.util\n"),
		"versioned.jar":      jar(t, manifest, main+"Multi-Release: true\n", class, "stale", "META-INF/versions/17/"+class, show),
	} {
		write(t, filepath.Join(folder, name), content)
	}
	return folder
}

// Each line is what follows "java", after any settings of the form VARIABLE=value;
// A tilde stands for a space inside an argument.
func TestLaunchesAsJavaDoes(t *testing.T) {
	folder := programs(t)
	for _, j := range chosenJDKs(t) {
		for _, line := range []string{
			"app.Show -cp @options é a~b",
			"app/Show exit",
			"app.Show throw",
			"-cp lib/* -ea:app... -Dx app.Show",
			"CLASSPATH=lib/app.jar; app.Show",
			"JDK_JAVA_OPTIONS=-Dx=1; JAVA_TOOL_OPTIONS=-ea; app.Show",
			"@options -server -Xms8m -XX:+UseSerialGC --add-opens java.base/java.util=ALL-UNNAMED app.Show",
			"-jar café~crème/app.jar a",
			"-jar script.jar",
			"-jar thin.jar",
			"-jar versioned.jar",
			"-p lib -m app",
			"--source 17 Show.java a",
			"--dry-run app.Show",
			"--describe-module java.logging",
			"--limit-modules java.sql --list-modules",
			"--full-version",
			"Absent",
			"Truncated",
			"-cp app Show",
			"java.lang.Object",
			"-jar absent.jar",
			"-jar truncated.jar",
			"-jar nomanifest.jar",
			"-jar nomain.jar",
			"-m absent",
			"-Xmx1k app.Show",
			"-XX:+Nonsense app.Show",
		} {
			t.Run(j.Version+" "+line, func(t *testing.T) {
				t.Parallel()
				parts := strings.Split(line, "; ")
				env, args := parts[:len(parts)-1], strings.Fields(parts[len(parts)-1])
				for i := range args {
					args[i] = strings.ReplaceAll(args[i], "~", " ")
				}
				want := execute(t, folder, env, tool(j, "java"), args...)
				if got := execute(t, folder, env, jvm(t), append([]string{"run", "--jdk=" + j.Home}, args...)...); got != want {
					t.Errorf("\n got %+v\nwant %+v", got, want)
				}
			})
		}
	}
}

func TestCommands(t *testing.T) {
	home := jdktest.Newest(t).Home
	for line, want := range map[string]result{
		"run ../examples/Hello.java":           {stdout: "Hello, world!\n"},
		"run -version":                         {stderr: "Runtime Environment"},
		"run --help":                           {stdout: "jvm run examples/Hello.java"},
		"help run":                             {stdout: "--engine=auto|zero|template"},
		"--help":                               {stdout: "version"},
		"version --engine=zero":                {stdout: "engine:       zero\n"},
		"version":                              {stdout: " in " + home + "\n"},
		"run":                                  {status: 1, stderr: "Usage:"},
		"run --jdk=support Main":               {status: 1, stderr: "--jdk=support: not a JDK"},
		"run --engine=fast Main":               {status: 1, stderr: `unknown engine "fast"`},
		"run --cpuprofile=absent/profile Main": {status: 1, stderr: "absent/profile: no such file"},
		"walk":                                 {status: 1, stderr: `unknown command "walk"`},
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			got := execute(t, ".", []string{"JAVA_HOME=" + home}, jvm(t), strings.Fields(line)...)
			if got.status != want.status || !strings.Contains(got.stdout, want.stdout) || !strings.Contains(got.stderr, want.stderr) {
				t.Errorf("\n got %+v\nwant %+v", got, want)
			}
		})
	}
}

func expectShow(t *testing.T, got result, want string) {
	t.Helper()
	if got.status != 0 || !strings.Contains(got.stdout, want) {
		t.Errorf("got %+v, want %q", got, want)
	}
}

func TestActsAsJavaThroughALink(t *testing.T) {
	t.Parallel()
	j, link := jdktest.Newest(t), filepath.Join(t.TempDir(), "java")
	if err := os.Symlink(jvm(t), link); err != nil {
		t.Fatal(err)
	}
	env := []string{"JAVA_HOME=", "PATH=" + filepath.Dir(link) + ":" + filepath.Join(j.Home, "bin")}
	expectShow(t, execute(t, programs(t), env, link, "app.Show"), "java.home="+j.Home+"\n")
}

func TestNeedsNoneOfTheJDKsMachineCode(t *testing.T) {
	t.Parallel()
	for _, j := range chosenJDKs(t) {
		stripped := must(filepath.EvalSymlinks(t.TempDir()))(t)
		err := fs.WalkDir(os.DirFS(j.Home), ".", func(path string, entry fs.DirEntry, err error) error {
			switch {
			case path == "bin":
				return fs.SkipDir
			case err != nil || strings.HasSuffix(path, ".so") || entry.Name() == "jspawnhelper":
				return err
			case entry.IsDir():
				return os.MkdirAll(filepath.Join(stripped, path), 0o755)
			}
			return os.Symlink(filepath.Join(j.Home, path), filepath.Join(stripped, path))
		})
		if err != nil {
			t.Fatal(err)
		}
		expectShow(t, execute(t, programs(t), nil, jvm(t), "run", "--jdk="+stripped, "-jar", "thin.jar"), "java.home="+stripped+"\n")
	}
}
