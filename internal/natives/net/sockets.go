//go:build linux

package net

import (
	"net/netip"
	"strings"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// The exceptions that sockets throw.
const (
	SocketException          = "java/net/SocketException"
	PortUnreachableException = "java/net/PortUnreachableException"

	bindException    = "java/net/BindException"
	connectException = "java/net/ConnectException"
)

// ErrReset is what a read throws when the peer has reset the connection.
var ErrReset = meta.Throw("sun/net/ConnectionResetException", "Connection reset")

// Exception returns the exception for the failure of a call on a socket, or nil for nil.
func Exception(err error) error { return posix.Throw(exceptionClass(err), err) }

func exceptionClass(err error) string {
	switch err {
	case unix.EPROTO:
		return "java/net/ProtocolException"
	case unix.ECONNREFUSED, unix.ETIMEDOUT, unix.ENOTCONN:
		return connectException
	case unix.EHOSTUNREACH:
		return "java/net/NoRouteToHostException"
	case unix.EADDRINUSE, unix.EADDRNOTAVAIL, unix.EACCES:
		return bindException
	}
	return SocketException
}

// Stack knows whether a VM uses IPv6. If it does, a socket serves both protocols, and IPv4 addresses are mapped.
type Stack struct{ ipv6 atomic.Pointer[bool] }

// HasIPv6 reports whether the host has an IPv6 address, and java.net.preferIPv4Stack was not set when it was first asked.
func (s *Stack) HasIPv6(t *vm.Thread) (bool, error) {
	if s.ipv6.Load() == nil {
		preferIPv4, err := posix.Property(t, "java.net.preferIPv4Stack", "false")
		if err != nil {
			return false, err
		}
		addresses, _ := posix.ReadFile(t, "/proc/net/if_inet6")
		inherited, _ := posix.LocalAddress(unix.Stdin) // a server that inetd starts keeps to the protocol that it is given
		has := !strings.EqualFold(t.Text(preferIPv4.Ref()), "true") && addresses != "" &&
			inherited.Family() != unix.AF_INET && hasFamily(unix.AF_INET6)
		s.ipv6.CompareAndSwap(nil, &has)
	}
	return *s.ipv6.Load(), nil
}

func hasFamily(family int) bool {
	fd, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	return err == nil && unix.Close(fd) == nil
}

// Address returns the address for an InetAddress and a port, as a socket made with the same preferIPv6 takes it.
func (s *Stack) Address(t *vm.Thread, host heap.Ref, port int32, preferIPv6 bool) (posix.SocketAddress, error) {
	if host == heap.Null {
		return posix.SocketAddress{}, vm.ErrNull
	}
	hasIPv6, err := s.HasIPv6(t)
	ip, scope := ipOf(t, host)
	switch {
	case err == nil && !hasIPv6 && !ip.Is4():
		err = meta.Throw(SocketException, "Protocol family unavailable")
	case hasIPv6 && preferIPv6 && ip.IsUnspecified():
		ip = netip.IPv6Unspecified()
	case hasIPv6 && preferIPv6:
		ip = netip.AddrFrom16(ip.As16())
	}
	return posix.InternetAddress(ip, scope, port), err
}

// Socket makes a TCP or UDP socket with Java's defaults.
func (s *Stack) Socket(t *vm.Thread, preferIPv6, stream, reuseAddress bool) (int32, error) {
	hasIPv6, err := s.HasIPv6(t)
	if err != nil {
		return posix.Closed, err
	}
	family, kind, ipv6 := unix.AF_INET, unix.SOCK_DGRAM, hasIPv6 && preferIPv6
	if ipv6 {
		family = unix.AF_INET6
	}
	if stream {
		kind = unix.SOCK_STREAM
	}
	fd, err := unix.Socket(family, kind|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return posix.Closed, Exception(err)
	}
	for _, option := range []struct {
		applies            bool
		level, name, value int
	}{
		{ipv6, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0},
		{reuseAddress, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1},
		{!stream, unix.IPPROTO_IP, unix.IP_MULTICAST_ALL, 0}, // receive only from the groups that this socket joins
		{!stream && ipv6, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_ALL, 0},
		{!stream && ipv6, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_HOPS, 1},
	} {
		if !option.applies {
			continue
		}
		if err := unix.SetsockoptInt(fd, option.level, option.name, option.value); err != nil && err != unix.ENOPROTOOPT {
			_ = unix.Close(fd)
			return posix.Closed, Exception(err)
		}
	}
	return posix.Give(t, fd, nil), nil
}

// ConnectError returns how a connection that was in progress has failed, or nil.
func ConnectError(fd int) error {
	errno, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_ERROR)
	if err == nil && errno != 0 {
		return unix.Errno(errno)
	}
	return err
}

// Shutdown shuts down one or both directions of a socket, and does nothing if it is not connected.
// The library's constants for how are Linux's.
func Shutdown(fd, how int) error {
	if err := unix.Shutdown(fd, how); err != unix.ENOTCONN {
		return err
	}
	return nil
}

// SendUrgent sends one byte of TCP's urgent data.
func SendUrgent(fd int, data byte) (int, error) {
	return unix.SendmsgN(fd, []byte{data}, nil, nil, unix.MSG_OOB)
}
