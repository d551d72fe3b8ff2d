package cmd

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"jvm.example/jvm/internal/assembly"
	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/tools/inspect"
	"jvm.example/jvm/internal/vm"
)

// toolCommand completes a command whose own flags are mixed with the options of run. They come before the
// program, as those do; if trailing is set they may also follow it, up to a -- that starts its arguments.
func toolCommand(c *cobra.Command, trailing bool, run func(args []string) error) *cobra.Command {
	c.DisableFlagParsing, c.DisableFlagsInUseLine = true, true
	c.RunE = func(c *cobra.Command, args []string) error {
		own, rest := splitArguments(c.Flags(), args, trailing)
		if err := c.Flags().Parse(own); err != nil {
			return err
		}
		if help, _ := c.Flags().GetBool("help"); help {
			return c.Help()
		}
		return run(rest)
	}
	return c
}

func splitArguments(flags *pflag.FlagSet, args []string, trailing bool) (own, rest []string) {
	for named := false; len(args) > 0; {
		if named && (!trailing || args[0] == "--") {
			if trailing {
				args = args[1:]
			}
			return own, append(rest, args...)
		}
		words := flagWords(flags, args[0])
		if words > 0 {
			words = min(words, len(args))
			own = append(own, args[:words]...)
		} else {
			if words = 1; !named {
				words, named = launch.Span(args)
			}
			rest = append(rest, args[:words]...)
		}
		args = args[words:]
	}
	return own, rest
}

// flagWords returns how many words a flag takes with its value, or 0 if word is none of the flags.
func flagWords(flags *pflag.FlagSet, word string) int {
	name, _, joined := strings.Cut(word, "=")
	var flag *pflag.Flag
	if long, ok := strings.CutPrefix(name, "--"); ok {
		flag = flags.Lookup(long)
	} else if len(name) == 2 && name[0] == '-' {
		flag = flags.ShorthandLookup(name[1:])
	}
	switch {
	case flag == nil:
		return 0
	case joined || flag.NoOptDefVal != "":
		return 1
	}
	return 2
}

// parseProgram parses the arguments of run for a tool, which needs something to watch.
func parseProgram(c *cobra.Command, args []string) (*launch.Command, error) {
	command, err := launch.Parse(args, os.Getenv)
	if rejection, ok := errors.AsType[*launch.Error](err); ok && rejection.Usage {
		rejection.Stderr += c.UsageString()
	}
	if err == nil && command.Action != launch.Run {
		return nil, &launch.Error{Stderr: "Error: there is no program to run\n" + c.UsageString()}
	}
	return command, err
}

// watch runs a program with a tool watching.
func watch(program *launch.Command, w vm.Watch) error {
	if program.Mode == launch.ModeSource {
		w.Step = inspect.WithLocalNames(w.Step)
	}
	tuneGoHeap()
	return assembly.Run(assembly.Options{Command: program, Hooks: assembly.Hooks{Watch: w}})
}
