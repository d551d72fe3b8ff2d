package cmd

import (
	_ "embed" // for the usage
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/tools/hook"
	"jvm.example/jvm/java"
)

//go:embed run.txt
var runUsage string

func usageOf(name string) string { return strings.ReplaceAll(runUsage, "$COMMAND", name) }

func runCommand() *cobra.Command {
	command := &cobra.Command{
		Use:                "run",
		Short:              "Run a class, a jar, a module or a source file, as java does",
		DisableFlagParsing: true, // java's options have one dash, and those after the program are its own
		RunE:               func(c *cobra.Command, args []string) error { return run(c.CommandPath(), args) },
	}
	command.SetHelpFunc(func(c *cobra.Command, _ []string) { fmt.Print(usageOf(c.CommandPath())) })
	return command
}

// run does what java does with args. The name is how the user invoked it.
func run(name string, args []string) error {
	c, err := launch.Parse(args, os.Getenv)
	if rejection := (*launch.Error)(nil); errors.As(err, &rejection) && rejection.Usage {
		rejection.Stderr += usageOf(name)
	}
	if err != nil {
		return err
	}
	return start(name, c, hook.Hooks{})
}

// start carries out a parsed command, with a tool's hooks in the VM.
func start(name string, c *launch.Command, hooks hook.Hooks) error {
	for _, note := range c.Notes {
		fmt.Fprintln(os.Stderr, note)
	}
	if c.Action == launch.Help {
		fmt.Print(usageOf(name))
		return nil
	}
	info, err := java.Describe(java.Options{JDK: c.JDK, Engine: java.Engine(c.Engine)})
	if err != nil {
		return err
	}
	switch {
	case c.Action != launch.FullVersion:
		postponeGoCollection()
		options := optionsOf(c, info)
		*hook.On(&options) = hooks
		return profiled(c.CPUProfile, func() error { return execute(c, options) })
	case c.Version == launch.Stdout:
		fmt.Println("openjdk", info.Version)
	default:
		fmt.Fprintf(os.Stderr, "openjdk full version %q\n", info.Version)
	}
	return nil
}

// execute boots a VM, and carries out the command on it.
func execute(c *launch.Command, options java.Options) error {
	vm, err := java.New(options)
	if err == nil && c.ShowSettings != "" {
		err = vm.PrintSettings(c.ShowSettings)
	}
	if err == nil && c.Version != 0 {
		err = vm.PrintVersion([...]java.Stream{launch.Stdout: java.Stdout, launch.Stderr: java.Stderr}[c.Version])
	}
	if err != nil {
		return err
	}
	program := java.Program{Kind: java.Kind(c.Mode), Name: c.Target, Args: c.Args}
	switch c.Action {
	case launch.Run:
		return exitWith(vm.Run(program))
	case launch.DryRun:
		return exitWith(vm.Load(program))
	case launch.ListModules:
		err = vm.ListModules()
	case launch.DescribeModule:
		err = vm.DescribeModule(c.Target)
	}
	if err != nil {
		return err
	}
	return exitWith(vm.Shutdown())
}

func exitWith(status int) error {
	if status == 0 {
		return nil
	}
	return &java.ExitError{Status: status}
}
