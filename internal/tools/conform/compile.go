package conform

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Compiler is a javac.
type Compiler struct {
	Javac []string // the command
	Name  string   // differs between compilers that may give different classes
}

// Compile returns a folder with the classes of some sources, compiled for a release.
// The user's cache keeps it for as long as they stay the same.
func (c Compiler) Compile(ctx context.Context, release int, classPath, sources []string) (string, error) {
	args := []string{"--release", strconv.Itoa(release), "-encoding", "UTF-8", "-nowarn", "-proc:none", "-cp", strings.Join(classPath, ":")}
	key := fmt.Appendln(nil, c.Name, args)
	for _, path := range slices.Concat(sources, classPath) {
		content, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		key = fmt.Appendf(key, "%s %x\n", filepath.Base(path), sha256.Sum256(content))
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	cache = filepath.Join(cache, "jvm", "classes")
	classes := filepath.Join(cache, fmt.Sprintf("%.12x", sha256.Sum256(key)))
	if exists(classes) {
		return classes, nil
	}

	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	fresh, err := os.MkdirTemp(cache, "partial-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(fresh) }() // gone already, unless something went wrong
	output, err := Execute(ctx, 10*time.Minute, fresh, nil, slices.Concat(c.Javac, []string{"-d", fresh}, args, sources)...)
	switch {
	case err != nil:
		return "", fmt.Errorf("javac: %w", err)
	case output.Status != 0:
		return "", fmt.Errorf("javac failed:\n%s", Excerpt(output.Stdout+output.Stderr))
	}
	if err := os.Rename(fresh, classes); err != nil && !exists(classes) { // another run may have been quicker
		return "", err
	}
	return classes, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
