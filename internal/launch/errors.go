package launch

import (
	"fmt"
	"strings"
)

// An Error is a command line that java rejects, with exit status 1. It holds what
// java prints on each stream, since the VM reports some faults on standard output.
type Error struct {
	Stdout, Stderr string
	Usage          bool // the usage follows
}

func (e *Error) Error() string {
	if e.Usage && e.Stderr == "" {
		return "nothing to run"
	}
	return strings.TrimSpace(e.Stdout + e.Stderr)
}

const couldNotCreate = "Error: Could not create the Java Virtual Machine.\n" +
	"Error: A fatal exception has occurred. Program will exit.\n"

// launcherError is a fault found before the VM's options are read.
func launcherError(format string, args ...any) error {
	return &Error{Stderr: fmt.Sprintf("Error: "+format+"\n", args...)}
}

// optionError is a fault in the form of a VM option.
func optionError(format string, args ...any) error {
	return &Error{Stderr: fmt.Sprintf(format+"\n", args...) + couldNotCreate}
}

// refusal is a well-formed VM option that cannot be honoured.
func refusal(message string) error {
	return &Error{Stdout: message + "\n", Stderr: couldNotCreate}
}

// initializationError is a fault in the settings taken together.
func initializationError(message string) error {
	return &Error{Stdout: "Error occurred during initialization of VM\n" + message + "\n"}
}
