package cmd

import (
	"os"
	"runtime"
	"runtime/debug"
)

// startupGCPercent lets Go's heap reach 48 MB before its first collection, not 4 MB.
const startupGCPercent = 1200

// postponeGoCollection keeps Go's collector out of start-up, when nearly all that
// is allocated describes classes and stays. Its usual pace returns after one cycle.
func postponeGoCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(startupGCPercent)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
