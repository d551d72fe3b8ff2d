// Package platform is the seam between the VM and the operating system: memory mappings, signals, and facts about
// the machine. It imports no other package of the project.
//
// Only Linux is implemented. Elsewhere the project builds, and Supported says why no VM can be made. A port needs
// this package, and the natives of that system's class library (see natives.system).
package platform

import (
	"errors"
	"os"
)

// Resources says how much the machine has, and how busy it is.
type Resources struct {
	Memory, FreeMemory int64 // in bytes
	Swap, FreeSwap     int64
	Load               [3]float64 // the averages over 1, 5 and 15 minutes
}

// Code is memory for generated code. It is mapped twice, so that code can be added while
// other threads run, and yet no page is both writable and executable.
type Code struct{ Writable, Executable []byte }

// AllowsCode reports whether the system gives memory for generated code.
func AllowsCode() bool {
	c, err := MapCode(os.Getpagesize())
	return err == nil && errors.Join(Unmap(c.Writable), Unmap(c.Executable)) == nil
}
