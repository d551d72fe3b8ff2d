//go:build linux

package nio

import (
	"os/user"
	"strconv"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

func userNatives() []vm.Native {
	return []vm.Native{
		{Method: "getpwuid", Func: naming(user.LookupId, func(u *user.User) string { return u.Username })},
		{Method: "getgrgid", Func: naming(user.LookupGroupId, func(g *user.Group) string { return g.Name })},
		{Method: "getpwnam0", Func: numbering(user.Lookup, func(u *user.User) string { return u.Uid })},
		{Method: "getgrnam0", Func: numbering(user.LookupGroup, func(g *user.Group) string { return g.Gid })},
	}
}

// naming makes a native that returns the name of the user or group with some id, or throws.
func naming[T any](lookup func(id string) (T, error), name func(T) string) vm.Func {
	return vm.Func1(func(t *vm.Thread, id int32) (heap.Ref, error) {
		return getBytes(t, func() (string, error) {
			entry, err := lookup(strconv.FormatUint(uint64(uint32(id)), 10))
			if err != nil {
				return "", unix.ENOENT
			}
			return name(entry), nil
		})
	})
}

// numbering makes a native that returns the id of the user or group with some name, or -1.
func numbering[T any](lookup func(name string) (T, error), id func(T) string) vm.Func {
	return vm.Func1(func(t *vm.Thread, name int64) (int32, error) {
		return getInt(t, func() (int, error) {
			entry, err := lookup(posix.CString(name))
			if err != nil {
				return -1, nil
			}
			return strconv.Atoi(id(entry))
		})
	})
}
