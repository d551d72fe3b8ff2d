//go:build linux

package nio

import (
	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/natives/net"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

var newSocketAddress = &vm.MethodName{Class: "java/net/InetSocketAddress", Name: "<init>", Descriptor: "(Ljava/net/InetAddress;I)V"}

func (l *Library) socketNatives() []vm.Native {
	return []vm.Native{
		{Method: "initIDs", Func: vm.Nothing()},
		{Method: "isIPv6Available0", Func: vm.Func0(l.stack.HasIPv6)},
		{Method: "isReusePortAvailable0", Func: net.ReusePortAvailable()},
		{Method: "isExclusiveBindAvailable", Func: posix.Int(-1)}, // only Windows has it
		{Method: "shouldShutdownWriteBeforeClose0", Func: posix.Bool(false)},
		{Method: "shouldSetBothIPv4AndIPv6Options0", Func: posix.Bool(true)},
		{Method: "canUseIPv6OptionsWithIPv4LocalAddress0", Func: posix.Bool(true)},
		{Method: "socket0", Func: vm.Func4(func(t *vm.Thread, preferIPv6, stream, reuseAddress, _ bool) (int32, error) {
			return l.stack.Socket(t, preferIPv6, stream, reuseAddress)
		})},
		{Method: "bind0", Func: vm.Void5(l.bind)},
		{Method: "listen", Func: vm.Void2(listen)},
		{Method: "connect0", Func: vm.Func4(l.connect)},
		{Method: "accept", Func: accepting(internetPeer)},
		{Method: "shutdown", Func: vm.Void2(shutdown)},
		{Method: "localPort", Func: addressPart(posix.LocalAddress, port)},
		{Method: "localInetAddress", Func: addressPart(posix.LocalAddress, net.InetAddress)},
		{Method: "remotePort", Func: addressPart(posix.PeerAddress, port)},
		{Method: "remoteInetAddress", Func: addressPart(posix.PeerAddress, net.InetAddress)},
		{Method: "available", Func: vm.Func1(pending)},
		{Method: "sendOOB", Func: vm.Func2(sendUrgent)},
		{Method: "discardOOB", Func: vm.Func1(discardUrgent)},
	}
}

func socketStatus(n int, err error, d direction) (int64, error) {
	if err == unix.ECONNRESET && d == reading {
		return 0, net.ErrReset
	}
	return fileStatus(n, err, d)
}

func (l *Library) bind(t *vm.Thread, descriptor heap.Ref, preferIPv6, _ bool, host heap.Ref, port int32) error {
	address, err := l.stack.Address(t, host, port, preferIPv6)
	if err != nil {
		return err
	}
	return bindTo(t, descriptor, &address)
}

func bindTo(t *vm.Thread, descriptor heap.Ref, address *posix.SocketAddress) error {
	fd := posix.FD(t, descriptor)
	return net.Exception(posix.Do(t, func() error { return address.Bind(fd) }))
}

func listen(t *vm.Thread, descriptor heap.Ref, backlog int32) error {
	return net.Exception(unix.Listen(posix.FD(t, descriptor), int(backlog)))
}

func (l *Library) connect(t *vm.Thread, preferIPv6 bool, descriptor, host heap.Ref, port int32) (int32, error) {
	address, err := l.stack.Address(t, host, port, preferIPv6)
	if err != nil {
		return 0, err
	}
	return connectTo(t, descriptor, &address)
}

// connectTo returns 1 once the socket is connected.
func connectTo(t *vm.Thread, descriptor heap.Ref, address *posix.SocketAddress) (int32, error) {
	fd := posix.FD(t, descriptor)
	_, err := posix.Interruptible(t, func() (int, error) { return 0, address.Connect(fd) })
	switch err {
	case unix.EINPROGRESS:
		return statusUnavailable, nil
	case unix.EINTR:
		return statusInterrupted, nil
	}
	return 1, net.Exception(err)
}

// accepting makes a native that accepts a connection into a FileDescriptor, stores its peer in an array, and returns 1.
func accepting(describe func(*vm.Thread, *posix.SocketAddress) (heap.Ref, error)) vm.Func {
	return vm.Func3(func(t *vm.Thread, listener, accepted, peers heap.Ref) (int32, error) {
		var address posix.SocketAddress
		listening := posix.FD(t, listener)
		fd, err := posix.Interruptible(t, func() (int, error) { return address.Accept(listening) })
		if err != nil {
			status, err := fileStatus(fd, err, reading)
			return int32(status), err
		}
		peer, err := describe(t, &address)
		if err != nil {
			_ = unix.Close(fd)
			return 0, err
		}
		posix.SetFD(t, accepted, int(posix.Give(t, fd, nil)))
		t.StoreElement(peers, 0, peer)
		return 1, nil
	})
}

func internetPeer(t *vm.Thread, address *posix.SocketAddress) (heap.Ref, error) {
	host, err := net.InetAddress(t, address)
	if err != nil {
		return heap.Null, err
	}
	return newSocketAddress.New(t, vm.Object(host), vm.Int(address.Port()))
}

func port(_ *vm.Thread, address *posix.SocketAddress) (int32, error) { return address.Port(), nil }

// addressPart makes a native that returns a part of the address of one end of a socket.
func addressPart[R vm.Type](end func(fd int) (posix.SocketAddress, error), part func(*vm.Thread, *posix.SocketAddress) (R, error)) vm.Func {
	return vm.Func1(func(t *vm.Thread, descriptor heap.Ref) (none R, err error) {
		address, err := end(posix.FD(t, descriptor))
		if err != nil {
			return none, net.Exception(err)
		}
		return part(t, &address)
	})
}

func shutdown(t *vm.Thread, descriptor heap.Ref, how int32) error {
	return net.Exception(net.Shutdown(posix.FD(t, descriptor), int(how)))
}

func pending(t *vm.Thread, descriptor heap.Ref) (int32, error) {
	n, err := posix.Pending(posix.FD(t, descriptor))
	return n, net.Exception(err)
}

func sendUrgent(t *vm.Thread, descriptor heap.Ref, data int8) (int32, error) {
	fd := posix.FD(t, descriptor)
	n, err := posix.Interruptible(t, func() (int, error) { return net.SendUrgent(fd, byte(data)) })
	status, err := fileStatus(n, err, writing)
	return int32(status), err
}

// discardUrgent reports whether there was an urgent byte. TCP keeps at most one, and never waits for it.
func discardUrgent(t *vm.Thread, descriptor heap.Ref) (bool, error) {
	n, err := new(posix.SocketAddress).Receive(posix.FD(t, descriptor), make([]byte, 1), unix.MSG_OOB)
	if err == unix.EAGAIN {
		return false, nil
	}
	return n > 0, posix.IOException(err)
}

func checkConnect(_ *vm.Thread, fd int32) error { return net.Exception(net.ConnectError(int(fd))) }

func unixDomainNatives() []vm.Native {
	return []vm.Native{
		{Method: "init", Func: posix.Bool(true)},
		{Method: "socket0", Func: vm.Func0(func(t *vm.Thread) (int32, error) {
			fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
			return posix.Give(t, fd, err), net.Exception(err)
		})},
		{Method: "bind0", Func: vm.Void2(bindPath)},
		{Method: "connect0", Func: vm.Func2(connectPath)},
		{Method: "accept0", Func: accepting(socketPath)},
		{Method: "localAddress0", Func: addressPart(posix.LocalAddress, socketPath)},
	}
}

var errPathTooLong = meta.Throw(net.SocketException, "Unix domain path too long")

func bindPath(t *vm.Thread, descriptor, path heap.Ref) error {
	address, fits := posix.PathAddress(t.Bytes(path))
	if !fits {
		return errPathTooLong
	}
	return bindTo(t, descriptor, &address)
}

func connectPath(t *vm.Thread, descriptor, path heap.Ref) (int32, error) {
	address, fits := posix.PathAddress(t.Bytes(path))
	if !fits {
		return 0, errPathTooLong
	}
	return connectTo(t, descriptor, &address)
}

func socketPath(t *vm.Thread, address *posix.SocketAddress) (heap.Ref, error) {
	return t.NewBytes(address.Path())
}
