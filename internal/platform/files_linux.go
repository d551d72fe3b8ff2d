package platform

import (
	"io/fs"
	"os"
	"syscall"
)

// NoWait is a flag for opening what may turn out to be a named pipe.
const NoWait = syscall.O_NONBLOCK

// IsOwn reports whether a file belongs to the user whose rights the process has.
func IsOwn(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}

// IsPrivate reports whether no other user can write to a file.
func IsPrivate(info fs.FileInfo) bool { return IsOwn(info) && info.Mode()&0o022 == 0 }
