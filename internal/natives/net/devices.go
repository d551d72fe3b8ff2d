//go:build linux

package net

import (
	"encoding/binary"
	gonet "net"
	"net/netip"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// device is a network interface that has addresses, or an alias of one, such as eth0:1.
type device struct {
	name     string
	index    int32
	bindings []binding
	aliases  []*device
}

// binding is an address of a device.
type binding struct {
	ip, broadcast netip.Addr // broadcast is invalid if there is none
	prefixLength  uint8
}

// devices asks the kernel for all addresses, since Go's net package tells neither aliases nor broadcast addresses.
// As in HotSpot, devices and their addresses come in the reverse of the kernel's order.
func devices(withIPv6 bool) ([]*device, error) {
	links, err := gonet.Interfaces()
	if err != nil {
		return nil, err
	}
	dump, err := syscall.NetlinkRIB(unix.RTM_GETADDR, unix.AF_UNSPEC)
	if err != nil {
		return nil, err
	}
	messages, err := syscall.ParseNetlinkMessage(dump)
	var found []*device
	for _, message := range messages {
		var header unix.IfAddrmsg
		if _, err := binary.Decode(message.Data, binary.NativeEndian, &header); err != nil || message.Header.Type != unix.RTM_NEWADDR {
			continue
		}
		at := slices.IndexFunc(links, func(link gonet.Interface) bool { return link.Index == int(header.Index) })
		if at < 0 || header.Family != unix.AF_INET && (header.Family != unix.AF_INET6 || !withIPv6) {
			continue
		}
		b, label := parseBinding(&message)
		b.prefixLength = header.Prefixlen
		if b.ip.Is4() && !b.broadcast.IsValid() && links[at].Flags&gonet.FlagBroadcast != 0 {
			b.broadcast = netip.IPv4Unspecified()
		}
		d := addBinding(&found, links[at].Name, int32(header.Index), b)
		if strings.Contains(label, ":") {
			addBinding(&d.aliases, label, d.index, b)
		}
	}
	return found, err
}

func parseBinding(message *syscall.NetlinkMessage) (b binding, label string) {
	attributes, _ := syscall.ParseNetlinkRouteAttr(message) // the kernel's are well formed
	for _, attribute := range attributes {
		switch attribute.Attr.Type {
		case unix.IFA_ADDRESS, unix.IFA_LOCAL: // on a point-to-point link the first is the peer's, and the second follows it
			b.ip, _ = netip.AddrFromSlice(attribute.Value)
		case unix.IFA_BROADCAST:
			b.broadcast, _ = netip.AddrFromSlice(attribute.Value)
		case unix.IFA_LABEL:
			label = unix.ByteSliceToString(attribute.Value)
		}
	}
	return b, label
}

func addBinding(list *[]*device, name string, index int32, b binding) *device {
	at := slices.IndexFunc(*list, func(d *device) bool { return d.name == name })
	if at < 0 {
		*list, at = slices.Insert(*list, 0, &device{name: name, index: index}), 0
	}
	d := (*list)[at]
	d.bindings = slices.Insert(d.bindings, 0, b)
	return d
}

func (d *device) has(ip netip.Addr) bool {
	return slices.ContainsFunc(d.bindings, func(b binding) bool { return b.ip == ip })
}
