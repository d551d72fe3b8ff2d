//go:build linux

package net

import (
	"fmt"
	"net/netip"
	"testing"
)

func TestAddressesAreArrangedByPolicy(t *testing.T) {
	var found []netip.Addr
	for _, text := range []string{"::1", "127.0.0.1", "::2", "::ffff:127.0.0.1"} {
		found = append(found, netip.MustParseAddr(text))
	}
	for policy, want := range map[int32]string{
		0:         "[::1 127.0.0.1 ::2]",
		ipv4First: "[127.0.0.1 ::1 ::2]",
		ipv6First: "[::1 ::2 127.0.0.1]",
	} {
		if got := fmt.Sprint(arrange(found, policy)); got != want {
			t.Errorf("policy %d gives %s, want %s", policy, got, want)
		}
	}
}
