package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"jvm.example/jvm/internal/launch"
)

// addCompletions teaches the shell's completion what cobra cannot know: java's options, and the values of flags.
func addCompletions(root *cobra.Command) {
	for _, c := range root.Commands() {
		if c.DisableFlagParsing {
			c.ValidArgsFunction = completeRun
		}
		// These fail for a command that has no such flag.
		_ = c.RegisterFlagCompletionFunc("engine", cobra.FixedCompletions([]string{"auto", "zero", "template"}, cobra.ShellCompDirectiveNoFileComp))
		_ = c.MarkFlagDirname("jdk")
	}
}

// completeRun completes an option of run. Anything else is left to the shell, as the name of a file.
func completeRun(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	name, _, hasValue := strings.Cut(typed, "=")
	var found []string
	for _, option := range runOptions() {
		if strings.HasPrefix(typed, "-") && strings.HasPrefix(option, typed) && option != name+"=" {
			if hasValue {
				option = option[len(name)+1:] // the shell puts the name back
			}
			found = append(found, option)
		}
	}
	switch {
	case len(found) == 0:
		return nil, cobra.ShellCompDirectiveDefault
	case strings.HasSuffix(found[0], "=") || slices.Contains([]string{"-D", "-Xms", "-Xmx", "-Xss"}, found[0]):
		return found, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
	return found, cobra.ShellCompDirectiveNoFileComp
}

// runOptions returns the options that the usage names, each up to its value, or with each of the values that it lists.
func runOptions() (options []string) {
	for word := range strings.FieldsSeq(launch.Usage("")) {
		if !strings.HasPrefix(word, "-") || strings.ContainsAny(word, "0123456789") { // which only an example has
			continue
		}
		for _, end := range []string{",", "[", "NAME", "SIZE"} {
			word, _, _ = strings.Cut(word, end)
		}
		name, values, hasValue := strings.Cut(word, "=")
		switch {
		case !hasValue:
			options = append(options, name)
		case values == strings.ToUpper(values):
			options = append(options, name+"=")
		default:
			for value := range strings.SplitSeq(values, "|") {
				options = append(options, name+"="+value)
			}
		}
	}
	slices.Sort(options)
	return slices.Compact(options)
}
