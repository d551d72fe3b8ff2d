//go:build linux

package net

import (
	"cmp"
	"net/netip"
	"slices"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

const datagramPacket = "java/net/DatagramPacket"

var (
	datagramDescriptor = &vm.RefField{Class: "java/net/DatagramSocketImpl", Name: "fd"}
	datagramLocalPort  = &vm.Field[int32]{Class: "java/net/DatagramSocketImpl", Name: "localPort"}
	datagramTimeout    = &vm.Field[int32]{Class: "java/net/AbstractPlainDatagramSocketImpl", Name: "timeout"}
	datagramConnected  = &vm.Field[bool]{Class: "java/net/AbstractPlainDatagramSocketImpl", Name: "connected"}

	packetBuffer   = &vm.RefField{Class: datagramPacket, Name: "buf"}
	packetOffset   = &vm.Field[int32]{Class: datagramPacket, Name: "offset"}
	packetLength   = &vm.Field[int32]{Class: datagramPacket, Name: "length"}
	packetCapacity = &vm.Field[int32]{Class: datagramPacket, Name: "bufLength"}
	packetAddress  = &vm.RefField{Class: datagramPacket, Name: "address"}
	packetPort     = &vm.Field[int32]{Class: datagramPacket, Name: "port"}

	booleanValue = &vm.Field[bool]{Class: "java/lang/Boolean", Name: "value"}
	boxBoolean   = &vm.MethodName{Class: "java/lang/Boolean", Name: "valueOf", Descriptor: "(Z)Ljava/lang/Boolean;"}
	boxInteger   = &vm.MethodName{Class: "java/lang/Integer", Name: "valueOf", Descriptor: "(I)Ljava/lang/Integer;"}
)

func (l *Library) plainDatagramNatives() []vm.Native {
	return []vm.Native{
		{Method: "init", Func: vm.Nothing()},
		{Method: "datagramSocketCreate", Func: vm.Void1(l.createDatagram)},
		{Method: "datagramSocketClose", Func: vm.Void1(func(t *vm.Thread, socket heap.Ref) error {
			return l.plain.close(t, datagramDescriptor.Get(t, socket), false)
		})},
		{Method: "bind0", Func: vm.Void3(l.bindDatagram)},
		{Method: "connect0", Func: vm.Void3(l.connectDatagram)},
		{Method: "disconnect0", Func: vm.Void2(disconnectDatagram)},
		{Method: "send0", Func: vm.Void2(l.sendPacket)},
		{Method: "receive0", Func: vm.Void2(func(t *vm.Thread, socket, packet heap.Ref) error {
			return l.receivePacket(t, socket, packet, 0, "Receive")
		})},
		{Method: "peekData", Func: vm.Func2(func(t *vm.Thread, socket, packet heap.Ref) (int32, error) {
			err := l.receivePacket(t, socket, packet, unix.MSG_PEEK, "Peek")
			return packetPort.Get(t, packet), err
		})},
		{Method: "peek", Func: vm.Func2(l.peekSender)},
		{Method: "dataAvailable", Func: vm.Func1(func(t *vm.Thread, socket heap.Ref) (int32, error) {
			if n, err := posix.Pending(datagramFD(t, socket)); err == nil {
				return n, nil
			}
			return -1, nil
		})},
		{Method: "getTimeToLive", Func: vm.Func1(getTimeToLive[int32])},
		{Method: "getTTL", Func: vm.Func1(getTimeToLive[int8])},
		{Method: "setTimeToLive", Func: vm.Void2(setTimeToLive[int32])},
		{Method: "setTTL", Func: vm.Void2(setTimeToLive[int8])},
		{Method: "join", Func: joining(true)},
		{Method: "leave", Func: joining(false)},
		{Method: "socketGetOption", Func: vm.Func2(l.datagramOption)},
		{Method: "socketSetOption0", Func: vm.Void3(l.setDatagramOption)},
	}
}

func datagramFD(t *vm.Thread, socket heap.Ref) int {
	return posix.FD(t, datagramDescriptor.Get(t, socket))
}

func (l *Library) createDatagram(t *vm.Thread, socket heap.Ref) error {
	fd, err := l.stack.Socket(t, true, false, false)
	if err != nil {
		return err
	}
	posix.SetFD(t, datagramDescriptor.Get(t, socket), int(fd))
	return Exception(Option{unix.SOL_SOCKET, unix.SO_BROADCAST}.Set(int(fd), 1))
}

func (l *Library) bindDatagram(t *vm.Thread, socket heap.Ref, port int32, host heap.Ref) error {
	port, err := l.bindPlain(t, datagramFD(t, socket), host, port)
	if err == nil {
		datagramLocalPort.Set(t, socket, port)
	}
	return err
}

func (l *Library) connectDatagram(t *vm.Thread, socket, host heap.Ref, port int32) error {
	address, err := l.stack.Address(t, host, port, true)
	if err != nil {
		return err
	}
	return plainException(address.Connect(datagramFD(t, socket)), "Connect")
}

// disconnectDatagram binds the socket again if the kernel had chosen its port, which it then takes back.
func disconnectDatagram(t *vm.Thread, socket heap.Ref, _ int32) error {
	fd := datagramFD(t, socket)
	_ = new(posix.SocketAddress).Connect(fd) // the method declares no exception
	if local, err := posix.LocalAddress(fd); err == nil && local.Port() == 0 {
		local.SetPort(datagramLocalPort.Get(t, socket))
		_ = local.Bind(fd)
	}
	return nil
}

func packetException(err error, operation string) error {
	if err == unix.ECONNREFUSED {
		return meta.Throw(PortUnreachableException, "ICMP Port Unreachable")
	}
	return plainException(err, operation)
}

// contents returns a packet's bytes, as many as the given field says.
func contents(t *vm.Thread, packet heap.Ref, length *vm.Field[int32]) ([]byte, error) {
	return posix.Region(t, packetBuffer.Get(t, packet), packetOffset.Get(t, packet), length.Get(t, packet))
}

func (l *Library) sendPacket(t *vm.Thread, socket, packet heap.Ref) error {
	var to posix.SocketAddress
	data, err := contents(t, packet, packetLength)
	if err == nil && !datagramConnected.Get(t, socket) {
		to, err = l.stack.Address(t, packetAddress.Get(t, packet), packetPort.Get(t, packet), true)
	}
	if err != nil {
		return err
	}
	fd := datagramFD(t, socket)
	_, err = l.plain.call(t, fd, func() (int, error) { return to.Send(fd, data) })
	return packetException(err, "sendto")
}

func (l *Library) receiveFrom(t *vm.Thread, socket heap.Ref, into []byte, flags int) (from posix.SocketAddress, n int, err error) {
	fd := datagramFD(t, socket)
	n, err = l.plain.whenReadable(t, fd, datagramTimeout.Get(t, socket), func() (int, error) {
		return from.Receive(fd, into, flags|unix.MSG_DONTWAIT)
	})
	return from, n, err
}

func (l *Library) receivePacket(t *vm.Thread, socket, packet heap.Ref, flags int, operation string) error {
	into, err := contents(t, packet, packetCapacity)
	if err != nil {
		return err
	}
	from, n, err := l.receiveFrom(t, socket, into, flags)
	if err != nil {
		return packetException(err, operation)
	}
	host, err := InetAddress(t, &from)
	packetAddress.Set(t, packet, host)
	packetPort.Set(t, packet, from.Port())
	packetLength.Set(t, packet, int32(n))
	return err
}

// peekSender returns the next packet's port, and stores its host in an InetAddress if that is an IPv4 one.
func (l *Library) peekSender(t *vm.Thread, socket, host heap.Ref) (int32, error) {
	from, _, err := l.receiveFrom(t, socket, nil, unix.MSG_PEEK)
	if ip, _ := from.IP(); ip.Is4() {
		holderAddress.Set(t, addressHolder.Get(t, host), IPv4Bits(ip.As4()))
	}
	return from.Port(), packetException(err, "Peek")
}

func getTimeToLive[T int8 | int32](t *vm.Thread, socket heap.Ref) (T, error) {
	hops, err := timeToLive.get(datagramFD(t, socket))
	return T(hops), err
}

func setTimeToLive[T int8 | int32](t *vm.Thread, socket heap.Ref, hops T) error {
	return timeToLive.set(datagramFD(t, socket), int32(uint8(hops)))
}

// joining makes a native that joins or leaves a group on a NetworkInterface, or on the socket's own for null.
func joining(join bool) vm.Func {
	return vm.Void3(func(t *vm.Thread, socket, group, device heap.Ref) error {
		fd := datagramFD(t, socket)
		m := multicastInterface(fd)
		if device != heap.Null {
			m = Membership{Index: interfaceIndex.Get(t, device)}
		}
		m.Group, _ = ipOf(t, group)
		return posix.ThrowDetailed(SocketException, m.Join(fd, join), "setsockopt failed")
	})
}

// multicastInterface returns the interface from which a socket sends to groups, as far as it has been set.
func multicastInterface(fd int) Membership {
	index, _ := Option{unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF}.Get(fd)
	local, _ := unix.GetsockoptInet4Addr(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF)
	return Membership{Index: max(index, 0), Local: netip.AddrFrom4(local)}
}

// setMulticastInterface is given the interface's IPv4 address, if it has one.
func setMulticastInterface(fd int, index int32, local netip.Addr) error {
	request := unix.IPMreqn{Ifindex: index}
	if local.Is4() {
		request.Address = local.As4()
	}
	err := unix.SetsockoptIPMreqn(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF, &request)
	if err == nil && isIPv6(fd) {
		err = Option{unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF}.Set(fd, index)
	}
	return plainException(err, "setsockopt")
}

func (l *Library) datagramOption(t *vm.Thread, socket heap.Ref, id int32) (heap.Ref, error) {
	fd := datagramFD(t, socket)
	switch id {
	case optionBindAddress:
		return localHost(t, fd)
	case optionMulticastAddress:
		return newAddress(t, heap.Null, multicastInterface(fd).Local, 0)
	case optionMulticastDevice:
		m := multicastInterface(fd)
		return l.findInterface(t, func(d *device) bool { return d.index == m.Index || d.has(m.Local) })
	}
	option, err := findOption(id)
	if err != nil {
		return heap.Null, err
	}
	value, err := option.get(fd)
	if err != nil {
		return heap.Null, err
	}
	box, argument := boxInteger, vm.Int(value)
	if !option.numeric {
		box, argument = boxBoolean, vm.Bool(value != 0 != (id == optionMulticastLoop))
	}
	boxed, err := box.Call(t, argument)
	return boxed.Ref(), err
}

func (l *Library) setDatagramOption(t *vm.Thread, socket heap.Ref, id int32, value heap.Ref) error {
	fd := datagramFD(t, socket)
	if id == optionMulticastAddress || id == optionMulticastDevice {
		return l.chooseMulticastInterface(t, fd, id, value)
	}
	option, err := findOption(id)
	switch {
	case err != nil:
		return err
	case option.numeric:
		return option.set(fd, integerValue.Get(t, value))
	}
	return option.set(fd, vm.Bool(booleanValue.Get(t, value) != (id == optionMulticastLoop)).Int())
}

// chooseMulticastInterface is given an InetAddress or a NetworkInterface, as the option says.
func (l *Library) chooseMulticastInterface(t *vm.Thread, fd int, id int32, choice heap.Ref) error {
	var chosen func(*device, binding) bool
	if id == optionMulticastAddress {
		ip, _ := ipOf(t, choice)
		chosen = func(_ *device, b binding) bool { return b.ip == ip }
	} else {
		index := interfaceIndex.Get(t, choice)
		chosen = func(d *device, _ binding) bool { return d.index == index }
	}
	all, err := l.devices(t)
	for _, d := range all {
		for _, b := range slices.Backward(d.bindings) { // IPv4 comes first
			if chosen(d, b) {
				return setMulticastInterface(fd, d.index, b.ip)
			}
		}
	}
	return cmp.Or(err, meta.Throw(SocketException, "bad argument for IP_MULTICAST_IF: address not bound to any interface"))
}
