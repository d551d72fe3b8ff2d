//go:build linux

package net

import (
	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// Option names a socket option whose value Java sees as an int.
type Option struct{ Level, Name int }

// Get returns the option's value. That of SO_LINGER is -1 when it is off.
func (o Option) Get(fd int) (int32, error) {
	if o == (Option{unix.SOL_SOCKET, unix.SO_LINGER}) {
		linger, err := unix.GetsockoptLinger(fd, o.Level, o.Name)
		if linger.Onoff == 0 {
			return -1, err
		}
		return linger.Linger, err
	}
	value, err := unix.GetsockoptInt(fd, o.Level, o.Name)
	if o == (Option{unix.SOL_SOCKET, unix.SO_SNDBUF}) || o == (Option{unix.SOL_SOCKET, unix.SO_RCVBUF}) {
		value /= 2 // Linux doubles the size that it is given
	}
	return int32(value), err
}

// Set is the inverse of Get.
func (o Option) Set(fd int, value int32) error {
	switch o {
	case Option{unix.SOL_SOCKET, unix.SO_LINGER}:
		var linger unix.Linger
		if value >= 0 {
			linger = unix.Linger{Onoff: 1, Linger: value}
		}
		return unix.SetsockoptLinger(fd, o.Level, o.Name, &linger)
	case Option{unix.IPPROTO_IP, unix.IP_TOS}:
		value &= 0xfe // RFC 1349 reserves the lowest bit
	}
	return unix.SetsockoptInt(fd, o.Level, o.Name, int(value))
}

// ReusePortAvailable is the native that says whether the kernel has SO_REUSEPORT.
func ReusePortAvailable() vm.Func { return supports(Option{unix.SOL_SOCKET, unix.SO_REUSEPORT}) }

func supports(o Option) vm.Func {
	return vm.Func0(func(*vm.Thread) (bool, error) {
		fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		if err != nil {
			return false, nil
		}
		defer func() { _ = unix.Close(fd) }()
		_, err = o.Get(fd)
		return err == nil, nil
	})
}

func extendedOptionNatives() []vm.Native {
	probes := Option{unix.SOL_TCP, unix.TCP_KEEPCNT}
	idle := Option{unix.SOL_TCP, unix.TCP_KEEPIDLE}
	interval := Option{unix.SOL_TCP, unix.TCP_KEEPINTVL}
	quickAck := Option{unix.SOL_TCP, unix.TCP_QUICKACK}
	napi := Option{unix.SOL_SOCKET, unix.SO_INCOMING_NAPI_ID}
	return []vm.Native{
		{Method: "keepAliveOptionsSupported0", Func: supports(idle)},
		{Method: "getTcpKeepAliveProbes0", Func: vm.Func1(probes.get)},
		{Method: "setTcpKeepAliveProbes0", Func: vm.Void2(probes.set)},
		{Method: "getTcpKeepAliveTime0", Func: vm.Func1(idle.get)},
		{Method: "setTcpKeepAliveTime0", Func: vm.Void2(idle.set)},
		{Method: "getTcpKeepAliveIntvl0", Func: vm.Func1(interval.get)},
		{Method: "setTcpKeepAliveIntvl0", Func: vm.Void2(interval.set)},
		{Method: "quickAckSupported0", Func: supports(quickAck)},
		{Method: "getQuickAck0", Func: vm.Func1(func(t *vm.Thread, fd int32) (bool, error) {
			value, err := quickAck.get(t, fd)
			return value != 0, err
		})},
		{Method: "setQuickAck0", Func: vm.Void2(func(t *vm.Thread, fd int32, on bool) error {
			return quickAck.set(t, fd, vm.Bool(on).Int())
		})},
		{Method: "incomingNapiIdSupported0", Func: supports(napi)},
		{Method: "getIncomingNapiId0", Func: vm.Func1(napi.get)},
		{Method: "getSoPeerCred0", Func: vm.Func1(peerCredentials)},
		{Method: "getIpDontFragment0", Func: vm.Func2(dontFragment)},
		{Method: "setIpDontFragment0", Func: vm.Void3(setDontFragment)},
	}
}

func (o Option) get(_ *vm.Thread, fd int32) (int32, error) {
	value, err := o.Get(int(fd))
	return value, optionError(err)
}

func (o Option) set(_ *vm.Thread, fd, value int32) error {
	return optionError(o.Set(int(fd), value))
}

func optionError(err error) error {
	if err == unix.ENOPROTOOPT {
		return meta.Throw(meta.UnsupportedOperationException, "unsupported socket option")
	}
	return posix.Throw(SocketException, err)
}

// peerCredentials returns the peer's user in the high half, and its group in the low.
func peerCredentials(_ *vm.Thread, fd int32) (int64, error) {
	peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err == nil && int32(peer.Uid) == -1 {
		err = unix.ENOTCONN
	}
	return int64(peer.Uid)<<32 | int64(peer.Gid), optionError(err)
}

// pathDiscovery is the option behind IP_DONTFRAGMENT. Its values are the same for both protocols.
func pathDiscovery(ipv6 bool) Option {
	if ipv6 {
		return Option{unix.IPPROTO_IPV6, unix.IPV6_MTU_DISCOVER}
	}
	return Option{unix.IPPROTO_IP, unix.IP_MTU_DISCOVER}
}

func dontFragment(t *vm.Thread, fd int32, ipv6 bool) (bool, error) {
	value, err := pathDiscovery(ipv6).get(t, fd)
	return value == unix.IP_PMTUDISC_DO, err
}

func setDontFragment(t *vm.Thread, fd int32, on, ipv6 bool) error {
	value := int32(unix.IP_PMTUDISC_DONT)
	if on {
		value = unix.IP_PMTUDISC_DO
	}
	if err := pathDiscovery(ipv6).set(t, fd, value); err != nil || !ipv6 {
		return err
	}
	return pathDiscovery(false).set(t, fd, value) // for what the socket sends to mapped addresses
}
