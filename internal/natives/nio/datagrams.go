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

var errPortUnreachable = meta.Throw(net.PortUnreachableException, "")

func datagramNatives() []vm.Native {
	return []vm.Native{
		{Method: "receive0", Func: vm.Func5(receive)},
		{Method: "send0", Func: vm.Func5(send)},
		{Method: "disconnect0", Func: vm.Void2(func(t *vm.Thread, descriptor heap.Ref, _ bool) error {
			return net.Exception(new(posix.SocketAddress).Connect(posix.FD(t, descriptor)))
		})},
	}
}

// socketAddressNatives describe the sockaddrs that the library builds for itself.
func socketAddressNatives() []vm.Native {
	return []vm.Native{
		{Method: "AFINET", Func: posix.Int(unix.AF_INET)},
		{Method: "AFINET6", Func: posix.Int(unix.AF_INET6)},
		{Method: "sizeofSockAddr4", Func: posix.Int(unix.SizeofSockaddrInet4)},
		{Method: "sizeofSockAddr6", Func: posix.Int(unix.SizeofSockaddrInet6)},
		{Method: "sizeofFamily", Func: posix.Int(posix.PortOffset)}, // it is all that comes before the port
		{Method: "offsetFamily", Func: posix.Int(0)},
		{Method: "offsetSin4Port", Func: posix.Int(posix.PortOffset)},
		{Method: "offsetSin4Addr", Func: posix.Int(posix.Inet4Offset)},
		{Method: "offsetSin6Port", Func: posix.Int(posix.PortOffset)},
		{Method: "offsetSin6Addr", Func: posix.Int(posix.Inet6Offset)},
		{Method: "offsetSin6ScopeId", Func: posix.Int(posix.ScopeOffset)},
		{Method: "offsetSin6FlowInfo", Func: posix.Int(posix.FlowInfoOffset)},
	}
}

func datagramStatus(n int, err error, d direction) (int64, error) {
	if err == unix.ECONNREFUSED {
		return 0, errPortUnreachable
	}
	return fileStatus(n, err, d)
}

// packetStatus is for the calls that name a peer. For them an empty packet is no end of stream.
func packetStatus(n int, err error) (int32, error) {
	if err != unix.EAGAIN && err != unix.EINTR && err != unix.ECONNREFUSED {
		return int32(n), net.Exception(err)
	}
	status, err := datagramStatus(n, err, writing)
	return int32(status), err
}

func receive(t *vm.Thread, descriptor heap.Ref, buffer int64, length int32, sender int64, connected bool) (int32, error) {
	var from posix.SocketAddress
	fd := posix.FD(t, descriptor)
	for {
		n, err := posix.Interruptible(t, func() (int, error) { return from.Receive(fd, heap.RawBytes(buffer, int(length)), 0) })
		if err == nil {
			copy(heap.RawBytes(sender, unix.SizeofSockaddrInet6), from.Storage())
		}
		if err != unix.ECONNREFUSED || connected { // otherwise the refusal is from a former peer
			return packetStatus(n, err)
		}
	}
}

func send(t *vm.Thread, descriptor heap.Ref, buffer int64, length int32, target int64, targetLength int32) (int32, error) {
	fd := int64(posix.FD(t, descriptor))
	return packetStatus(posix.Interruptible(t, func() (int, error) {
		return posix.Syscall(unix.SYS_SENDTO, fd, buffer, int64(length), 0, target, int64(targetLength))
	}))
}
