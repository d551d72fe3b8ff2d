//go:build linux

package net

import (
	"bytes"
	"encoding/binary"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// probe is one attempt to reach a host: by an ICMP echo if the process may send one, and otherwise by
// connecting to TCP's echo port.
type probe struct {
	to, from posix.SocketAddress // from has no family if any interface will do
	hops     int32               // 0 for the default
	deadline time.Time
	icmp
}

// icmp is what differs between the two protocols.
type icmp struct {
	protocol       int
	request, reply byte
	hopLimit       Option
}

func isReachable(t *vm.Thread, _, to heap.Ref, scope, millis int32, from heap.Ref, hops, fromScope int32) (bool, error) {
	const echoPort = 7
	target := IPOfBytes(t, to)
	p := probe{
		to:       posix.InternetAddress(target, max(scope, 0), echoPort),
		hops:     hops,
		deadline: time.Now().Add(time.Duration(millis) * time.Millisecond),
		icmp:     icmp{unix.IPPROTO_ICMP, 8, 0, Option{unix.IPPROTO_IP, unix.IP_TTL}},
	}
	if target.Is6() {
		p.icmp = icmp{unix.IPPROTO_ICMPV6, 128, 129, Option{unix.IPPROTO_IPV6, unix.IPV6_UNICAST_HOPS}}
	}
	if source := IPOfBytes(t, from); source.IsValid() {
		p.from = posix.InternetAddress(source, max(fromScope, 0), 0)
	}
	reached, err := posix.Get(t, p.run)
	switch err {
	case unix.ENETUNREACH, unix.EHOSTUNREACH, unix.EAFNOSUPPORT, unix.EADDRNOTAVAIL, unix.EINVAL:
		return false, nil
	}
	return reached, Exception(err)
}

func (p *probe) run() (bool, error) {
	const flags = unix.SOCK_CLOEXEC | unix.SOCK_NONBLOCK
	attempt := p.ping
	fd, err := unix.Socket(p.to.Family(), unix.SOCK_RAW|flags, p.protocol)
	if err != nil {
		attempt = p.connect
		if fd, err = unix.Socket(p.to.Family(), unix.SOCK_STREAM|flags, 0); err != nil {
			return false, err
		}
	}
	defer func() { _ = unix.Close(fd) }()
	if p.hops > 0 {
		_ = p.hopLimit.Set(fd, p.hops) // a limit beyond the protocol's is no limit
	}
	if p.from.Family() != unix.AF_UNSPEC {
		if err := p.from.Bind(fd); err != nil {
			return false, err
		}
	}
	return attempt(fd)
}

// connect counts a refusal as an answer.
func (p *probe) connect(fd int) (bool, error) {
	err := p.to.Connect(fd)
	if err == unix.EINPROGRESS {
		if events, err := posix.Poll(fd, unix.POLLOUT, millisUntil(p.deadline)); events == 0 {
			return false, err
		}
		err = ConnectError(fd)
	}
	if err == nil || err == unix.ECONNREFUSED {
		return true, nil
	}
	return false, err
}

// ping sends a request each second, until one is answered.
func (p *probe) ping(fd int) (bool, error) {
	ip, scope := p.to.IP()
	target := posix.InternetAddress(ip, scope, 0)
	// Type, code and checksum; then an identifier and a sequence number, which the reply repeats.
	request := binary.BigEndian.AppendUint32([]byte{p.request, 0, 0, 0}, uint32(time.Now().UnixNano()))
	binary.BigEndian.PutUint16(request[2:], checksum(request)) // the kernel replaces that of ICMPv6
	for {
		if _, err := target.Send(fd, request); err != nil {
			return false, err
		}
		resend := time.Now().Add(time.Second)
		for again := true; again; {
			wait := min(millisUntil(resend), millisUntil(p.deadline))
			if _, err := posix.Poll(fd, unix.POLLIN, wait); err != nil {
				return false, err
			}
			if p.answered(fd, request) {
				return true, nil
			}
			again = wait > 0
		}
		if millisUntil(p.deadline) == 0 {
			return false, nil
		}
	}
}

// answered reads the packets that have come, which are all of ICMP's, and looks for the reply.
func (p *probe) answered(fd int, request []byte) bool {
	var buffer [1500]byte
	for {
		n, err := unix.Read(fd, buffer[:])
		if err != nil {
			return false
		}
		packet := buffer[:n]
		if p.protocol == unix.IPPROTO_ICMP { // it comes with its IP header
			packet = packet[min(int(buffer[0]&0xf)*4, n):]
		}
		if len(packet) == len(request) && packet[0] == p.reply && bytes.Equal(packet[4:], request[4:]) {
			return true
		}
	}
}

// checksum is that of RFC 1071, for a few pairs of bytes.
func checksum(data []byte) uint16 {
	var sum uint32
	for pair := range slices.Chunk(data, 2) {
		sum += uint32(binary.BigEndian.Uint16(pair))
		sum = sum&0xffff + sum>>16
	}
	return ^uint16(sum)
}

// millisUntil rounds up, and is never negative.
func millisUntil(deadline time.Time) int64 {
	return max((time.Until(deadline) + time.Millisecond - 1).Milliseconds(), 0)
}
