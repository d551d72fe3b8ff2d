package cmd

import (
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"jvm.example/jvm/internal/platform"
)

const (
	// startupHeap is how large Go's heap may grow before it is collected. Nearly all that
	// a JVM allocates early describes classes and stays, so collecting sooner would gain little.
	startupHeap = 40 << 20
	// shortRun is how long a program runs before a collection of Go's heap is small beside it.
	shortRun = 25 * time.Millisecond
)

// tuneGoHeap suits Go's heap to a process that is all JVM, unless the user has tuned it.
func tuneGoHeap() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const smallestGoal = 4 << 20 // that of GOGC=100
	usual := debug.SetGCPercent(-1)
	time.AfterFunc(shortRun, func() {
		// Small pages are dear to fault in. Go allocates from these huge ones once they are free again.
		platform.PreferHugePages(make([]byte, startupHeap))
		runtime.GC()
		debug.SetGCPercent(100 * startupHeap / smallestGoal)
		runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	})
}
