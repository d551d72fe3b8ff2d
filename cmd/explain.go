package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"jvm.example/jvm/internal/jdk"
	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/tools/explain"
	"jvm.example/jvm/internal/tools/style"
)

func explainCommand() *cobra.Command {
	var page explain.Page
	var width int
	command := &cobra.Command{
		Use:   "explain [flags] OPCODE | TOPIC | Class.method [options of run] [PROGRAM [args...]]",
		Short: "Show how each engine carries out an opcode, or what becomes of a method",
		Long: "For an opcode, show the zero engine's Go beside the template engine's machine code. The topics are\n" +
			"frame, registers, call-stub, method-entry, synchronized-entry, native-entry and backward-branch.\n\n" +
			"For a method, show its bytecode, what that is rewritten to, and its stitched code. If a program\n" +
			"is named, it runs first, and the method is shown as the run has left it.",
		Example: "  jvm explain iadd\n  jvm explain method-entry --only=template\n  jvm explain java.lang.String.isEmpty\n" +
			"  jvm explain Fib.fib -cp classes Fib",
	}
	flags := command.Flags()
	flags.StringVar(&page.Engine, "only", "", "show just one `engine`: zero or template")
	flags.BoolVar(&page.Cold, "cold", false, "list all the machine code that is out of line")
	flags.BoolVar(&page.Slow, "slow", false, "show the code that rewrites an opcode, not that of its fast form")
	flags.BoolVar(&page.Expanded, "expanded", false, "show the Go that is generated from an opcode's case")
	flags.IntVar(&width, "width", 0, "lay out for `N` columns, not for the terminal's")
	return toolCommand(command, true, func(args []string) error {
		const narrowest = 20
		switch {
		case len(args) == 0 || strings.HasPrefix(args[0], "-"):
			return &launch.Error{Stderr: "Error: name an opcode, a topic or a method first\n" + command.UsageString()}
		case page.Engine != "" && page.Engine != "zero" && page.Engine != "template":
			return fmt.Errorf("--only takes zero or template, not %q", page.Engine)
		case flags.Changed("width") && width < narrowest:
			return fmt.Errorf("--width must be at least %d", narrowest)
		}
		page.Style = style.For(os.Stdout)
		page.Width = cmp.Or(width, page.Width)
		err := explainSubject(&page, args[0], args[1:])
		fmt.Print(&page)
		return err
	})
}

func explainSubject(page *explain.Page, subject string, args []string) error {
	command, err := launch.Parse(args, os.Getenv)
	if rejection, ok := errors.AsType[*launch.Error](err); ok && rejection.Usage {
		command, err = launch.Parse(append(args, "-version"), os.Getenv) // options alone, with no program
	}
	switch {
	case err != nil:
		return err
	case strings.Contains(subject, "."):
		tuneGoHeap()
		return explain.Methods(page, subject, command)
	case command.Action == launch.Run:
		return fmt.Errorf("explain takes one opcode or topic, and %s is a second", command.Target)
	}
	engines, err := openEngines(command.JDK)
	if err != nil {
		return err
	}
	return engines.Explain(page, subject)
}

func openEngines(home string) (*explain.Engines, error) {
	library, err := jdk.Find(home)
	if err != nil {
		return nil, err
	}
	return explain.Open(library)
}

func templatesCommand() *cobra.Command {
	var home string
	command := &cobra.Command{
		Use:   "templates [flags] [WORD...]",
		Short: "List the template table, with stack states and sizes",
		Long: "List the template engine's table: each opcode with the states of the top of the stack that it takes\n" +
			"and leaves, the bytes of its code in line and out of line, and its flags. Words select by name.",
		Example: "  jvm templates\n  jvm templates add getfield",
		RunE: func(_ *cobra.Command, words []string) error {
			engines, err := openEngines(home)
			if err != nil {
				return err
			}
			page := explain.Page{Style: style.For(os.Stdout)}
			err = engines.Templates(&page, words)
			fmt.Print(&page)
			return err
		},
	}
	command.Flags().StringVar(&home, "jdk", "", "the `folder` of a JDK 17, 21 or 25")
	return command
}
