//go:build linux

package posix

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// Realpath is realpath(3).
func Realpath(path string) (string, error) {
	if path == "" {
		return "", unix.ENOENT
	}
	if !filepath.IsAbs(path) {
		cwd, err := unix.Getwd()
		if err != nil {
			return "", err
		}
		path = cwd + "/" + path // not cleaned: ".." after a symbolic link leads to the parent of its target
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved, nil
	}
	if errno, ok := errors.AsType[unix.Errno](err); ok {
		return "", errno
	}
	return "", unix.ELOOP // the one failure that EvalSymlinks finds by itself
}

// ReadNames returns some more names from an open directory, without "." and "..", and none at its end.
func ReadNames(t *vm.Thread, fd int) ([]string, error) {
	return Get(t, func() (names []string, err error) {
		var entries [8192]byte
		for len(names) == 0 {
			n, err := unix.Getdents(fd, entries[:])
			if err == unix.ENOENT { // the directory has been removed
				break
			}
			if n <= 0 {
				return nil, err
			}
			_, _, names = unix.ParseDirent(entries[:n], -1, nil)
		}
		return names, nil
	})
}

var errOutOfBounds = meta.Throw(meta.IndexOutOfBoundsException, "")

// Region returns a part of a byte[] in place, after the checks that the streams promise.
func Region(t *vm.Thread, array heap.Ref, offset, length int32) ([]byte, error) {
	switch {
	case array == heap.Null:
		return nil, vm.ErrNull
	case offset < 0 || length < 0 || t.Length(array)-offset < length:
		return nil, errOutOfBounds
	}
	return t.Bytes(array)[offset : offset+length], nil
}

// ReadFile returns the whole of a small file.
func ReadFile(t *vm.Thread, path string) (string, error) {
	data, err := Get(t, func() ([]byte, error) { return os.ReadFile(path) })
	return string(data), err
}
