package cmd

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/tools/style"
	"jvm.example/jvm/internal/tools/trace"
)

func traceCommand() *cobra.Command {
	var options trace.Options
	var output string
	var all bool
	command := &cobra.Command{
		Use:   "trace [flags] [options of run] PROGRAM [args...]",
		Short: "Run a program, and print or count each bytecode",
		Long: "Run a program as run does, and print each bytecode of its own classes, with the locals and the stack\n" +
			"as they are before it. Counting or stopping turns the printing off, unless --limit is given too.",
		Example: "  jvm trace examples/Hello.java\n" +
			"  jvm trace --engine=zero --method=Fib.fib --limit=20 -cp classes Fib\n" +
			"  jvm trace --all --histogram -jar app.jar\n" +
			"  jvm trace --stop-at=100 -cp classes Fib",
	}
	flags := command.Flags()
	flags.StringArrayVar(&options.Methods, "method", nil, "watch the methods that match a `pattern`, such as Fib.fib, HashMap or 'java.util.*'")
	flags.BoolVar(&all, "all", false, "watch the JDK's classes too, from the start of the VM")
	flags.Int64Var(&options.Limit, "limit", 0, "print only the first `N` bytecodes")
	flags.BoolVar(&options.Count, "count", false, "count the bytecodes")
	flags.BoolVar(&options.Histogram, "histogram", false, "count each opcode")
	flags.BoolVar(&options.Pairs, "pairs", false, "count each pair of consecutive opcodes")
	flags.Int64Var(&options.StopAt, "stop-at", 0, "end the program before the `N`-th bytecode, and print its frames")
	flags.BoolVar(&options.JSON, "json", false, "print a JSON object on each line")
	flags.StringVarP(&output, "output", "o", "", "print to a `file`, apart from the program's own output")
	return toolCommand(command, false, func(args []string) error {
		switch {
		case options.Limit < 0:
			return errors.New("--limit cannot be negative")
		case flags.Changed("stop-at") && options.StopAt < 1:
			return errors.New("--stop-at counts from 1")
		case !flags.Changed("limit") && !options.Count && !options.Histogram && !options.Pairs && options.StopAt == 0:
			options.Limit = -1
		}
		if all {
			options.Methods = []string{"*"}
		}
		program, err := parseProgram(command, args)
		if err != nil {
			return err
		}
		if output == "" {
			// Unbuffered, so that the program's own output appears where it happens.
			options.Style = style.For(os.Stdout)
			return runTraced(program, os.Stdout, options)
		}
		file, err := os.Create(output)
		if err != nil {
			return err
		}
		buffer := bufio.NewWriter(file)
		err = runTraced(program, buffer, options)
		return cmp.Or(buffer.Flush(), file.Close(), err)
	})
}

func runTraced(program *launch.Command, w io.Writer, options trace.Options) error {
	tracer := trace.New(w, options)
	err := watch(program, tracer.Watch())
	return cmp.Or(err, tracer.Close())
}
