//go:build linux

package net

import (
	"cmp"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

var (
	streamDescriptor = &vm.RefField{Class: "java/net/SocketImpl", Name: "fd"}
	streamAddress    = &vm.RefField{Class: "java/net/SocketImpl", Name: "address"}
	streamPort       = &vm.Field[int32]{Class: "java/net/SocketImpl", Name: "port"}
	streamLocalPort  = &vm.Field[int32]{Class: "java/net/SocketImpl", Name: "localport"}
	streamTimeout    = &vm.Field[int32]{Class: "java/net/AbstractPlainSocketImpl", Name: "timeout"}
	containedAddress = &vm.RefField{Class: "java/net/InetAddressContainer", Name: "addr"}
)

// plainStreamNatives are those of PlainSocketImpl, and of its streams and its cleaner.
func (l *Library) plainStreamNatives() []vm.Native {
	return []vm.Native{
		{Method: "init", Func: vm.Nothing()},
		{Method: "initProto", Func: vm.Nothing()},
		{Method: "socketCreate(ZZ)V", Func: vm.Void3(l.createStream)},
		{Method: "socketBind", Func: vm.Void3(l.bindStream)},
		{Method: "socketConnect", Func: vm.Void4(l.connectStream)},
		{Method: "socketAccept", Func: vm.Void2(l.acceptStream)},
		{Method: "socketRead0", Func: vm.Func6(l.readStream)},
		{Method: "socketWrite0", Func: vm.Void5(l.writeStream)},
		{Method: "socketGetOption", Func: vm.Func3(streamOption)},
		{Method: "socketSetOption0", Func: vm.Void4(setStreamOption)},
		{Method: "socketListen", Func: onStream("Listen", unix.Listen)},
		{Method: "socketShutdown", Func: onStream("Shutdown", Shutdown)},
		{Method: "socketSendUrgentData", Func: onStream("Write", func(fd, data int) error {
			_, err := SendUrgent(fd, byte(data))
			return err
		})},
		{Method: "socketAvailable", Func: vm.Func1(func(t *vm.Thread, socket heap.Ref) (int32, error) {
			n, err := posix.Pending(streamFD(t, socket))
			return n, plainException(err, "ioctl FIONREAD")
		})},
		{Method: "socketClose0", Func: vm.Void2(func(t *vm.Thread, socket heap.Ref, deferred bool) error {
			return l.plain.close(t, streamDescriptor.Get(t, socket), deferred)
		})},
		{Method: "cleanupClose0", Func: vm.Void1(func(t *vm.Thread, fd int32) error { return Exception(posix.Close(t, int(fd))) })},
	}
}

func streamFD(t *vm.Thread, socket heap.Ref) int { return posix.FD(t, streamDescriptor.Get(t, socket)) }

// onStream makes a native of a system call that takes a number.
func onStream(operation string, call func(fd, argument int) error) vm.Func {
	return vm.Void2(func(t *vm.Thread, socket heap.Ref, argument int32) error {
		fd := streamFD(t, socket)
		return plainException(posix.Do(t, func() error { return call(fd, int(argument)) }), operation)
	})
}

func (l *Library) createStream(t *vm.Thread, socket heap.Ref, stream, server bool) error {
	fd, err := l.stack.Socket(t, true, stream, server)
	if err != nil {
		return err
	}
	posix.SetFD(t, streamDescriptor.Get(t, socket), int(fd))
	return Exception(unix.SetNonblock(int(fd), server))
}

func (l *Library) bindStream(t *vm.Thread, socket, host heap.Ref, port int32) error {
	port, err := l.bindPlain(t, streamFD(t, socket), host, port)
	if err == nil {
		streamAddress.Set(t, socket, host)
		streamLocalPort.Set(t, socket, port)
	}
	return err
}

func (l *Library) connectStream(t *vm.Thread, socket, host heap.Ref, port, millis int32) error {
	address, err := l.stack.Address(t, host, port, true)
	if err != nil {
		return err
	}
	fd := streamFD(t, socket)
	if err = unix.SetNonblock(fd, true); err == nil {
		err = address.Connect(fd)
	}
	if err == unix.EINPROGRESS {
		if err = l.plain.await(t, fd, unix.POLLOUT, millis); err == nil {
			err = ConnectError(fd)
		}
	}
	switch err = cmp.Or(err, unix.SetNonblock(fd, false)); err {
	case nil:
		return connected(t, socket, host, port)
	case unix.ECONNREFUSED:
		return posix.ThrowDetailed(connectException, err, "Connection refused")
	}
	return plainException(err, "connect")
}

// connected records the ends of a socket's connection.
func connected(t *vm.Thread, socket, host heap.Ref, port int32) error {
	local, err := posix.LocalAddress(streamFD(t, socket))
	streamAddress.Set(t, socket, host)
	streamPort.Set(t, socket, port)
	streamLocalPort.Set(t, socket, local.Port())
	return plainException(err, "getsockname")
}

func (l *Library) acceptStream(t *vm.Thread, listener, accepted heap.Ref) error {
	var peer posix.SocketAddress
	listening := streamFD(t, listener)
	fd, err := l.plain.whenReadable(t, listening, streamTimeout.Get(t, listener), func() (int, error) { return peer.Accept(listening) })
	if err != nil {
		return plainException(err, "Accept")
	}
	posix.SetFD(t, streamDescriptor.Get(t, accepted), int(posix.Give(t, fd, nil)))
	host, err := InetAddress(t, &peer)
	if err != nil {
		return err
	}
	return connected(t, accepted, host, peer.Port())
}

// readStream returns 0 at the end of the stream.
func (l *Library) readStream(t *vm.Thread, _, descriptor, array heap.Ref, offset, length, millis int32) (int32, error) {
	into, err := posix.Region(t, array, offset, length)
	if err != nil {
		return 0, err
	}
	fd := posix.FD(t, descriptor)
	n, err := l.plain.whenReadable(t, fd, millis, func() (int, error) { return new(posix.SocketAddress).Receive(fd, into, unix.MSG_DONTWAIT) })
	if err == unix.ECONNRESET || err == unix.EPIPE {
		return 0, ErrReset
	}
	return int32(n), plainException(err, "Read")
}

func (l *Library) writeStream(t *vm.Thread, _, descriptor, array heap.Ref, offset, length int32) error {
	data, err := posix.Region(t, array, offset, length)
	for fd := posix.FD(t, descriptor); len(data) > 0; {
		n, err := l.plain.call(t, fd, func() (int, error) { return unix.Write(fd, data) })
		if err != nil {
			return plainException(err, "Write")
		}
		data = data[n:]
	}
	return err
}

// streamOption returns -1 for an option that is off.
func streamOption(t *vm.Thread, socket heap.Ref, id int32, container heap.Ref) (int32, error) {
	if id == optionBindAddress {
		host, err := localHost(t, streamFD(t, socket))
		containedAddress.Set(t, container, host)
		return 0, err
	}
	option, err := findOption(id)
	if err != nil {
		return 0, err
	}
	value, err := option.get(streamFD(t, socket))
	if value == 0 && !option.numeric {
		value = -1
	}
	return value, err
}

func setStreamOption(t *vm.Thread, socket heap.Ref, id int32, on bool, value heap.Ref) error {
	if id == optionTimeout { // the socket's field holds it
		return nil
	}
	option, err := findOption(id)
	number := vm.Bool(on).Int()
	switch {
	case err != nil:
		return err
	case option.numeric && on:
		number = integerValue.Get(t, value)
	case option.numeric:
		number = -1
	}
	return option.set(streamFD(t, socket), number)
}
