//go:build linux

package nio

import (
	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// A transfer that the kernel cannot make for some pair of files returns statusUnsupportedCase, and the library copies.

func (l *Library) transferNatives() []vm.Native {
	return []vm.Native{
		{Method: "transferTo0", Func: vm.Func5(l.transferTo)},
		{Method: "transferFrom0", Func: vm.Func5(l.transferFrom)},
	}
}

func transferStatus(n int, err error) (int64, error) {
	switch err {
	case unix.EINVAL, unix.EXDEV, unix.EBADF, unix.EOPNOTSUPP:
		return statusUnsupportedCase, nil
	case unix.ENOSYS:
		return statusUnsupported, nil
	}
	return fileStatus(n, err, writing)
}

func (l *Library) sendFile(t *vm.Thread, from heap.Ref, position, count int64, to heap.Ref) (int64, error) {
	source, target := posix.FD(t, from), posix.FD(t, to)
	return transferStatus(l.interrupter.Call(t, func() (int, error) { return unix.Sendfile(target, source, &position, int(count)) }))
}

func (l *Library) transferTo(t *vm.Thread, from heap.Ref, position, count int64, to heap.Ref, appending bool) (int64, error) {
	if appending {
		return statusUnsupportedCase, nil
	}
	source, target := posix.FD(t, from), posix.FD(t, to)
	n, err := posix.Get(t, func() (int, error) { return unix.CopyFileRange(source, &position, target, nil, int(count), 0) })
	if err == nil {
		return int64(n), nil
	}
	return l.sendFile(t, from, position, count, to)
}

func (l *Library) transferFrom(t *vm.Thread, from, to heap.Ref, position, count int64, appending bool) (int64, error) {
	if appending {
		return statusUnsupportedCase, nil
	}
	source, target := posix.FD(t, from), posix.FD(t, to)
	return transferStatus(l.interrupter.Call(t, func() (int, error) {
		return unix.CopyFileRange(source, nil, target, &position, int(count), 0)
	}))
}
