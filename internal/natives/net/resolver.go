//go:build linux

package net

import (
	"cmp"
	"errors"
	gonet "net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// Names are resolved by Go's resolver, which follows /etc/nsswitch.conf, /etc/hosts and /etc/resolv.conf.

const unknownHostException = "java/net/UnknownHostException"

// The characteristics of an InetAddressResolver.LookupPolicy.
const (
	wantIPv4 = 1 << iota
	wantIPv6
	ipv4First
	ipv6First
)

var addressPreference = &vm.Field[int32]{Class: "java/net/InetAddress", Name: "preferIPv6Address"} // JDK 17

// resolverNatives are those of both implementations, which differ in the look-up that is given no policy.
func resolverNatives(lookupByDefault func(t *vm.Thread, resolver, host heap.Ref) (heap.Ref, error)) []vm.Native {
	return []vm.Native{
		{Method: "getLocalHostName", Func: vm.Func1(localHostName)},
		{Method: "lookupAllHostAddr", Func: vm.Func2(lookupByDefault)},
		{Method: "lookupAllHostAddr", Func: vm.Func3(lookup)},
		{Method: "getHostByAddr", Func: vm.Func2(reverseLookup)},
		{Method: "isReachable0", Func: vm.Func5(func(t *vm.Thread, resolver, to heap.Ref, millis int32, from heap.Ref, ttl int32) (bool, error) {
			return isReachable(t, resolver, to, 0, millis, from, ttl, 0)
		})},
		{Method: "isReachable0", Func: vm.Func7(isReachable)},
	}
}

func localHostName(t *vm.Thread, _ heap.Ref) (heap.Ref, error) {
	name, _ := os.Hostname()
	return t.NewString(cmp.Or(name, "localhost"))
}

// fallbackDomain returns what follows the first dot in the host's name, or null.
func fallbackDomain(t *vm.Thread) (heap.Ref, error) {
	name, _ := os.Hostname()
	if _, domain, ok := strings.Cut(name, "."); ok {
		return t.NewString(domain)
	}
	return heap.Null, nil
}

func lookupIPv4(t *vm.Thread, resolver, host heap.Ref) (heap.Ref, error) {
	return lookup(t, resolver, host, wantIPv4)
}

func lookupPreferred(t *vm.Thread, resolver, host heap.Ref) (heap.Ref, error) {
	order := [...]int32{ipv4First, ipv6First, 0}[addressPreference.Get(t, heap.Null)]
	return lookup(t, resolver, host, wantIPv4|wantIPv6|order)
}

func lookup(t *vm.Thread, _, host heap.Ref, policy int32) (heap.Ref, error) {
	name, err := posix.Encode(t, host)
	if err != nil {
		return heap.Null, err
	}
	network := [...]string{0: "ip", wantIPv4: "ip4", wantIPv6: "ip6", wantIPv4 | wantIPv6: "ip"}[policy&(wantIPv4|wantIPv6)]
	found, err := posix.Get(t, func() ([]netip.Addr, error) {
		ctx, cancel := t.UntilAborting()
		defer cancel()
		return gonet.DefaultResolver.LookupNetIP(ctx, network, name)
	})
	if err != nil {
		reason := "Name or service not known" // the words of gai_strerror
		if failure, ok := errors.AsType[*gonet.DNSError](err); ok && !failure.IsNotFound {
			reason = "Temporary failure in name resolution"
		}
		return heap.Null, meta.Throw(unknownHostException, t.Symbol(host)+": "+reason)
	}
	return vm.NewArrayFrom(t, "java/net/InetAddress", arrange(found, policy), func(ip netip.Addr) (heap.Ref, error) {
		return newAddress(t, host, ip, scopeOf(ip))
	})
}

// arrange drops repeated addresses, and moves those of the protocol that the policy prefers to the front.
func arrange(found []netip.Addr, policy int32) []netip.Addr {
	var first, rest []netip.Addr
	for _, ip := range found {
		ip = ip.Unmap()
		group := &rest
		if ip.Is4() && policy&ipv4First != 0 || ip.Is6() && policy&ipv6First != 0 {
			group = &first
		}
		if !slices.Contains(*group, ip) {
			*group = append(*group, ip)
		}
	}
	return append(first, rest...)
}

// scopeOf returns the index of the interface that an address's zone names, or 0.
func scopeOf(ip netip.Addr) int32 {
	if device, err := gonet.InterfaceByName(ip.Zone()); err == nil {
		return int32(device.Index)
	}
	index, _ := strconv.Atoi(ip.Zone())
	return int32(index)
}

func reverseLookup(t *vm.Thread, _, address heap.Ref) (heap.Ref, error) {
	ip := IPOfBytes(t, address).String()
	names, _ := posix.Get(t, func() ([]string, error) {
		ctx, cancel := t.UntilAborting()
		defer cancel()
		return gonet.DefaultResolver.LookupAddr(ctx, ip)
	})
	if len(names) == 0 {
		return heap.Null, meta.Throw(unknownHostException, "")
	}
	return t.NewString(strings.TrimSuffix(names[0], "."))
}
