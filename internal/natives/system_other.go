//go:build !linux

package natives

import "jvm.example/jvm/internal/vm"

// system is never reached here: platform.Supported refuses to make a VM.
func system() []vm.Library { return nil }
