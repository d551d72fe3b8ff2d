//go:build !linux

package natives

import (
	"io"

	"jvm.example/jvm/internal/platform"
	"jvm.example/jvm/internal/vm"
)

// system is never reached here: platform.Supported refuses to make a VM.
func system() []vm.Library { return nil }

// RedirectInput is never reached here either.
func RedirectInput(*vm.Thread, io.Reader) error { return platform.Supported() }
