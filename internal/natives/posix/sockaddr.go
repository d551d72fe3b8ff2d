//go:build linux

package posix

import (
	"bytes"
	"encoding/binary"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"
)

// SocketAddress is a sockaddr of any family, as the kernel lays it out. The zero value has the family AF_UNSPEC.
type SocketAddress struct {
	bytes  [SocketAddressSize]byte
	length uint32
}

// SocketAddressSize is that of a sockaddr_storage.
const SocketAddressSize = 128

// The offsets of the fields of sockaddr_in, sockaddr_in6 and sockaddr_un.
const (
	PortOffset     = int32(unsafe.Offsetof(unix.RawSockaddrInet4{}.Port))
	Inet4Offset    = int32(unsafe.Offsetof(unix.RawSockaddrInet4{}.Addr))
	Inet6Offset    = int32(unsafe.Offsetof(unix.RawSockaddrInet6{}.Addr))
	FlowInfoOffset = int32(unsafe.Offsetof(unix.RawSockaddrInet6{}.Flowinfo))
	ScopeOffset    = int32(unsafe.Offsetof(unix.RawSockaddrInet6{}.Scope_id))
	pathOffset     = unsafe.Offsetof(unix.RawSockaddrUnix{}.Path)
)

// InternetAddress returns an AF_INET address for an IPv4 address, and otherwise an AF_INET6 one.
func InternetAddress(ip netip.Addr, scope, port int32) (a SocketAddress) {
	a.SetPort(port)
	if ip.Is4() {
		a.setFamily(unix.AF_INET, unix.SizeofSockaddrInet4)
		copy(a.bytes[Inet4Offset:], ip.AsSlice())
		return a
	}
	a.setFamily(unix.AF_INET6, unix.SizeofSockaddrInet6)
	copy(a.bytes[Inet6Offset:], ip.AsSlice())
	binary.NativeEndian.PutUint32(a.bytes[ScopeOffset:], uint32(scope))
	return a
}

// PathAddress returns an AF_UNIX address, unless the path is too long for one.
func PathAddress(path []byte) (a SocketAddress, fits bool) {
	a.setFamily(unix.AF_UNIX, unix.SizeofSockaddrUnix)
	copy(a.bytes[pathOffset:], path)
	return a, len(path)+1 < len(unix.RawSockaddrUnix{}.Path)
}

func (a *SocketAddress) setFamily(family uint16, length uint32) {
	binary.NativeEndian.PutUint16(a.bytes[:], family)
	a.length = length
}

// Storage returns the address as a sockaddr_storage.
func (a *SocketAddress) Storage() []byte { return a.bytes[:] }

// Family returns one of the AF_ constants.
func (a *SocketAddress) Family() int { return int(binary.NativeEndian.Uint16(a.bytes[:])) }

// Port returns the port of an internet address.
func (a *SocketAddress) Port() int32 { return int32(binary.BigEndian.Uint16(a.bytes[PortOffset:])) }

// SetPort changes the port of an internet address.
func (a *SocketAddress) SetPort(port int32) {
	binary.BigEndian.PutUint16(a.bytes[PortOffset:], uint16(port))
}

// IP returns the host of an internet address, with its scope. One that is mapped into IPv6 comes back as IPv4.
func (a *SocketAddress) IP() (ip netip.Addr, scope int32) {
	if a.Family() == unix.AF_INET {
		return netip.AddrFrom4([4]byte(a.bytes[Inet4Offset:])), 0
	}
	return netip.AddrFrom16([16]byte(a.bytes[Inet6Offset:])).Unmap(), int32(binary.NativeEndian.Uint32(a.bytes[ScopeOffset:]))
}

// Path returns the path of an AF_UNIX address, which is empty for an unnamed socket.
func (a *SocketAddress) Path() []byte {
	path, _, _ := bytes.Cut(a.bytes[pathOffset:], []byte{0})
	return path
}

// Bind is bind(2).
func (a *SocketAddress) Bind(fd int) error { return a.give(unix.SYS_BIND, fd) }

// Connect is connect(2). The zero address dissolves a datagram socket's association.
func (a *SocketAddress) Connect(fd int) error { return a.give(unix.SYS_CONNECT, fd) }

func (a *SocketAddress) give(trap uintptr, fd int) error {
	_, err := outcome(unix.Syscall(trap, uintptr(fd), uintptr(unsafe.Pointer(&a.bytes)), uintptr(max(a.length, unix.SizeofSockaddrInet4))))
	return err
}

// LocalAddress is getsockname(2).
func LocalAddress(fd int) (a SocketAddress, err error) {
	_, err = a.take(unix.SYS_GETSOCKNAME, fd, 0)
	return a, err
}

// PeerAddress is getpeername(2).
func PeerAddress(fd int) (a SocketAddress, err error) {
	_, err = a.take(unix.SYS_GETPEERNAME, fd, 0)
	return a, err
}

// Accept is accept(2), and sets a to the peer. It passes over connections that were aborted while they waited.
func (a *SocketAddress) Accept(fd int) (int, error) {
	for {
		if accepted, err := a.take(unix.SYS_ACCEPT4, fd, unix.SOCK_CLOEXEC); err != unix.ECONNABORTED {
			return accepted, err
		}
	}
}

func (a *SocketAddress) take(trap uintptr, fd int, flags uintptr) (int, error) {
	a.length = SocketAddressSize
	return outcome(unix.Syscall6(trap, uintptr(fd), uintptr(unsafe.Pointer(&a.bytes)), uintptr(unsafe.Pointer(&a.length)), flags, 0, 0))
}

// Send is sendto(2). The zero address stands for the socket's peer.
func (a *SocketAddress) Send(fd int, data []byte) (int, error) {
	to := &a.bytes
	if a.length == 0 {
		to = nil
	}
	return outcome(unix.Syscall6(unix.SYS_SENDTO, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)), 0,
		uintptr(unsafe.Pointer(to)), uintptr(a.length)))
}

// Receive is recvfrom(2), and sets a to the sender.
func (a *SocketAddress) Receive(fd int, into []byte, flags int) (int, error) {
	a.length = SocketAddressSize
	return outcome(unix.Syscall6(unix.SYS_RECVFROM, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(into))), uintptr(len(into)), uintptr(flags),
		uintptr(unsafe.Pointer(&a.bytes)), uintptr(unsafe.Pointer(&a.length))))
}
