//go:build linux

package net

import (
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// JDK 17 keeps the socket implementations from before NIO, for jdk.net.usePlainSocketImpl and
// jdk.net.usePlainDatagramSocketImpl. They leave time-outs, and waking the users of a closed socket, to their natives.

var (
	integerValue = &vm.Field[int32]{Class: "java/lang/Integer", Name: "value"}

	errClosed = meta.Throw(SocketException, "Socket closed")
)

// plainSockets knows which threads are blocked on which of those sockets.
type plainSockets struct {
	mu      sync.Mutex
	blocked map[int64]int // the descriptor for each thread's token, or posix.Closed once it has been closed
}

func (p *plainSockets) swap(token int64, fd int) (previous int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.blocked == nil {
		p.blocked = map[int64]int{}
	}
	previous, p.blocked[token] = p.blocked[token], fd
	return previous
}

// call makes a system call on a socket, which fails with EBADF if the socket is closed meanwhile.
func (p *plainSockets) call(t *vm.Thread, fd int, call func() (int, error)) (int, error) {
	for {
		p.swap(posix.Token(t), fd)
		n, err := posix.Interruptible(t, call)
		if p.swap(posix.Token(t), posix.Closed) == posix.Closed {
			return -1, unix.EBADF
		}
		if err != unix.EINTR || t.Aborting() {
			return n, err
		}
	}
}

// await waits for an event, and returns os.ErrDeadlineExceeded after millis, unless that is 0.
func (p *plainSockets) await(t *vm.Thread, fd int, event int16, millis int32) error {
	deadline := time.Now().Add(time.Duration(millis) * time.Millisecond)
	happened, err := p.call(t, fd, func() (int, error) {
		if millis == 0 {
			return posix.Poll(fd, event, -1)
		}
		return posix.Poll(fd, event, millisUntil(deadline))
	})
	if err == nil && happened == 0 {
		return os.ErrDeadlineExceeded
	}
	return err
}

// whenReadable makes a call that does not block, once there is something for it to take.
func (p *plainSockets) whenReadable(t *vm.Thread, fd int, millis int32, call func() (int, error)) (int, error) {
	for {
		if n, err := p.call(t, fd, call); err != unix.EAGAIN {
			return n, err
		}
		if err := p.await(t, fd, unix.POLLIN, millis); err != nil {
			return -1, err
		}
	}
}

// close wakes the threads that use a socket. If it is deferred, the descriptor's number stays taken.
func (p *plainSockets) close(t *vm.Thread, descriptor heap.Ref, deferred bool) error {
	fd := posix.FD(t, descriptor)
	if fd == posix.Closed {
		return nil
	}
	err := posix.PreClose(t, fd)
	p.mu.Lock()
	for token, used := range p.blocked {
		if used == fd {
			p.blocked[token] = posix.Closed
			posix.Interrupt(t, token)
		}
	}
	p.mu.Unlock()
	if !deferred {
		posix.SetFD(t, descriptor, posix.Closed)
		err = posix.Close(t, fd)
	}
	return Exception(err)
}

// plainException words the failure of an operation, such as "Read", as these sockets do.
func plainException(err error, operation string) error {
	switch err {
	case os.ErrDeadlineExceeded:
		return meta.Throw("java/net/SocketTimeoutException", operation+" timed out")
	case unix.EBADF:
		return errClosed
	}
	return posix.ThrowDetailed(exceptionClass(err), err, operation+" failed")
}

// bindPlain returns the port that the socket has been given.
func (l *Library) bindPlain(t *vm.Thread, fd int, host heap.Ref, port int32) (int32, error) {
	address, err := l.stack.Address(t, host, port, true)
	if err != nil {
		return 0, err
	}
	if err = address.Bind(fd); err == nil {
		address, err = posix.LocalAddress(fd)
	}
	return address.Port(), plainException(err, "Bind")
}

func localHost(t *vm.Thread, fd int) (heap.Ref, error) {
	address, err := posix.LocalAddress(fd)
	if err != nil {
		return heap.Null, plainException(err, "getsockname")
	}
	return InetAddress(t, &address)
}

func isIPv6(fd int) bool {
	address, _ := posix.LocalAddress(fd)
	return address.Family() == unix.AF_INET6
}

// The constants of java.net.SocketOptions that are no plain option.
const (
	optionBindAddress      = 0x0f
	optionMulticastAddress = 0x10
	optionMulticastDevice  = 0x1f
	optionMulticastLoop    = 0x12 // true turns it off
	optionTimeout          = 0x1006
)

// plainOption is one of the other constants.
type plainOption struct {
	id      int32
	numeric bool
	ipv4    Option
	ipv6    Option // what it is on an IPv6 socket, if that differs
}

var (
	plainOptions = [...]plainOption{
		{id: 0x01, ipv4: Option{unix.IPPROTO_TCP, unix.TCP_NODELAY}},
		{id: 0x03, numeric: true, ipv4: Option{unix.IPPROTO_IP, unix.IP_TOS}, ipv6: Option{unix.IPPROTO_IPV6, unix.IPV6_TCLASS}},
		{id: 0x04, ipv4: Option{unix.SOL_SOCKET, unix.SO_REUSEADDR}},
		{id: 0x08, ipv4: Option{unix.SOL_SOCKET, unix.SO_KEEPALIVE}},
		{id: 0x0e, ipv4: Option{unix.SOL_SOCKET, unix.SO_REUSEPORT}},
		{id: optionMulticastLoop, ipv4: Option{unix.IPPROTO_IP, unix.IP_MULTICAST_LOOP}, ipv6: Option{unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_LOOP}},
		{id: 0x20, ipv4: Option{unix.SOL_SOCKET, unix.SO_BROADCAST}},
		{id: 0x80, numeric: true, ipv4: Option{unix.SOL_SOCKET, unix.SO_LINGER}},
		{id: 0x1001, numeric: true, ipv4: Option{unix.SOL_SOCKET, unix.SO_SNDBUF}},
		{id: 0x1002, numeric: true, ipv4: Option{unix.SOL_SOCKET, unix.SO_RCVBUF}},
		{id: 0x1003, ipv4: Option{unix.SOL_SOCKET, unix.SO_OOBINLINE}},
	}
	timeToLive = plainOption{ipv4: Option{unix.IPPROTO_IP, unix.IP_MULTICAST_TTL}, ipv6: Option{unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_HOPS}}
)

func findOption(id int32) (plainOption, error) {
	for _, option := range plainOptions {
		if option.id == id {
			return option, nil
		}
	}
	return plainOption{}, meta.Throw(SocketException, "Invalid option")
}

func (o plainOption) get(fd int) (int32, error) {
	option := o.ipv4
	if o.ipv6 != (Option{}) && isIPv6(fd) {
		option = o.ipv6
	}
	value, err := option.Get(fd)
	return value, plainException(err, "getsockopt")
}

// set sets the option for both protocols on a socket that serves both.
func (o plainOption) set(fd int, value int32) error {
	err := o.ipv4.Set(fd, value)
	if err == nil && o.ipv6 != (Option{}) && isIPv6(fd) {
		err = o.ipv6.Set(fd, value)
	}
	return plainException(err, "setsockopt")
}
