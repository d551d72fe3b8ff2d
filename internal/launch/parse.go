package launch

import (
	"errors"
	"os"
	"slices"
	"strings"
)

// Parse interprets the arguments that follow "java". It reads the files that they
// make it depend on: argument files, the folders of class-path wildcards, and the
// end of a jar to launch. Its error is an *Error.
func Parse(args []string, getenv func(string) string) (*Command, error) {
	c := &Command{Settings: Settings{Engine: "auto"}}
	err := c.parse(args, getenv)
	var rejection *Error
	if errors.As(err, &rejection) && len(c.Notes) > 0 {
		rejection.Stderr = strings.Join(c.Notes, "\n") + "\n" + rejection.Stderr
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Command) parse(args []string, getenv func(string) string) error {
	l := launcher{Command: c}
	if err := l.parse(args, getenv); err != nil {
		return err
	}
	if c.Action == Help {
		return nil
	}
	first, err := c.optionsIn("JAVA_TOOL_OPTIONS", getenv)
	if err != nil {
		return err
	}
	last, err := c.optionsIn("_JAVA_OPTIONS", getenv)
	if err != nil {
		return err
	}
	options, err := expandOptionFiles(slices.Concat(first, l.vmOptions, last))
	if err == nil {
		options, err = expandFlagsFile(options)
	}
	if err != nil {
		return err
	}
	return c.configure(options)
}

// expandOptionFiles puts the options in a -XX:VMOptionsFile in its place.
func expandOptionFiles(options []string) (expanded []string, err error) {
	for _, option := range options {
		name, path, _ := strings.Cut(option, "=")
		if name != "-XX:VMOptionsFile" {
			expanded = append(expanded, option)
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, optionError("Could not open options file '%s'", path)
		}
		words, ok := splitVariable(string(text))
		if !ok {
			return nil, optionError("Unmatched quote in %s", path)
		}
		expanded = append(expanded, words...)
	}
	return expanded, nil
}

// expandFlagsFile puts the flags in the last -XX:Flags file before all other options.
func expandFlagsFile(options []string) (others []string, err error) {
	var flags []string
	for _, option := range options {
		if name, path, _ := strings.Cut(option, "="); name != "-XX:Flags" {
			others = append(others, option)
		} else if flags, err = readFlags(path); err != nil {
			return nil, err
		}
	}
	return append(flags, others...), nil
}

// readFlags reads a file of flags that lack the prefix -XX:, in which # starts a comment.
func readFlags(path string) (options []string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, optionError("Could not open flags file '%s'", path)
	}
	for line := range strings.Lines(string(text)) {
		line, _, _ = strings.Cut(line, "#")
		for flag := range strings.FieldsSeq(line) {
			options = append(options, "-XX:"+flag)
		}
	}
	return options, nil
}

// optionsIn returns the VM options in an environment variable.
func (c *Command) optionsIn(variable string, getenv func(string) string) ([]string, error) {
	value := getenv(variable)
	if value == "" {
		return nil, nil
	}
	c.Notes = append(c.Notes, "Picked up "+variable+": "+value)
	options, ok := splitVariable(value)
	if !ok {
		return nil, optionError("Unmatched quote in %s", variable)
	}
	return options, nil
}
