package launch

import (
	_ "embed" // for the usage
	"strings"
)

//go:embed usage.txt
var usage string

// Usage returns the help for a command that takes java's arguments, given how the user invoked it.
func Usage(command string) string { return strings.ReplaceAll(usage, "$COMMAND", command) }
