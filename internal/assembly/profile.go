package assembly

import (
	"errors"
	"os"
	"runtime/pprof"
)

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
