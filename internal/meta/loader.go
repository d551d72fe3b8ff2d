package meta

import (
	"strings"
	"sync/atomic"

	"jvm.example/jvm/internal/heap"
)

// Loader is a class loader as the VM knows it.
type Loader struct {
	Object heap.Ref // the java.lang.ClassLoader; null for the boot loader
	// Privileged is true of the boot and platform loaders, whose classes may use the JDK's internal annotations.
	Privileged bool
	// Permanent is true of the boot, platform and application loaders, which live as long as the VM.
	Permanent bool
	// Parallel is true if threads may load through it at once; any other loader is locked meanwhile.
	Parallel bool
	// Reflective is true of the loaders of the accessors that core reflection generates, which are exempt from checks.
	Reflective bool

	Index   int32   // among the VM's loaders
	Name    string  // as messages give it: 'app', or com.example.Loader @1b6d3586
	Parent  *Loader // nil for the boot loader
	Unnamed *Module
}

// Module is a run-time module (JVMS §5.3.6).
type Module struct {
	Object            heap.Ref // the java.lang.Module; null until the library has made it
	Name              string   // empty for an unnamed module
	Version, Location string
	Loader            *Loader
	Open              bool
	Index             int32 // of a named module, among the VM's
}

// IsNamed reports whether m is a named module.
func (m *Module) IsNamed() bool { return m.Name != "" }

// Package is a run-time package: two classes are in the same one if they have the same *Package (JVMS §5.3).
type Package struct {
	Name   string // in internal form
	module atomic.Pointer[Module]
}

// Module returns the module that the package is in.
func (p *Package) Module() *Module { return p.module.Load() }

// SetModule puts the package in a module.
func (p *Package) SetModule(m *Module) { p.module.Store(m) }

// PackageName returns the package part of a class's name in internal form.
func PackageName(class string) string { return class[:max(0, strings.LastIndexByte(class, '/'))] }
