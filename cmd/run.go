package cmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/vm"
	"jvm.example/jvm/java"
)

func runCommand() *cobra.Command {
	command := &cobra.Command{
		Use:                "run",
		Short:              "Run a class, a jar, a module or a source file, as java does",
		DisableFlagParsing: true, // java's options have one dash, and those after the program are its own
		RunE:               func(c *cobra.Command, args []string) error { return exitWith(run(c.CommandPath(), args)) },
	}
	command.SetHelpFunc(func(c *cobra.Command, _ []string) { fmt.Print(launch.Usage(c.CommandPath())) })
	return command
}

// run does what java does with args. The name is how the user invoked it.
func run(name string, args []string) int {
	tuneGoHeap()
	return java.Main(append([]string{name}, args...))
}

func exitWith(status int) error {
	if status == 0 {
		return nil
	}
	return &vm.Exit{Status: status}
}
