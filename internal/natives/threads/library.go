// Package threads supplies the natives of threads, monitors, references and signals.
package threads

import "jvm.example/jvm/internal/vm"

// Library holds the natives.
type Library struct{}

// New returns the natives for one VM.
func New() *Library { return &Library{} }

// Natives implements vm.Library.
func (l *Library) Natives(string) []vm.Native { return nil }
