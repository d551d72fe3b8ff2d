//go:build linux

package nio

import (
	"time"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

const (
	fileAttributes  = "sun/nio/fs/UnixFileAttributes"
	storeAttributes = "sun/nio/fs/UnixFileStoreAttributes"
)

// timeFields is the pair of fields that hold one of a file's times.
type timeFields struct{ seconds, nanos vm.Field[int64] }

var (
	statMode      = &vm.Field[int32]{Class: fileAttributes, Name: "st_mode"}
	statInode     = &vm.Field[int64]{Class: fileAttributes, Name: "st_ino"}
	statDevice    = &vm.Field[int64]{Class: fileAttributes, Name: "st_dev"}
	statRawDevice = &vm.Field[int64]{Class: fileAttributes, Name: "st_rdev"}
	statLinks     = &vm.Field[int32]{Class: fileAttributes, Name: "st_nlink"}
	statUser      = &vm.Field[int32]{Class: fileAttributes, Name: "st_uid"}
	statGroup     = &vm.Field[int32]{Class: fileAttributes, Name: "st_gid"}
	statSize      = &vm.Field[int64]{Class: fileAttributes, Name: "st_size"}
	statHasBirth  = &vm.Field[bool]{Class: fileAttributes, Name: "birthtime_available"}
	statAccessed  = &timeFields{vm.Field[int64]{Class: fileAttributes, Name: "st_atime_sec"}, vm.Field[int64]{Class: fileAttributes, Name: "st_atime_nsec"}}
	statModified  = &timeFields{vm.Field[int64]{Class: fileAttributes, Name: "st_mtime_sec"}, vm.Field[int64]{Class: fileAttributes, Name: "st_mtime_nsec"}}
	statChanged   = &timeFields{vm.Field[int64]{Class: fileAttributes, Name: "st_ctime_sec"}, vm.Field[int64]{Class: fileAttributes, Name: "st_ctime_nsec"}}
	statBorn      = &timeFields{vm.Field[int64]{Class: fileAttributes, Name: "st_birthtime_sec"}, vm.Field[int64]{Class: fileAttributes, Name: "st_birthtime_nsec"}}

	storeBlockSize = &vm.Field[int64]{Class: storeAttributes, Name: "f_frsize"}
	storeBlocks    = &vm.Field[int64]{Class: storeAttributes, Name: "f_blocks"}
	storeFree      = &vm.Field[int64]{Class: storeAttributes, Name: "f_bfree"}
	storeUsable    = &vm.Field[int64]{Class: storeAttributes, Name: "f_bavail"}
)

func attributeNatives() []vm.Native {
	return append(posix.AlsoWithZero([]vm.Native{
		{Method: "fstat", Func: vm.Void2(fstat)},
		{Method: "fchown", Func: vm.Void3(fchown)},
		{Method: "fchmod", Func: vm.Void2(fchmod)},
		{Method: "futimes", Func: settingFileTimes(time.Microsecond)},
		{Method: "futimens", Func: settingFileTimes(time.Nanosecond)},
	}), []vm.Native{
		{Method: "stat0", Func: statting(0)},         // JDK 17
		{Method: "stat1", Func: vm.Func1(modeOf)},    // JDK 17
		{Method: "stat0", Func: vm.Func2(statErrno)}, // JDK 21 and 25
		{Method: "lstat0", Func: statting(unix.AT_SYMLINK_NOFOLLOW)},
		{Method: "fstatat0", Func: vm.Void4(statAt)},
		{Method: "statvfs0", Func: vm.Void2(statStore)},
		{Method: "chown0", Func: chowning(0)},
		{Method: "lchown0", Func: chowning(unix.AT_SYMLINK_NOFOLLOW)},
		{Method: "chmod0", Func: onPathAndMode(unix.Chmod)},
		{Method: "fchmodat0", Func: vm.Void4(chmodAt)},
		{Method: "fchmodatNoFollowSupported0", Func: posix.Bool(false)}, // not before Linux 6.6; the library has another way
		{Method: "utimes0", Func: settingTimes(0)},
		{Method: "lutimes0", Func: settingTimes(unix.AT_SYMLINK_NOFOLLOW)},
		{Method: "utimensat0", Func: vm.Void5(setTimesAt)},
		{Method: "fgetxattr0", Func: vm.Func4(getXattr)},
		{Method: "fsetxattr0", Func: vm.Void4(setXattr)},
		{Method: "fremovexattr0", Func: vm.Void2(removeXattr)},
		{Method: "flistxattr", Func: onBuffer(unix.Flistxattr)},
	}...)
}

func statx(t *vm.Thread, dir int32, path string, flags int32) (stat unix.Statx_t, err error) {
	err = posix.Do(t, func() error {
		return unix.Statx(int(dir), path, int(flags)|unix.AT_NO_AUTOMOUNT, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &stat)
	})
	return stat, err
}

// readAttributes fills in a UnixFileAttributes, or returns the error of the system call.
func readAttributes(t *vm.Thread, dir int32, path string, flags int32, into heap.Ref) error {
	stat, err := statx(t, dir, path, flags)
	if err != nil {
		return err
	}
	statMode.Set(t, into, int32(stat.Mode))
	statInode.Set(t, into, int64(stat.Ino))
	statDevice.Set(t, into, int64(unix.Mkdev(stat.Dev_major, stat.Dev_minor)))
	statRawDevice.Set(t, into, int64(unix.Mkdev(stat.Rdev_major, stat.Rdev_minor)))
	statLinks.Set(t, into, int32(stat.Nlink))
	statUser.Set(t, into, int32(stat.Uid))
	statGroup.Set(t, into, int32(stat.Gid))
	statSize.Set(t, into, int64(stat.Size))
	hasBirth := stat.Mask&unix.STATX_BTIME != 0
	if !hasBirth {
		stat.Btime = stat.Mtime
	}
	if statHasBirth.Exists(t) {
		statHasBirth.Set(t, into, hasBirth)
	}
	statAccessed.set(t, into, stat.Atime)
	statModified.set(t, into, stat.Mtime)
	statChanged.set(t, into, stat.Ctime)
	statBorn.set(t, into, stat.Btime)
	return nil
}

func (f *timeFields) set(t *vm.Thread, attributes heap.Ref, to unix.StatxTimestamp) {
	f.seconds.Set(t, attributes, to.Sec)
	if f.nanos.Exists(t) { // early updates of JDK 17 keep a birth time in seconds
		f.nanos.Set(t, attributes, int64(to.Nsec))
	}
}

func statAt(t *vm.Thread, dir int32, path int64, flags int32, into heap.Ref) error {
	return unixException(t, readAttributes(t, dir, posix.CString(path), flags, into))
}

func statting(flags int32) vm.Func {
	return vm.Void2(func(t *vm.Thread, path int64, into heap.Ref) error {
		return statAt(t, unix.AT_FDCWD, path, flags, into)
	})
}

func fstat(t *vm.Thread, fd int32, into heap.Ref) error {
	return unixException(t, readAttributes(t, fd, "", unix.AT_EMPTY_PATH, into))
}

func statErrno(t *vm.Thread, path int64, into heap.Ref) (int32, error) {
	return int32(posix.Errno(readAttributes(t, unix.AT_FDCWD, posix.CString(path), 0, into))), nil
}

// modeOf returns 0 for a file that cannot be examined.
func modeOf(t *vm.Thread, path int64) (int32, error) {
	stat, _ := statx(t, unix.AT_FDCWD, posix.CString(path), 0)
	return int32(stat.Mode), nil
}

func statStore(t *vm.Thread, path int64, into heap.Ref) error {
	var stat unix.Statfs_t
	err := do(t, func() error { return unix.Statfs(posix.CString(path), &stat) })
	storeBlockSize.Set(t, into, stat.Frsize)
	storeBlocks.Set(t, into, int64(stat.Blocks))
	storeFree.Set(t, into, int64(stat.Bfree))
	storeUsable.Set(t, into, int64(stat.Bavail))
	return err
}

func chowning(flags int) vm.Func {
	return vm.Void3(func(t *vm.Thread, path int64, user, group int32) error {
		return do(t, func() error { return unix.Fchownat(unix.AT_FDCWD, posix.CString(path), int(user), int(group), flags) })
	})
}

func fchown(t *vm.Thread, fd, user, group int32) error {
	return do(t, func() error { return unix.Fchown(int(fd), int(user), int(group)) })
}

func fchmod(t *vm.Thread, fd, mode int32) error {
	return do(t, func() error { return unix.Fchmod(int(fd), uint32(mode)) })
}

func chmodAt(t *vm.Thread, dir int32, path int64, mode, flags int32) error {
	return do(t, func() error { return unix.Fchmodat(int(dir), posix.CString(path), uint32(mode), int(flags)) })
}

// setTimes is utimensat(2), for which a path of 0 means dir itself. The fraction of a time before 1970 stays
// negative, as in HotSpot: the kernel refuses it, and the library then sets 1970.
func setTimes(t *vm.Thread, dir int32, path, accessed, modified int64, unit time.Duration, flags int32) error {
	perSecond := int64(time.Second / unit)
	times := [2]unix.Timespec{
		{Sec: accessed / perSecond, Nsec: accessed % perSecond * int64(unit)},
		{Sec: modified / perSecond, Nsec: modified % perSecond * int64(unit)},
	}
	return do(t, func() error { return posix.Utimensat(int(dir), path, &times, int(flags)) })
}

func setTimesAt(t *vm.Thread, dir int32, path, accessed, modified int64, flags int32) error {
	return setTimes(t, dir, path, accessed, modified, time.Nanosecond, flags)
}

func settingTimes(flags int32) vm.Func {
	return vm.Void3(func(t *vm.Thread, path, accessed, modified int64) error {
		return setTimes(t, unix.AT_FDCWD, path, accessed, modified, time.Microsecond, flags)
	})
}

func settingFileTimes(unit time.Duration) vm.Func {
	return vm.Void3(func(t *vm.Thread, fd int32, accessed, modified int64) error {
		return setTimes(t, fd, 0, accessed, modified, unit, 0)
	})
}

func getXattr(t *vm.Thread, fd int32, name, value int64, length int32) (int32, error) {
	return getInt(t, func() (int, error) { return posix.Syscall(unix.SYS_FGETXATTR, int64(fd), name, value, int64(length)) })
}

func setXattr(t *vm.Thread, fd int32, name, value int64, length int32) error {
	return do(t, func() error {
		return unix.Fsetxattr(int(fd), posix.CString(name), heap.RawBytes(value, int(length)), 0)
	})
}

func removeXattr(t *vm.Thread, fd int32, name int64) error {
	return do(t, func() error { return unix.Fremovexattr(int(fd), posix.CString(name)) })
}
