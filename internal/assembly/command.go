package assembly

import (
	"errors"
	"fmt"
	"os"

	"jvm.example/jvm/internal/boot"
	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/vm"
)

// Main does what java does with args, of which the first is how the user invoked it, and returns the exit status.
func Main(args []string) int {
	c, err := launch.Parse(args[1:], os.Getenv)
	if rejection, ok := errors.AsType[*launch.Error](err); ok && rejection.Usage {
		rejection.Stderr += launch.Usage(args[0])
	}
	if err == nil {
		err = Run(Options{Command: c})
	}
	if err == nil && c.Action == launch.Help {
		fmt.Print(launch.Usage(args[0]))
	}
	return Report(err)
}

// Report prints what has yet to be said about an error, and returns the exit status.
func Report(err error) int {
	var exit *vm.Exit
	var rejection *launch.Error
	switch {
	case err == nil:
		return 0
	case errors.As(err, &exit):
		return exit.Status
	case errors.As(err, &rejection):
		fmt.Print(rejection.Stdout)
		fmt.Fprint(os.Stderr, rejection.Stderr)
	default:
		fmt.Fprintln(os.Stderr, "Error:", err)
	}
	return 1
}

// Run carries out a command on a new VM, which it leaves for the end of the process to free.
// An exit status other than 0 is a *vm.Exit.
func Run(options Options) error {
	c := options.Command
	for _, note := range c.Notes {
		fmt.Fprintln(os.Stderr, note)
	}
	switch c.Action {
	case launch.Help:
		return nil
	case launch.FullVersion:
		return printFullVersion(c)
	}
	return profiled(options, func(options Options) error {
		m, err := New(options)
		if err == nil {
			err = m.Boot()
		}
		if err == nil {
			if m.Template != nil {
				m.Template.CatchFaults()
			}
			err = m.Execute()
		}
		if exit, ended := errors.AsType[*vm.Exit](err); ended && exit.Status == 0 {
			return nil
		}
		return err
	})
}

func printFullVersion(c *launch.Command) error {
	library, _, err := Choose(c.JDK, c.Engine)
	switch {
	case err != nil:
		return err
	case c.Version == launch.Stdout:
		fmt.Println("openjdk", library.RuntimeVersion)
	default:
		fmt.Fprintf(os.Stderr, "openjdk full version %q\n", library.RuntimeVersion)
	}
	return nil
}

// Execute carries out the command on a VM that has booted, waits for the other threads,
// and runs the shutdown hooks. It always returns the *vm.Exit with java's exit status.
func (m *Machine) Execute() error {
	return m.Main.Do(func(t *vm.Thread) error { return boot.Finish(t, execute(t, m.Command)) })
}

func execute(t *vm.Thread, c *launch.Command) (err error) {
	if c.ShowSettings != "" {
		err = boot.PrintSettings(t, c)
	}
	if err == nil && c.Version != 0 {
		err = boot.PrintVersion(t, c.Version == launch.Stderr)
	}
	if err != nil {
		return err
	}
	switch c.Action {
	case launch.Run, launch.DryRun:
		what, args := c.Entry(t.JDK.Feature)
		class, err := boot.LoadMain(t, c.Mode, what)
		if err != nil || c.Action == launch.DryRun {
			return err
		}
		return boot.CallMain(t, class, args)
	case launch.ListModules:
		return boot.ListModules(t)
	case launch.DescribeModule:
		return boot.DescribeModule(t, c.Target)
	}
	return nil
}
