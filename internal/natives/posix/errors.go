//go:build linux

// Package posix holds what the natives of files, sockets and processes share: system calls made on behalf of a
// Java thread, their errors as exceptions, descriptors, and strings in the platform's encoding.
//
// It imports vm and what lies below it.
package posix

import (
	"errors"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/meta"
)

// Errno returns the number of a failed system call's error, 0 for nil, and EINVAL for an error of another kind.
func Errno(err error) unix.Errno {
	if err == nil {
		return 0
	}
	if errno, ok := errors.AsType[unix.Errno](err); ok {
		return errno
	}
	return unix.EINVAL
}

// Strerror words an error as glibc does. Go's table is glibc's with the first letter in lower case.
func Strerror(err error) string {
	errno := Errno(err)
	text := errno.Error()
	switch {
	case errno == 0:
		return "Success"
	case strings.HasPrefix(text, "errno "):
		return "Unknown error " + strconv.Itoa(int(int32(errno)))
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// Throw returns an exception of the named class whose message is the error's wording, or nil for nil.
func Throw(class string, err error) error {
	if err == nil {
		return nil
	}
	return meta.Throw(class, Strerror(err))
}

// ThrowDetailed is Throw with the operation that failed added to the message.
func ThrowDetailed(class string, err error, operation string) error {
	if err == nil {
		return nil
	}
	return meta.Throw(class, Strerror(err)+" ("+operation+")")
}

// IOException is Throw for java.io.IOException.
func IOException(err error) error { return Throw(meta.IOException, err) }
