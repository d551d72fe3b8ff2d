//go:build linux

// Package io supplies the natives of java.io: streams, files and the console. It also has the file locks of
// java.util.prefs. It imports posix, vm and what lies below them.
package io

import "jvm.example/jvm/internal/vm"

// Library is the natives of this package.
type Library struct{}

// New returns the natives for one VM.
func New() *Library { return &Library{} }

// Natives implements vm.Library.
func (*Library) Natives(class string) []vm.Native {
	switch class {
	case "java/io/FileDescriptor":
		return descriptorNatives()
	case "java/io/FileCleanable":
		return []vm.Native{{Method: "cleanupClose0", Func: vm.Void2(cleanupClose)}}
	case "java/io/FileInputStream":
		return inputStreamNatives()
	case "java/io/FileOutputStream":
		return outputStreamNatives()
	case "java/io/RandomAccessFile":
		return randomAccessNatives()
	case "java/io/UnixFileSystem":
		return fileSystemNatives()
	case "java/io/Console", "jdk/internal/io/JdkConsoleImpl":
		return consoleNatives()
	case "java/util/prefs/FileSystemPreferences":
		return preferencesNatives()
	}
	return nil
}
