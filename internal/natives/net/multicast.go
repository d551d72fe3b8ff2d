//go:build linux

package net

import (
	"cmp"
	"encoding/binary"
	"net/netip"
	"slices"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/natives/posix"
)

// Membership is a socket's interest in a multicast group on one interface.
type Membership struct {
	Group  netip.Addr
	Source netip.Addr // the only sender that it is about; invalid for all
	Local  netip.Addr // an IPv4 group's interface may be named by an address
	Index  int32      // any group's may be named by its index
}

// Join joins the group or, if join is false, leaves it.
func (m Membership) Join(fd int, join bool) error {
	switch {
	case m.Group.Is4() && m.Source.IsValid():
		return m.set(fd, join, unix.IP_ADD_SOURCE_MEMBERSHIP, unix.IP_DROP_SOURCE_MEMBERSHIP)
	case m.Group.Is4():
		return m.set(fd, join, unix.IP_ADD_MEMBERSHIP, unix.IP_DROP_MEMBERSHIP)
	case m.Source.IsValid():
		return m.set(fd, join, unix.MCAST_JOIN_SOURCE_GROUP, unix.MCAST_LEAVE_SOURCE_GROUP)
	}
	return m.set(fd, join, unix.IPV6_JOIN_GROUP, unix.IPV6_LEAVE_GROUP)
}

// Block shuts out the source or, if block is false, lets it in again.
func (m Membership) Block(fd int, block bool) error {
	if m.Group.Is4() {
		return m.set(fd, block, unix.IP_BLOCK_SOURCE, unix.IP_UNBLOCK_SOURCE)
	}
	return m.set(fd, block, unix.MCAST_BLOCK_SOURCE, unix.MCAST_UNBLOCK_SOURCE)
}

func (m Membership) set(fd int, on bool, option, opposite int) error {
	level := unix.IPPROTO_IPV6
	if m.Group.Is4() {
		level = unix.IPPROTO_IP
	}
	if !on {
		option = opposite
	}
	return unix.SetsockoptString(fd, level, option, string(m.request()))
}

// request lays the membership out as an ip_mreq_source, an ip_mreqn, a group_source_req or an ipv6_mreq.
func (m Membership) request() []byte {
	index, local := binary.NativeEndian.AppendUint32(nil, uint32(m.Index)), cmp.Or(m.Local, netip.IPv4Unspecified())
	switch {
	case m.Group.Is4() && m.Source.IsValid():
		return slices.Concat(m.Group.AsSlice(), local.AsSlice(), m.Source.AsSlice())
	case m.Group.Is4():
		return slices.Concat(m.Group.AsSlice(), local.AsSlice(), index)
	case m.Source.IsValid():
		group, source := posix.InternetAddress(m.Group, 0, 0), posix.InternetAddress(m.Source, 0, 0)
		return slices.Concat(index, make([]byte, 4), group.Storage(), source.Storage())
	}
	return slices.Concat(m.Group.AsSlice(), index)
}
