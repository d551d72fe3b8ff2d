package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"jvm.example/jvm/internal/jdk"
	"jvm.example/jvm/internal/jdk/jdktest"
)

// imageFixture runs the program ThisRun with a cache folder of its own.
type imageFixture struct {
	*testing.T
	jdk, cache, classes string
}

func newImageFixture(t *testing.T, library *jdk.JDK) imageFixture {
	classes := compile(t, jdk.Features()[0], nil, []string{must(filepath.Abs("testdata/ThisRun.java"))(t)})
	return imageFixture{t, library.Home, t.TempDir(), classes}
}

func (f imageFixture) run(folder string, env []string, args ...string) result {
	f.Helper()
	r := execute(f.T, folder, append(env, "XDG_CACHE_HOME="+f.cache), jvm(f.T), slices.Concat([]string{"run", "--jdk=" + f.jdk, "-cp", f.classes}, args)...)
	if r.status != 0 {
		f.Fatalf("%v: %+v", args, r)
	}
	return r
}

// image returns the path and the content of the one file in the cache, which must be a whole image.
func (f imageFixture) image() (string, []byte) {
	f.Helper()
	files := must(filepath.Glob(filepath.Join(f.cache, "jvm", "images", "*")))(f.T)
	if len(files) != 1 {
		f.Fatalf("the cache holds %v", files)
	}
	content := must(os.ReadFile(files[0]))(f.T)
	if len(content) < 1<<20 {
		f.Fatalf("the image was refused: %q", content)
	}
	return files[0], content
}

func TestARunFromTheImageHasItsOwnSurroundings(t *testing.T) {
	for _, library := range jdktest.All(t) {
		t.Run(library.Version, func(t *testing.T) {
			t.Parallel()
			f, elsewhere := newImageFixture(t, library), t.TempDir()
			f.run(t.TempDir(), []string{"GREETING=first", "TZ=Europe/Paris"}, "-Dsecret=of-the-first-run", "ThisRun")
			path, content := f.image()
			if mode := must(os.Stat(path))(t).Mode(); mode != 0o600 || strings.Contains(string(content), "of-the-first-run") {
				t.Errorf("the image has mode %v, or holds a property of the run that made it", mode)
			}
			for _, options := range [][]string{
				{"-Dmine=1", "-Djava.io.tmpdir=" + elsewhere, "-Xmx100m"},
				{"-Duser.dir=" + f.cache, "-Duser.timezone=UTC", "-XX:MaxDirectMemorySize=1m"},
				{"-Djava.lang.Integer.IntegerCache.high=2000"},
				{"-Dline.separator=;"},
				{"-Duser.language=de", "-Dfile.encoding=ISO-8859-1", "-XX:ActiveProcessorCount=5", "-esa", "--add-opens=java.base/java.util=ALL-UNNAMED"},
				{"--add-opens=no.such/module=ALL-UNNAMED"},
			} {
				env := []string{"GREETING=later", "TZ=Asia/Tokyo"}
				want := f.run(elsewhere, env, slices.Concat(options, []string{"-Xshare:off", "ThisRun"})...)
				if got := f.run(elsewhere, env, append(options, "ThisRun")...); got != want {
					t.Errorf("%v:\n got %+v\nwant %+v", options, got, want)
				}
			}
			seen := map[[2]string]bool{}
			differ := map[int]bool{}
			for range 4 {
				for i, line := range strings.Split(strings.TrimSpace(f.run(elsewhere, nil, "ThisRun", "seeds").stdout), "\n") {
					key := [2]string{string(rune(i)), line}
					differ[i] = differ[i] || len(seen) >= 4 && !seen[key]
					seen[key] = true
				}
			}
			for i := range 4 {
				if !differ[i] {
					t.Errorf("random value %d is the same in every run", i)
				}
			}
		})
	}
}

func TestTheImageLeavesToAProgramWhatIsReadAtFirstUse(t *testing.T) {
	for _, library := range jdktest.All(t) {
		t.Run(library.Version, func(t *testing.T) {
			t.Parallel()
			f, services := newImageFixture(t, library), t.TempDir()
			if err := os.MkdirAll(filepath.Join(services, "META-INF", "services"), 0o700); err != nil {
				t.Fatal(err)
			}
			write(t, filepath.Join(services, "META-INF", "services", "java.text.spi.DecimalFormatSymbolsProvider"), []byte("FirstUse"))
			f.classes = compile(t, jdk.Features()[0], nil, []string{must(filepath.Abs("testdata/FirstUse.java"))(t)}) + ":" + services
			plain := f.run(services, nil, "-Duser.language=en", "FirstUse")
			f.image()
			for _, args := range [][]string{
				{"FirstUse", "java.locale.providers", "SPI,CLDR"},
				{"FirstUse", "jdk.util.jar.version", "11"},
				{"-Djava.locale.providers=SPI,CLDR", "FirstUse"},
			} {
				want := f.run(services, nil, append([]string{"-Duser.language=en", "-Xshare:off"}, args...)...)
				if got := f.run(services, nil, append([]string{"-Duser.language=en"}, args...)...); got != want || got == plain {
					t.Errorf("%v:\n got %+v\nwant %+v, and not %+v", args, got, want, plain)
				}
			}
		})
	}
}

// It is not parallel, since a process that is forked while a binary is open for writing keeps that from running.
func TestABinaryThatWasReplacedMakesNoImageForItsSuccessor(t *testing.T) {
	f, path := newImageFixture(t, jdktest.Newest(t)), filepath.Join(t.TempDir(), "jvm")
	install := func() {
		_ = os.Remove(path) // there is none at first
		if err := os.WriteFile(path, must(os.ReadFile(jvm(t)))(t), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	install()
	old := must(os.Open(path))(t)
	defer func() { _ = old.Close() }()
	install()
	for _, binary := range []string{fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), old.Fd()), path} {
		execute(t, f.cache, []string{"XDG_CACHE_HOME=" + f.cache}, binary, "run", "--jdk="+f.jdk, "-version")
	}
	if files := must(filepath.Glob(filepath.Join(f.cache, "jvm", "images", "*")))(t); len(files) != 2 {
		t.Errorf("the cache holds %v", files)
	}
}

func TestEachJDKGetsAnImageForSourceFiles(t *testing.T) {
	for _, library := range jdktest.All(t) {
		t.Run(library.Version, func(t *testing.T) {
			t.Parallel()
			f := newImageFixture(t, library)
			if r := f.run("../examples", nil, "Hello.java"); !strings.HasPrefix(r.stdout, "Hello") {
				t.Errorf("got %+v", r)
			}
			f.image()
		})
	}
}

func TestADamagedImageIsMadeAgain(t *testing.T) {
	t.Parallel()
	f := newImageFixture(t, jdktest.Newest(t))
	want := f.run(f.cache, nil, "ThisRun")
	for name, damage := range map[string]func([]byte) []byte{
		"empty":       func([]byte) []byte { return nil },
		"truncated":   func(b []byte) []byte { return b[:len(b)/2] },
		"one bit off": func(b []byte) []byte { b[len(b)/3] ^= 4; return b },
		"header":      func(b []byte) []byte { b[11] ^= 0x7f; return b },
	} {
		path, content := f.image()
		content = damage(content)
		write(t, path, content)
		got := f.run(f.cache, nil, "ThisRun")
		if _, after := f.image(); got != want || slices.Equal(after, content) {
			t.Errorf("%s: got %+v, or the file is as it was", name, got)
		}
	}
}

func TestACacheThatCannotBeUsedCostsOnlyTime(t *testing.T) {
	t.Parallel()
	f := newImageFixture(t, jdktest.Newest(t))
	folder := t.TempDir()
	want := f.run(folder, nil, "-Xshare:off", "ThisRun")
	if entries := must(os.ReadDir(f.cache))(t); len(entries) != 0 {
		t.Errorf("-Xshare:off has written %v", entries)
	}
	f.cache = filepath.Join(f.cache, "file")
	write(t, f.cache, nil)
	if got := f.run(folder, nil, "ThisRun"); got != want {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}
