//go:build linux

package nio

import (
	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// A transfer that the kernel cannot make for some pair of files returns statusUnsupportedCase, and the library copies.

func transferNatives() []vm.Native {
	return []vm.Native{
		{Method: "transferTo0", Func: vm.Func5(transferTo)},
		{Method: "transferFrom0", Func: vm.Func5(transferFrom)},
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

func sendFile(t *vm.Thread, from heap.Ref, position, count int64, to heap.Ref) (int64, error) {
	source, target := posix.FD(t, from), posix.FD(t, to)
	if t.Output(target) != nil {
		return statusUnsupportedCase, nil
	}
	return transferStatus(posix.Interruptible(t, func() (int, error) { return unix.Sendfile(target, source, &position, int(count)) }))
}

func transferTo(t *vm.Thread, from heap.Ref, position, count int64, to heap.Ref, appending bool) (int64, error) {
	if appending || t.Output(posix.FD(t, to)) != nil {
		return statusUnsupportedCase, nil
	}
	source, target := posix.FD(t, from), posix.FD(t, to)
	n, err := posix.Get(t, func() (int, error) { return unix.CopyFileRange(source, &position, target, nil, int(count), 0) })
	if err == nil {
		return int64(n), nil
	}
	return sendFile(t, from, position, count, to)
}

func transferFrom(t *vm.Thread, from, to heap.Ref, position, count int64, appending bool) (int64, error) {
	if appending || t.Output(posix.FD(t, to)) != nil {
		return statusUnsupportedCase, nil
	}
	source, target := posix.FD(t, from), posix.FD(t, to)
	return transferStatus(posix.Interruptible(t, func() (int, error) {
		return unix.CopyFileRange(source, nil, target, &position, int(count), 0)
	}))
}
