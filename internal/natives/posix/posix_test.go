//go:build linux

package posix

import (
	"net/netip"
	"os"
	"testing"
	"time"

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

func TestTheWakeSignalEndsABlockedRead(t *testing.T) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = unix.Close(ends[0]), unix.Close(ends[1]) }()
	var in Interrupter
	const token = 1
	failed := make(chan error)
	go func() {
		_, err := in.pinned(token, func() (int, error) { return unix.Read(ends[0], make([]byte, 1)) })
		failed <- err
	}()
	for {
		if err := in.Interrupt(token); err != nil {
			t.Fatal(err)
		}
		select {
		case err := <-failed:
			if err != unix.EINTR {
				t.Errorf("the read ended with %v, want EINTR", err)
			}
			return
		case <-time.After(time.Millisecond):
		}
	}
}
