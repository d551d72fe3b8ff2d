// Package cmd is the command line of jvm. Its run is a client of the public package
// java, and its tools use the internal ones. No other package tunes Go's heap.
package cmd

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"jvm.example/jvm/internal/assembly"
)

// Main runs a command line, which starts with the program's name, and returns the
// exit status. Under the name java, the program takes java's arguments.
func Main(args []string) int {
	if filepath.Base(args[0]) == "java" {
		return run("java", args[1:])
	}
	root := &cobra.Command{
		Use:   "jvm",
		Short: "A Java virtual machine in Go",
		Long: "jvm runs Java programs on the class library of an installed JDK 17, 21 or 25.\n" +
			"Through a link named java, it acts as java.",
		Example:       "  jvm run examples/Hello.java\n  jvm run --engine=zero -Xmx256m -jar app.jar",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(runCommand(), conformCommand(), traceCommand(), explainCommand(), templatesCommand(), exploreCommand(), versionCommand())
	if len(args) > 1 && strings.HasPrefix(args[1], cobra.ShellCompRequestCmd) {
		addCompletions(root)
	}
	root.SetArgs(args[1:])
	return assembly.Report(root.Execute())
}
