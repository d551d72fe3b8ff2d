package tests

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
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

func build(folder string) (string, error) {
	path := filepath.Join(folder, "jvm")
	command := exec.Command("go", "build", "-o", path, "..")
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

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func jvm(t *testing.T) string {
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
	ctx, cancel := context.WithTimeout(t.Context(), *limit)
	defer cancel()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Stdout, command.Stderr = folder, &stdout, &stderr
	command.Env = slices.Concat(slices.DeleteFunc(command.Environ(), changesBehaviour), []string{"LC_ALL=C.UTF-8"}, env)

	// A group of its own lets a time-out end the program's children too.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = 5 * time.Second
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	} else if ctx.Err() != nil {
		t.Fatalf("no answer in %v\nstandard output:\n%s\nstandard error:\n%s", *limit, excerpt(stdout.String()), excerpt(stderr.String()))
	}
	return result{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func changesBehaviour(setting string) bool {
	name, _, _ := strings.Cut(setting, "=")
	return slices.Contains([]string{"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH"}, name)
}

func excerpt(text string) string {
	const most = 3000
	if len(text) > most {
		return text[:most] + "..."
	}
	return text
}
