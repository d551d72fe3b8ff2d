//go:build linux

package posix

import (
	"net/netip"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func TestStrerrorUsesTheWordsOfGlibc(t *testing.T) {
	for _, c := range []struct {
		err  error
		want string
	}{
		{unix.ENOENT, "No such file or directory"},
		{unix.EIO, "Input/output error"},
		{unix.ELOOP, "Too many levels of symbolic links"},
		{&os.PathError{Err: unix.EACCES}, "Permission denied"},
		{unix.Errno(4000), "Unknown error 4000"},
	} {
		if got := Strerror(c.err); got != c.want {
			t.Errorf("Strerror(%v) = %q, want %q", c.err, got, c.want)
		}
	}
}

func TestInternetAddressesKeepTheirParts(t *testing.T) {
	for _, c := range []struct {
		ip, want    string
		scope, port int32
		family      int
	}{
		{"127.0.0.1", "127.0.0.1", 0, 65535, unix.AF_INET},
		{"::ffff:127.0.0.1", "127.0.0.1", 0, 80, unix.AF_INET6},
		{"fe80::1", "fe80::1", 3, 0, unix.AF_INET6},
	} {
		address := InternetAddress(netip.MustParseAddr(c.ip), c.scope, c.port)
		if ip, scope := address.IP(); ip.String() != c.want || scope != c.scope || address.Port() != c.port || address.Family() != c.family {
			t.Errorf("%+v came back as %v, scope %d, port %d, family %d", c, ip, scope, address.Port(), address.Family())
		}
	}
}
