package platform

import (
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestInterruptEndsABlockedRead(t *testing.T) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = unix.Close(ends[0]), unix.Close(ends[1]) }()
	started, failed := make(chan int32), make(chan error)
	go func() {
		runtime.LockOSThread()
		started <- CurrentThread()
		_, err := unix.Read(ends[0], make([]byte, 1))
		failed <- err
	}()
	for reader := <-started; ; {
		Interrupt(reader)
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
