// Package hook lets the project's tools reach into a VM that package java assembles,
// though no type of the runtime appears in that package's API. It imports only vm.
package hook

import "jvm.example/jvm/internal/vm"

// Hooks are a tool's ways into one VM. Each may be nil.
type Hooks struct {
	vm.Watch
	// Assembled is called once the VM has its engine, before it has run anything.
	Assembled func(*vm.VM)
}

// Carrier holds hooks. A struct that embeds it under an unexported name shows them to this package alone.
type Carrier struct{ hooks Hooks }

func (c *Carrier) carrier() *Carrier { return c }

// On returns the hooks of a *java.Options, in place.
func On(options interface{ carrier() *Carrier }) *Hooks { return &options.carrier().hooks }
