//go:build linux

// Package net supplies the natives of java.net, sun.net and jdk.net: addresses, name resolution, network interfaces,
// socket options, and the sockets that JDK 17 keeps from before NIO. It also has what all sockets share.
//
// It imports posix, vm and what lies below them.
package net

import (
	"fmt"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// Library is the natives of this package, with the state that they keep for one VM.
type Library struct {
	stack Stack
	plain plainSockets
}

// New returns the natives for one VM.
func New() *Library { return &Library{} }

// Natives implements vm.Library.
func (l *Library) Natives(class string) []vm.Native {
	switch class {
	case "java/net/InetAddress", "java/net/Inet4Address", "java/net/Inet6Address", "java/net/InetAddressImplFactory":
		return []vm.Native{
			{Method: "init()V", Func: vm.Nothing()},
			{Method: "isIPv4Available", Func: vm.Func0(func(*vm.Thread) (bool, error) { return hasFamily(unix.AF_INET), nil })},
			{Method: "isIPv6Supported", Func: vm.Func0(l.stack.HasIPv6)},
		}
	case "java/net/Inet4AddressImpl":
		return resolverNatives(lookupIPv4)
	case "java/net/Inet6AddressImpl":
		return resolverNatives(lookupPreferred)
	case "java/net/NetworkInterface":
		return l.interfaceNatives()
	case "java/net/AbstractPlainSocketImpl", "java/net/AbstractPlainDatagramSocketImpl":
		return []vm.Native{{Method: "isReusePortAvailable0", Func: ReusePortAvailable()}}
	case "java/net/PlainSocketImpl", "java/net/SocketInputStream", "java/net/SocketOutputStream", "java/net/SocketCleanable":
		return l.plainStreamNatives()
	case "java/net/PlainDatagramSocketImpl":
		return l.plainDatagramNatives()
	case "java/net/DatagramPacket":
		return []vm.Native{{Method: "init", Func: vm.Nothing()}}
	case "jdk/net/LinuxSocketOptions":
		return extendedOptionNatives()
	case "sun/net/PortConfig":
		return []vm.Native{{Method: "getLower0", Func: ephemeralPort(0)}, {Method: "getUpper0", Func: ephemeralPort(1)}}
	case "sun/net/dns/ResolverConfigurationImpl":
		return []vm.Native{{Method: "fallbackDomain0", Func: vm.Func0(fallbackDomain)}}
	case "sun/net/sdp/SdpSupport":
		sdp := vm.Unsupported("the Sockets Direct Protocol")
		return []vm.Native{{Method: "create0", Func: sdp}, {Method: "convert0", Func: sdp}}
	case "sun/net/spi/DefaultProxySelector":
		// A desktop's proxy settings are read through GNOME's shared libraries. These are the answers where they are missing.
		return []vm.Native{{Method: "init", Func: posix.Bool(false)}, {Method: "getSystemProxies", Func: vm.Returns(vm.Object(heap.Null))}}
	}
	return nil
}

// ephemeralPort makes a native for one end of the range from which the kernel picks ports, or -1 if it is unknown.
func ephemeralPort(end int) vm.Func {
	return vm.Func0(func(t *vm.Thread) (int32, error) {
		var ends [2]int32
		text, _ := posix.ReadFile(t, "/proc/sys/net/ipv4/ip_local_port_range")
		if _, err := fmt.Sscan(text, &ends[0], &ends[1]); err != nil {
			return -1, nil
		}
		return ends[end], nil
	})
}
