//go:build linux

package nio

import (
	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/net"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// The library knows the platform's levels and names for socket options.
func optionNatives() []vm.Native {
	return []vm.Native{
		{Method: "getIntOption0", Func: vm.Func4(func(t *vm.Thread, descriptor heap.Ref, _ bool, level, name int32) (int32, error) {
			return getOption(t, descriptor, net.Option{Level: int(level), Name: int(name)})
		})},
		{Method: "setIntOption0", Func: vm.Void6(func(t *vm.Thread, descriptor heap.Ref, _ bool, level, name, value int32, _ bool) error {
			return setOption(t, descriptor, net.Option{Level: int(level), Name: int(name)}, value)
		})},
	}
}

func getOption(t *vm.Thread, descriptor heap.Ref, option net.Option) (int32, error) {
	value, err := option.Get(posix.FD(t, descriptor))
	return value, posix.Throw(net.SocketException, err)
}

func setOption(t *vm.Thread, descriptor heap.Ref, option net.Option, value int32) error {
	return posix.Throw(net.SocketException, option.Set(posix.FD(t, descriptor), value))
}

func multicastNatives() []vm.Native {
	interface6 := net.Option{Level: unix.IPPROTO_IPV6, Name: unix.IPV6_MULTICAST_IF}
	return []vm.Native{
		{Method: "canIPv6SocketJoinIPv4Group0", Func: posix.Bool(true)},
		{Method: "canJoin6WithIPv4Group0", Func: posix.Bool(false)},
		{Method: "joinOrDrop4", Func: changing4(net.Membership.Join)},
		{Method: "blockOrUnblock4", Func: changing4(net.Membership.Block)},
		{Method: "joinOrDrop6", Func: changing6(net.Membership.Join)},
		{Method: "blockOrUnblock6", Func: changing6(net.Membership.Block)},
		{Method: "getInterface4", Func: vm.Func1(func(t *vm.Thread, descriptor heap.Ref) (int32, error) {
			local, err := unix.GetsockoptInet4Addr(posix.FD(t, descriptor), unix.IPPROTO_IP, unix.IP_MULTICAST_IF)
			return net.IPv4Bits(local), net.Exception(err)
		})},
		{Method: "setInterface4", Func: vm.Void2(func(t *vm.Thread, descriptor heap.Ref, local int32) error {
			return net.Exception(unix.SetsockoptInet4Addr(posix.FD(t, descriptor), unix.IPPROTO_IP, unix.IP_MULTICAST_IF, net.IPv4(local).As4()))
		})},
		{Method: "getInterface6", Func: vm.Func1(func(t *vm.Thread, descriptor heap.Ref) (int32, error) {
			return getOption(t, descriptor, interface6)
		})},
		{Method: "setInterface6", Func: vm.Void2(func(t *vm.Thread, descriptor heap.Ref, index int32) error {
			return setOption(t, descriptor, interface6, index)
		})},
	}
}

// membershipChange is Join or Block.
type membershipChange func(m net.Membership, fd int, on bool) error

func (change membershipChange) apply(t *vm.Thread, descriptor heap.Ref, m net.Membership, on bool) (int32, error) {
	err := change(m, posix.FD(t, descriptor), on)
	if on && (err == unix.ENOPROTOOPT || err == unix.EOPNOTSUPP) {
		return statusUnavailable, nil
	}
	return 0, net.Exception(err)
}

func changing4(change membershipChange) vm.Func {
	return vm.Func5(func(t *vm.Thread, on bool, descriptor heap.Ref, group, local, source int32) (int32, error) {
		m := net.Membership{Group: net.IPv4(group), Local: net.IPv4(local)}
		if source != 0 {
			m.Source = net.IPv4(source)
		}
		return change.apply(t, descriptor, m, on)
	})
}

func changing6(change membershipChange) vm.Func {
	return vm.Func5(func(t *vm.Thread, on bool, descriptor, group heap.Ref, index int32, source heap.Ref) (int32, error) {
		return change.apply(t, descriptor, net.Membership{Group: net.IPOfBytes(t, group), Source: net.IPOfBytes(t, source), Index: index}, on)
	})
}
