package cmd

import (
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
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

// profiled runs f, and writes a CPU profile of it to path unless that is empty.
func profiled(path string, f func() error) error {
	if path == "" {
		return f()
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err = pprof.StartCPUProfile(file); err == nil {
		err = f()
		pprof.StopCPUProfile()
	}
	return errors.Join(err, file.Close())
}
