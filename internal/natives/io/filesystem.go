//go:build linux

package io

import (
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

var (
	filePath = &vm.RefField{Class: "java/io/File", Name: "path"}

	// These two constants have changed places between JDKs.
	spaceFree   = &vm.Field[int32]{Class: "java/io/FileSystem", Name: "SPACE_FREE"}
	spaceUsable = &vm.Field[int32]{Class: "java/io/FileSystem", Name: "SPACE_USABLE"}
)

func fileSystemNatives() []vm.Native {
	return append(posix.AlsoWithZero([]vm.Native{
		{Method: "checkAccess", Func: vm.Func3(checkAccess)},
		{Method: "getLastModifiedTime", Func: vm.Func2(lastModified)},
		{Method: "getLength", Func: vm.Func2(fileLength)},
		{Method: "setPermission", Func: vm.Func5(setPermission)},
		{Method: "createFileExclusively", Func: vm.Func2(createExclusively)},
		{Method: "list", Func: vm.Func2(list)},
		{Method: "createDirectory", Func: vm.Func2(createDirectory)},
		{Method: "setLastModifiedTime", Func: vm.Func3(setLastModified)},
		{Method: "setReadOnly", Func: vm.Func2(setReadOnly)},
		{Method: "getSpace", Func: vm.Func3(space)},
	}), []vm.Native{
		{Method: "initIDs", Func: vm.Nothing()},
		{Method: "canonicalize0", Func: vm.Func2(canonicalize)},
		{Method: "getBooleanAttributes0", Func: vm.Func2(booleanAttributes)},
		{Method: "delete0", Func: vm.Func2(remove)},
		{Method: "rename0", Func: vm.Func3(rename)},
		{Method: "getNameMax0", Func: vm.Func2(nameMax)},
	}...)
}

func pathOf(t *vm.Thread, file heap.Ref) (string, error) {
	if file == heap.Null {
		return "", vm.ErrNull
	}
	return posix.Encode(t, filePath.Get(t, file))
}

// attempt reports whether system calls on the path of a File succeed. That is all that File tells its callers.
func attempt(t *vm.Thread, file heap.Ref, call func(path string) error) (bool, error) {
	path, err := pathOf(t, file)
	if err != nil {
		return false, err
	}
	return posix.Do(t, func() error { return call(path) }) == nil, nil
}

// status returns zeros for a file that cannot be examined.
func status(t *vm.Thread, file heap.Ref) (stat unix.Stat_t, err error) {
	_, err = attempt(t, file, func(path string) error { return unix.Stat(path, &stat) })
	return stat, err
}

func booleanAttributes(t *vm.Thread, _, file heap.Ref) (int32, error) {
	const exists, regular, directory = 1, 2, 4 // FileSystem's constants
	stat, err := status(t, file)
	switch stat.Mode & unix.S_IFMT {
	case 0:
		return 0, err
	case unix.S_IFREG:
		return exists | regular, nil
	case unix.S_IFDIR:
		return exists | directory, nil
	}
	return exists, nil
}

func lastModified(t *vm.Thread, _, file heap.Ref) (int64, error) {
	stat, err := status(t, file)
	return stat.Mtim.Sec*1e3 + stat.Mtim.Nsec/1e6, err
}

func fileLength(t *vm.Thread, _, file heap.Ref) (int64, error) {
	stat, err := status(t, file)
	return stat.Size, err
}

// FileSystem's constants for access are the permission bits of "other", as those of access(2) are.
func checkAccess(t *vm.Thread, _, file heap.Ref, access int32) (bool, error) {
	return attempt(t, file, func(path string) error { return unix.Access(path, uint32(access)) })
}

func setPermission(t *vm.Thread, _, file heap.Ref, access int32, enable, ownerOnly bool) (bool, error) {
	bits := uint32(access) * 0o111
	if ownerOnly {
		bits &= 0o700
	}
	return attempt(t, file, func(path string) error {
		var stat unix.Stat_t
		if err := unix.Stat(path, &stat); err != nil {
			return err
		}
		if enable {
			return unix.Chmod(path, stat.Mode|bits)
		}
		return unix.Chmod(path, stat.Mode&^bits)
	})
}

func setReadOnly(t *vm.Thread, fileSystem, file heap.Ref) (bool, error) {
	return setPermission(t, fileSystem, file, unix.W_OK, false, false)
}

func setLastModified(t *vm.Thread, _, file heap.Ref, millis int64) (bool, error) {
	times := []unix.Timespec{{Nsec: unix.UTIME_OMIT}, {Sec: millis / 1e3, Nsec: millis % 1e3 * 1e6}}
	return attempt(t, file, func(path string) error { return unix.UtimesNano(path, times) })
}

func createExclusively(t *vm.Thread, _, name heap.Ref) (bool, error) {
	path, err := posix.Encode(t, name)
	if err != nil || path == "/" {
		return false, err
	}
	fd, err := posix.Open(t, unix.AT_FDCWD, path, unix.O_RDWR|unix.O_CREAT|unix.O_EXCL, 0o666)
	switch err {
	case nil:
		return true, posix.IOException(posix.Close(t, fd))
	case unix.EEXIST:
		return false, nil
	}
	return false, posix.IOException(err)
}

func createDirectory(t *vm.Thread, _, file heap.Ref) (bool, error) {
	return attempt(t, file, func(path string) error { return unix.Mkdir(path, 0o777) })
}

func remove(t *vm.Thread, _, file heap.Ref) (bool, error) {
	return attempt(t, file, func(path string) error {
		if err := unix.Unlink(path); err != unix.EISDIR {
			return err
		}
		return unix.Rmdir(path)
	})
}

func rename(t *vm.Thread, _, from, to heap.Ref) (bool, error) {
	target, err := pathOf(t, to)
	if err != nil {
		return false, err
	}
	return attempt(t, from, func(path string) error { return unix.Rename(path, target) })
}

func list(t *vm.Thread, _, file heap.Ref) (heap.Ref, error) {
	path, err := pathOf(t, file)
	if err != nil {
		return heap.Null, err
	}
	fd, err := posix.Open(t, unix.AT_FDCWD, path, unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return heap.Null, nil
	}
	defer func() { _ = unix.Close(fd) }()
	var names []string
	for {
		more, _ := posix.ReadNames(t, fd) // File.list has no way to report an error part of the way through
		if len(more) == 0 {
			return posix.DecodeAll(t, names)
		}
		names = append(names, more...)
	}
}

func space(t *vm.Thread, _, file heap.Ref, kind int32) (int64, error) {
	var stat unix.Statfs_t
	_, err := attempt(t, file, func(path string) error { return unix.Statfs(path, &stat) })
	blocks := stat.Blocks
	switch kind {
	case spaceFree.Get(t, heap.Null):
		blocks = stat.Bfree
	case spaceUsable.Get(t, heap.Null):
		blocks = stat.Bavail
	}
	return stat.Frsize * int64(blocks), err
}

func nameMax(t *vm.Thread, _, name heap.Ref) (int64, error) {
	if name == heap.Null {
		return unix.NAME_MAX, nil
	}
	path, err := posix.Encode(t, name)
	var stat unix.Statfs_t
	if err != nil || posix.Do(t, func() error { return unix.Statfs(path, &stat) }) != nil {
		return unix.NAME_MAX, err
	}
	return stat.Namelen, nil
}

func canonicalize(t *vm.Thread, _, name heap.Ref) (heap.Ref, error) {
	path, err := posix.Encode(t, name)
	if err != nil {
		return heap.Null, err
	}
	canonical, err := posix.Get(t, func() (string, error) { return canonicalPath(path) })
	if err != nil {
		return heap.Null, posix.IOException(err)
	}
	return posix.Decode(t, canonical)
}

// canonicalPath resolves the longest prefix of an absolute path that exists, and cleans the rest by its spelling.
func canonicalPath(path string) (string, error) {
	if len(path) > unix.PathMax {
		return "", unix.ENAMETOOLONG
	}
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		resolved, err := posix.Realpath(path[:end])
		switch {
		case err == nil:
			return filepath.Join(resolved, path[end:]), nil
		case end < len(path) && err != unix.ENOENT && err != unix.ENOTDIR && err != unix.EACCES:
			return "", err
		}
	}
	return filepath.Clean(path), nil
}
