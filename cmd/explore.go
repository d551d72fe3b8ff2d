package cmd

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/tools/explore"
)

func exploreCommand() *cobra.Command {
	var options explore.Options
	var output, sourcePath string
	command := &cobra.Command{
		Use:   "explore [flags] [options of run] PROGRAM [flags] [-- args...]",
		Short: "Run a program, and write a page that steps through it",
		Long: "Run a program as run does, and write one self-contained HTML page that steps forwards and backwards\n" +
			"through its bytecodes, with the source, the stack, the registers and the code of both engines.\n" +
			"The page holds the program's sources, and the strings that it has worked with.",
		Example: "  jvm explore examples/Hello.java -o hello.html\n  jvm explore -cp classes --source-path=src --limit=50000 com.example.Main",
	}
	flags := command.Flags()
	flags.StringVarP(&output, "output", "o", "explore.html", "the `file` to write")
	flags.IntVar(&options.Limit, "limit", explore.DefaultLimit, fmt.Sprintf("end the program after `N` bytecodes, at most %d", explore.MaxLimit))
	flags.StringArrayVar(&options.Methods, "method", nil, "record the methods that match a `pattern`, as trace does")
	flags.StringVar(&sourcePath, "source-path", ".", "the `folders` in which to look for sources, besides a source file's own")
	return toolCommand(command, true, func(args []string) error {
		if options.Limit < 1 || options.Limit > explore.MaxLimit {
			return fmt.Errorf("--limit must be from 1 to %d", explore.MaxLimit)
		}
		program, err := parseProgram(command, args)
		if err != nil {
			return err
		}
		if _, err := os.Stat(filepath.Dir(output)); err != nil {
			return err
		}
		options.Title, options.SourcePath = filepath.Base(program.Target), filepath.SplitList(sourcePath)
		if program.Mode == launch.ModeSource {
			options.SourcePath = slices.Insert(options.SourcePath, 0, filepath.Dir(program.Target))
		}
		recorder := explore.New(options)
		status := watch(program, recorder.Watch())
		if !recorder.HasSteps() {
			return cmp.Or(status, explore.ErrNothingRan)
		}
		return cmp.Or(writePage(recorder, program.JDK, output), status)
	})
}

func writePage(recorder *explore.Recorder, home, output string) error {
	engines, err := openEngines(home)
	if err != nil {
		return err
	}
	run := recorder.Finish(engines)
	page, err := run.HTML()
	if err == nil {
		err = os.WriteFile(output, page, 0o644)
	}
	if err != nil {
		return err
	}
	var cut string
	if run.Cut {
		cut = ", cut at the limit"
	}
	fmt.Fprintf(os.Stderr, "Wrote %s: %d steps%s\n", output, len(run.Steps), cut)
	return nil
}
