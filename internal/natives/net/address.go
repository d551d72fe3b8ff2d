//go:build linux

package net

import (
	"cmp"
	"encoding/binary"
	"net/netip"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

const (
	inetHolder  = "java/net/InetAddress$InetAddressHolder"
	inet6Holder = "java/net/Inet6Address$Inet6AddressHolder"
	familyIPv4  = 1 // InetAddress.IPv4
)

var (
	addressHolder = &vm.RefField{Class: "java/net/InetAddress", Name: "holder"}
	holderFamily  = &vm.Field[int32]{Class: inetHolder, Name: "family"}
	holderAddress = &vm.Field[int32]{Class: inetHolder, Name: "address"}

	address6Holder   = &vm.RefField{Class: "java/net/Inet6Address", Name: "holder6"}
	holder6Address   = &vm.RefField{Class: inet6Holder, Name: "ipaddress"}
	holder6Scope     = &vm.Field[int32]{Class: inet6Holder, Name: "scope_id"}
	holder6Interface = &vm.RefField{Class: inet6Holder, Name: "scope_ifname"}

	newInet4 = &vm.MethodName{Class: "java/net/Inet4Address", Name: "<init>", Descriptor: "(Ljava/lang/String;I)V"}
	newInet6 = &vm.MethodName{Class: "java/net/Inet6Address", Name: "<init>", Descriptor: "(Ljava/lang/String;[BI)V"}
)

// IPv4 returns the address that the library holds in an int.
func IPv4(address int32) netip.Addr {
	return netip.AddrFrom4([4]byte{byte(address >> 24), byte(address >> 16), byte(address >> 8), byte(address)})
}

// IPv4Bits is the inverse of IPv4.
func IPv4Bits(address [4]byte) int32 { return int32(binary.BigEndian.Uint32(address[:])) }

// IPOfBytes returns the address in a byte[] of 4 or 16 elements, and an invalid one for null.
func IPOfBytes(t *vm.Thread, array heap.Ref) (ip netip.Addr) {
	if array != heap.Null {
		ip, _ = netip.AddrFromSlice(t.Bytes(array))
	}
	return ip
}

// ipOf returns the address in an InetAddress, which is not null, with its scope.
func ipOf(t *vm.Thread, address heap.Ref) (ip netip.Addr, scope int32) {
	holder := addressHolder.Get(t, address)
	if holderFamily.Get(t, holder) == familyIPv4 {
		return IPv4(holderAddress.Get(t, holder)), 0
	}
	holder = address6Holder.Get(t, address)
	return IPOfBytes(t, holder6Address.Get(t, holder)), holder6Scope.Get(t, holder)
}

// newAddress returns an InetAddress. The host's name may be null, and the scope 0.
func newAddress(t *vm.Thread, host heap.Ref, ip netip.Addr, scope int32) (heap.Ref, error) {
	if ip.Is4() {
		return newInet4.New(t, vm.Object(host), vm.Int(IPv4Bits(ip.As4())))
	}
	address, err := t.NewBytes(ip.AsSlice())
	if err != nil {
		return heap.Null, err
	}
	return newInet6.New(t, vm.Object(host), vm.Object(address), vm.Int(cmp.Or(scope, -1)))
}

// InetAddress returns the host of a socket's address.
func InetAddress(t *vm.Thread, address *posix.SocketAddress) (heap.Ref, error) {
	ip, scope := address.IP()
	return newAddress(t, heap.Null, ip, scope)
}
