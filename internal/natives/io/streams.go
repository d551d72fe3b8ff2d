//go:build linux

package io

import (
	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// stream is a class of open files, known by the field that holds its FileDescriptor.
type stream struct{ descriptor vm.RefField }

var (
	inputStream  = &stream{vm.RefField{Class: "java/io/FileInputStream", Name: "fd"}}
	outputStream = &stream{vm.RefField{Class: "java/io/FileOutputStream", Name: "fd"}}
	randomAccess = &stream{vm.RefField{Class: "java/io/RandomAccessFile", Name: "fd"}}

	descriptorAppend = &vm.Field[bool]{Class: "java/io/FileDescriptor", Name: "append"}
	fileNotFound     = &vm.MethodName{Class: meta.FileNotFoundException, Name: "<init>", Descriptor: "(Ljava/lang/String;Ljava/lang/String;)V"}

	errClosed = meta.Throw(meta.IOException, "Stream Closed")
)

func inputStreamNatives() []vm.Native {
	return []vm.Native{
		{Method: "initIDs", Func: vm.Nothing()},
		{Method: "open0", Func: vm.Void2(openInput)},
		{Method: "read0", Func: vm.Func1(inputStream.readByte)},
		{Method: "readBytes", Func: vm.Func4(inputStream.readBytes)},
		{Method: "length0", Func: vm.Func1(inputStream.length)},
		{Method: "position0", Func: vm.Func1(inputStream.position)},
		{Method: "skip0", Func: vm.Func2(skip)},
		{Method: "available0", Func: vm.Func1(available)},
		{Method: "isRegularFile0", Func: vm.Func2(isRegularFile)}, // JDK 25
	}
}

// The streams pass their append flag for the sake of Windows. Here O_APPEND does the work.
func outputStreamNatives() []vm.Native {
	return []vm.Native{
		{Method: "initIDs", Func: vm.Nothing()},
		{Method: "open0", Func: vm.Void3(openOutput)},
		{Method: "write", Func: vm.Void3(func(t *vm.Thread, file heap.Ref, b int32, _ bool) error {
			return outputStream.writeByte(t, file, b)
		})},
		{Method: "writeBytes", Func: vm.Void5(func(t *vm.Thread, file, array heap.Ref, offset, length int32, _ bool) error {
			return outputStream.writeBytes(t, file, array, offset, length)
		})},
	}
}

func randomAccessNatives() []vm.Native {
	return append(posix.AlsoWithZero([]vm.Native{
		{Method: "readBytes", Func: vm.Func4(randomAccess.readBytes)},
		{Method: "writeBytes", Func: vm.Void4(randomAccess.writeBytes)},
		{Method: "length", Func: vm.Func1(randomAccess.length)},
		{Method: "setLength", Func: vm.Void2(setLength)},
	}), []vm.Native{
		{Method: "initIDs", Func: vm.Nothing()},
		{Method: "open0", Func: vm.Void3(openRandomAccess)},
		{Method: "read0", Func: vm.Func1(randomAccess.readByte)},
		{Method: "write0", Func: vm.Void2(randomAccess.writeByte)},
		{Method: "getFilePointer", Func: vm.Func1(randomAccess.position)},
		{Method: "seek0", Func: vm.Void2(seek)},
	}...)
}

func openInput(t *vm.Thread, file, name heap.Ref) error {
	return inputStream.open(t, file, name, unix.O_RDONLY)
}

func openOutput(t *vm.Thread, file, name heap.Ref, appending bool) error {
	if appending {
		return outputStream.open(t, file, name, unix.O_WRONLY|unix.O_CREAT|unix.O_APPEND)
	}
	return outputStream.open(t, file, name, unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC)
}

func openRandomAccess(t *vm.Thread, file, name heap.Ref, mode int32) error {
	const readOnly, syncAll, syncData = 1, 4, 8 // RandomAccessFile's constants
	flags := unix.O_RDWR | unix.O_CREAT
	switch {
	case mode&readOnly != 0:
		flags = unix.O_RDONLY
	case mode&syncAll != 0:
		flags |= unix.O_SYNC
	case mode&syncData != 0:
		flags |= unix.O_DSYNC
	}
	return randomAccess.open(t, file, name, flags)
}

func (s *stream) open(t *vm.Thread, file, name heap.Ref, flags int) error {
	path, err := posix.Encode(t, name)
	if err != nil {
		return err
	}
	fd, err := posix.Open(t, unix.AT_FDCWD, path, flags, 0o666)
	if err != nil {
		return notFound(t, path, err)
	}
	if flags == unix.O_RDONLY && hasType(t, fd, unix.S_IFDIR) { // the kernel refuses the other modes itself
		_ = unix.Close(fd)
		return notFound(t, path, unix.EISDIR)
	}
	descriptor := s.descriptor.Get(t, file)
	posix.SetFD(t, descriptor, int(posix.Give(t, fd, nil)))
	descriptorAppend.Set(t, descriptor, flags&unix.O_APPEND != 0)
	return nil
}

func notFound(t *vm.Thread, path string, cause error) error {
	words, err := posix.DecodeAll(t, []string{path, posix.Strerror(cause)})
	if err != nil {
		return err
	}
	return t.ThrowNew(fileNotFound, vm.Object(t.Element(words, 0)), vm.Object(t.Element(words, 1)))
}

func hasType(t *vm.Thread, fd int, fileType uint32) bool {
	stat, err := posix.Fstat(t, fd)
	return err == nil && stat.Mode&unix.S_IFMT == fileType
}

func isRegularFile(t *vm.Thread, _, descriptor heap.Ref) (bool, error) {
	return hasType(t, posix.FD(t, descriptor), unix.S_IFREG), nil
}

// use applies an operation to the descriptor of an open file, and turns its failure into an IOException.
func use[T any](t *vm.Thread, s *stream, file heap.Ref, operation func(fd int) (T, error)) (result T, err error) {
	fd := posix.FD(t, s.descriptor.Get(t, file))
	if fd == posix.Closed {
		return result, errClosed
	}
	result, err = operation(fd)
	return result, posix.IOException(err)
}

// read returns -1 at the end of the file.
func (s *stream) read(t *vm.Thread, file heap.Ref, into []byte) (int32, error) {
	n, err := use(t, s, file, func(fd int) (int, error) {
		return posix.Get(t, func() (int, error) { return unix.Read(fd, into) })
	})
	if n == 0 {
		return -1, err
	}
	return int32(n), err
}

func (s *stream) readByte(t *vm.Thread, file heap.Ref) (int32, error) {
	var b [1]byte
	if n, err := s.read(t, file, b[:]); n < 0 {
		return n, err
	}
	return int32(b[0]), nil
}

func (s *stream) readBytes(t *vm.Thread, file, array heap.Ref, offset, length int32) (int32, error) {
	into, err := posix.Region(t, array, offset, length)
	if len(into) == 0 {
		return 0, err
	}
	return s.read(t, file, into)
}

// write looks the descriptor up for each part, because another thread may close it in between.
func (s *stream) write(t *vm.Thread, file heap.Ref, data []byte) error {
	for len(data) > 0 {
		n, err := use(t, s, file, func(fd int) (int, error) { return posix.Write(t, fd, data) })
		if err != nil {
			return err
		}
		data = data[n:]
	}
	return nil
}

func (s *stream) writeByte(t *vm.Thread, file heap.Ref, b int32) error {
	return s.write(t, file, []byte{byte(b)})
}

func (s *stream) writeBytes(t *vm.Thread, file, array heap.Ref, offset, length int32) error {
	data, err := posix.Region(t, array, offset, length)
	if err != nil {
		return err
	}
	return s.write(t, file, data)
}

func (s *stream) length(t *vm.Thread, file heap.Ref) (int64, error) {
	return use(t, s, file, func(fd int) (int64, error) { return posix.Size(t, fd) })
}

func (s *stream) seek(t *vm.Thread, file heap.Ref, offset int64, whence int) (int64, error) {
	return use(t, s, file, func(fd int) (int64, error) { return posix.Seek(t, fd, offset, whence) })
}

func (s *stream) position(t *vm.Thread, file heap.Ref) (int64, error) {
	return s.seek(t, file, 0, unix.SEEK_CUR)
}

// skip returns how far the position has moved. That of a device such as /dev/null stays where it is.
func skip(t *vm.Thread, file heap.Ref, n int64) (int64, error) {
	before, err := inputStream.position(t, file)
	if err != nil {
		return 0, err
	}
	after, err := inputStream.seek(t, file, n, unix.SEEK_CUR)
	return after - before, err
}

func available(t *vm.Thread, file heap.Ref) (int32, error) {
	return use(t, inputStream, file, func(fd int) (int32, error) { return posix.Available(t, fd) })
}

func seek(t *vm.Thread, file heap.Ref, position int64) error {
	_, err := randomAccess.seek(t, file, position, unix.SEEK_SET)
	return err
}

func setLength(t *vm.Thread, file heap.Ref, length int64) error {
	position, err := use(t, randomAccess, file, func(fd int) (int64, error) {
		if err := posix.Do(t, func() error { return unix.Ftruncate(fd, length) }); err != nil {
			return 0, err
		}
		return posix.Seek(t, fd, 0, unix.SEEK_CUR)
	})
	if err == nil && position > length {
		return seek(t, file, length)
	}
	return err
}
