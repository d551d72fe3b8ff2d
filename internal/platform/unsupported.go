//go:build !linux

package platform

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"
)

// Supported returns why no VM can run on this operating system. The files for Linux describe the other functions.
func Supported() error {
	return fmt.Errorf("running Java on %s is not supported: this VM has the native methods of Linux's class library only, "+
		"so run it in a Linux container or virtual machine", runtime.GOOS)
}

func Map(int) ([]byte, error)               { return nil, Supported() }
func AddressLimit() int64                   { return 0 }
func Reserve(_, _ uintptr) ([]byte, error)  { return nil, Supported() }
func Commit([]byte) error                   { return Supported() }
func Discard([]byte) error                  { return Supported() }
func AvoidHugePages([]byte)                 {}
func PreferHugePages([]byte)                {}
func Populate([]byte)                       {}
func MapFile(*os.File, int) ([]byte, error) { return nil, Supported() }
func Unmap([]byte) error                    { return Supported() }
func MapCode(int) (Code, error)             { return Code{}, Supported() }

const NoWait = 0

func IsOwn(os.FileInfo) bool     { return false }
func IsPrivate(os.FileInfo) bool { return false }

func Name() (name, release string, err error)   { return "", "", Supported() }
func WorkingDirectory() (string, error)         { return "", Supported() }
func IsTerminal(int) bool                       { return false }
func Machine() (Resources, error)               { return Resources{}, Supported() }
func MaxOpenFiles() (int64, error)              { return 0, Supported() }
func MaxTasks() int64                           { return 0 }
func ProcessTime() (user, system time.Duration) { return 0, 0 }
func SignalNamed(string) syscall.Signal         { return 0 }
func IsReserved(syscall.Signal) bool            { return true }
func RestoreDefault(syscall.Signal)             {}
func InterceptFaults(func(uintptr) uintptr)     {}
func Raise(syscall.Signal) error                { return Supported() }
