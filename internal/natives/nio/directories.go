//go:build linux

package nio

import (
	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// directory stands for a DIR of the C library. Its DirectoryStream's locks guard it.
type directory struct {
	fd    int
	names []string // read, and not yet returned
}

func (l *Library) directoryNatives() []vm.Native {
	return []vm.Native{
		{Method: "opendir0", Func: vm.Func1(l.openDirectory)},
		{Method: "fdopendir", Func: vm.Func1(l.adoptDirectory)},
		{Method: "readdir", Func: vm.Func1(l.readDirectory)},  // JDK 17
		{Method: "readdir0", Func: vm.Func1(l.readDirectory)}, // JDK 21 and 25
		{Method: "closedir", Func: vm.Void1(l.closeDirectory)},
	}
}

func (l *Library) openDirectory(t *vm.Thread, path int64) (int64, error) {
	fd, err := open(t, path, unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return 0, err
	}
	return l.directories.add(&directory{fd: int(fd)}), nil
}

func (l *Library) adoptDirectory(t *vm.Thread, fd int32) (int64, error) {
	stat, err := posix.Fstat(t, int(fd))
	if err == nil && stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		err = unix.ENOTDIR
	}
	if err != nil {
		return 0, unixException(t, err)
	}
	return l.directories.add(&directory{fd: int(fd)}), nil
}

// readDirectory returns the next name, or null after the last.
func (l *Library) readDirectory(t *vm.Thread, handle int64) (heap.Ref, error) {
	d, err := l.directories.get(handle)
	if err == nil && len(d.names) == 0 {
		d.names, err = posix.ReadNames(t, d.fd)
	}
	if err != nil || len(d.names) == 0 {
		return heap.Null, unixException(t, err)
	}
	name := d.names[0]
	d.names = d.names[1:]
	return t.NewBytes([]byte(name))
}

func (l *Library) closeDirectory(t *vm.Thread, handle int64) error {
	d, err := l.directories.get(handle)
	if err == nil {
		l.directories.remove(handle)
		err = posix.Close(t, d.fd)
	}
	return unixException(t, err)
}
