// Package cmd is the command line of jvm. It is a client of the public package
// java, and the only package that tunes or profiles the Go process as a whole.
package cmd

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/java"
)

// Main runs a command line, which starts with the program's name, and returns the
// exit status. Under the name java, the program takes java's arguments.
func Main(args []string) int {
	if filepath.Base(args[0]) == "java" {
		return report(run("java", args[1:]))
	}
	root := &cobra.Command{
		Use:   "jvm",
		Short: "A Java virtual machine in Go",
		Long: "jvm runs Java programs on the class library of an installed JDK 17, 21 or 25.\n" +
			"Through a link named java, it acts as java.",
		Example:           "  jvm run examples/Hello.java\n  jvm run --engine=zero -Xmx256m -jar app.jar",
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.AddCommand(runCommand(), traceCommand(), versionCommand())
	root.SetArgs(args[1:])
	return report(root.Execute())
}

// report prints what has yet to be said about an error, and returns the exit status.
func report(err error) int {
	var exit *java.ExitError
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
