package tests

import (
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"jvm.example/jvm/internal/tools/conform"
)

var limit = flag.Duration("limit", 3*time.Minute, "how long one program may run")

// binary returns the path of jvm, which it builds on its first call.
var binary func() (string, error)

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "jvm-tests-")
	if err != nil {
		log.Fatal(err)
	}
	binary = sync.OnceValues(func() (string, error) { return build(folder) })
	m.Run()
	if err := os.RemoveAll(folder); err != nil {
		log.Print(err)
	}
}

func build(folder string, flags ...string) (string, error) {
	path := filepath.Join(folder, "jvm")
	command := exec.Command("go", slices.Concat([]string{"build", "-o", path}, flags, []string{".."})...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	// go test reuses a result until something that the test read has changed, and
	// it does not see what go build reads.
	return path, filepath.WalkDir("..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func jvm(t testing.TB) string {
	t.Helper()
	return must(binary())(t)
}

// A result is all that a process shows of itself.
type result struct {
	status         int
	stdout, stderr string
}

// execute runs a program in a folder, with more environment variables, and
// without those of the user that would change its behaviour.
func execute(t *testing.T, folder string, env []string, program string, args ...string) result {
	t.Helper()
	got, err := conform.Execute(t.Context(), *limit, folder, env, append([]string{program}, args...)...)
	if err != nil {
		t.Fatalf("%v\nstandard output:\n%s\nstandard error:\n%s", err, excerpt(got.Stdout), excerpt(got.Stderr))
	}
	return result{got.Status, got.Stdout, got.Stderr}
}

func excerpt(text string) string { return conform.Excerpt(text) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
