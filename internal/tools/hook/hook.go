// Package hook names a tool's ways into a VM.
package hook

import "jvm.example/jvm/internal/assembly"

// Hooks are a tool's ways into one VM.
type Hooks = assembly.Hooks
