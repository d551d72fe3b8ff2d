//go:build linux

package nio

import (
	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/net"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// inheritedNatives serve System.inheritedChannel, which is the socket that a process has for its standard input.
func inheritedNatives() []vm.Native {
	return []vm.Native{
		{Method: "initIDs", Func: vm.Nothing()},
		{Method: "dup", Func: vm.Func1(func(t *vm.Thread, fd int32) (int32, error) {
			copied, err := posix.Dup(int(fd))
			return posix.Give(t, copied, err), posix.IOException(err)
		})},
		{Method: "dup2", Func: vm.Void2(func(t *vm.Thread, source, target int32) error {
			return posix.IOException(posix.Replace(t, int(target), int(source)))
		})},
		{Method: "open0", Func: vm.Func2(func(t *vm.Thread, path heap.Ref, access int32) (int32, error) {
			fd, err := posix.Open(t, unix.AT_FDCWD, t.Text(path), int(access), 0)
			return posix.Give(t, fd, err), posix.IOException(err)
		})},
		{Method: "close0", Func: vm.Void1(closeNumber)},
		{Method: "soType0", Func: vm.Func1(socketType)},
		{Method: "addressFamily", Func: vm.Func1(addressFamily)},
		{Method: "isConnected", Func: peerPart(false, func(*vm.Thread, *posix.SocketAddress) (bool, error) { return true, nil })},
		{Method: "inetPeerAddress0", Func: peerPart(heap.Null, net.InetAddress)},
		{Method: "unixPeerAddress0", Func: peerPart(heap.Null, socketPath)},
		{Method: "peerPort0", Func: peerPart(-1, port)},
	}
}

// socketType returns one of InheritedChannel's constants, which are Linux's for the two types that it knows.
func socketType(_ *vm.Thread, fd int32) (int32, error) {
	kind, _ := unix.GetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_TYPE)
	if kind != unix.SOCK_STREAM && kind != unix.SOCK_DGRAM {
		return -1, nil
	}
	return int32(kind), nil
}

// addressFamily returns one of InheritedChannel's constants.
func addressFamily(_ *vm.Thread, fd int32) (int32, error) {
	address, _ := posix.LocalAddress(int(fd))
	switch address.Family() {
	case unix.AF_INET:
		return 1, nil
	case unix.AF_INET6:
		return 2, nil
	case unix.AF_UNIX:
		return 3, nil
	}
	return -1, nil
}

// peerPart makes a native that returns a part of the address of a socket's peer, or none if it is not connected.
func peerPart[R vm.Type](none R, part func(*vm.Thread, *posix.SocketAddress) (R, error)) vm.Func {
	return vm.Func1(func(t *vm.Thread, fd int32) (R, error) {
		address, err := posix.PeerAddress(int(fd))
		if err != nil {
			return none, nil
		}
		return part(t, &address)
	})
}
