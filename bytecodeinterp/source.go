package bytecodeinterp

import "embed"

// Source is the engine's own text, from which the teaching tools quote.
//
//go:embed engine.go run_gen.go gen/*.go
var Source embed.FS
