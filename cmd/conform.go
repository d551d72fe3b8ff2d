package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"jvm.example/jvm/internal/assembly"
	"jvm.example/jvm/internal/tools/conform"
	"jvm.example/jvm/internal/tools/style"
)

type conformFlags struct {
	jdk, reference, json, junit string
	modes                       []string
	checker                     conform.Checker
	campaign                    conform.Campaign
}

func conformCommand() *cobra.Command {
	var f conformFlags
	command := &cobra.Command{
		Use:   "conform [flags] [PATH...] [-- options of run PROGRAM args...]",
		Short: "Check the engines against each other",
		Long: "Run programs on the zero engine, on the template interpreter and fully stitched, and compare their\n" +
			"standard output and exit status. A PATH is a .java, .jar or .class file, or a folder of cases.\n" +
			"Where the interpreters differ, name the first bytecode at which they part. Exit with 1 on any difference.",
		Example: "  jvm conform examples/Hello.java\n" +
			"  jvm conform --reference=java --junit=report.xml tests/conformance\n" +
			"  jvm conform -- -cp classes Main input.txt\n" +
			"  jvm conform --random=2000 --seed=1",
		DisableFlagsInUseLine: true,
		RunE: func(c *cobra.Command, args []string) error {
			cases, err := findCases(args, c.ArgsLenAtDash())
			switch {
			case err != nil:
				return err
			case len(cases) == 0 && f.campaign.Count == 0:
				return errors.New("there is nothing to check: give a program, a folder of cases or --random=N")
			case f.checker.Jobs < 1 || f.checker.Limit <= 0:
				return errors.New("--jobs and --timeout must be positive")
			}
			return f.run(cases)
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.jdk, "jdk", "", "the `folder` of the JDK whose class library runs")
	flags.StringVar(&f.reference, "reference", "", "also run on another JVM, by its `java` command")
	flags.StringSliceVar(&f.modes, "modes", nil, "some of "+strings.Join(conform.ModeNames(), ", ")+" (default: the first three, and all for --random)")
	flags.Uint64Var(&f.campaign.Count, "random", 0, "compare the modes on `N` random programs, and shrink the first that fails")
	flags.Uint64Var(&f.campaign.Seed, "seed", 1, "the `number` that decides the random programs")
	flags.StringVar(&f.campaign.Folder, "save", ".", "the `folder` under which a shrunk program is saved as a case")
	flags.StringVar(&f.json, "json", "", "also write the results to a `file`, as JSON")
	flags.StringVar(&f.junit, "junit", "", "also write the results to a `file`, as JUnit XML")
	flags.IntVar(&f.checker.Jobs, "jobs", runtime.GOMAXPROCS(0), "how many cases run at once")
	flags.DurationVar(&f.checker.Limit, "timeout", 3*time.Minute, "how long one run may take")
	return command
}

// findCases returns the cases in the paths before the dash, and the program after it.
func findCases(args []string, dash int) (cases []*conform.Case, err error) {
	if dash < 0 {
		dash = len(args)
	}
	for _, path := range args[:dash] {
		found, err := conform.Find(path)
		if err != nil {
			return nil, err
		}
		cases = append(cases, found...)
	}
	if dash < len(args) {
		cases = append(cases, conform.Program(args[dash:]...))
	}
	return cases, nil
}

// setUp completes the checker, and returns an empty report.
func (f *conformFlags) setUp() (*conform.Report, error) {
	library, engine, err := assembly.Choose(f.jdk, assembly.Auto)
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	report := &conform.Report{JDK: library.Version, Modes: f.modes}
	switch all := conform.ModeNames(); {
	case len(f.modes) > 0:
	case engine == assembly.Zero:
		report.Modes = all[:1]
	case f.campaign.Count == 0:
		report.Modes = all[:conform.CaseModes]
	default:
		report.Modes = all
	}
	f.checker.Feature, f.checker.Compiler = library.Feature, conform.OwnCompiler(self, library)
	if f.checker.Modes, err = conform.Modes(report.Modes, self, library.Home); err != nil || f.reference == "" {
		return report, err
	}
	java, err := exec.LookPath(f.reference)
	if err == nil {
		java, err = filepath.Abs(java) // a case runs in its own folder
	}
	if err != nil {
		return nil, fmt.Errorf("--reference: %w", err)
	}
	other := conform.Reference(java)
	f.checker.Modes, report.Modes = append(f.checker.Modes, other), append(report.Modes, other.Name)
	return report, nil
}

func (f *conformFlags) run(cases []*conform.Case) error {
	report, err := f.setUp()
	if err != nil {
		return err
	}
	// The files are made first, so that a bad name does not waste a long run.
	finishJSON, err := createFor(f.json, report.WriteJSON)
	if err != nil {
		return err
	}
	finishJUnit, err := createFor(f.junit, report.WriteJUnit)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	err = f.check(ctx, cases, report)
	if err = cmp.Or(context.Cause(ctx), err, finishJSON(), finishJUnit()); err != nil {
		return err
	}
	return exitWith(min(1, report.Failures()))
}

// createFor creates a file, unless the path is empty, and returns the function that writes and closes it.
func createFor(path string, write func(io.Writer) error) (func() error, error) {
	if path == "" {
		return func() error { return nil }, nil
	}
	file, err := os.Create(path)
	return func() error { return errors.Join(write(file), file.Close()) }, err
}

func (f *conformFlags) check(ctx context.Context, cases []*conform.Case, report *conform.Report) error {
	look, progress := style.For(os.Stdout), conform.NewProgress(os.Stderr)
	defer progress.Clear()
	fmt.Print(report.Heading(look))
	add := func(result *conform.Result) {
		report.Results = append(report.Results, result)
		progress.Clear()
		fmt.Print(report.Row(result, look))
	}
	f.checker.CheckAll(ctx, cases, func(result *conform.Result) {
		add(result)
		progress.Show(fmt.Sprintf("%d of %d cases checked", len(report.Results), len(cases)))
	})
	if f.campaign.Progress = progress.Show; f.campaign.Count > 0 {
		result, err := f.checker.CheckRandom(ctx, f.campaign)
		if err != nil {
			return err
		}
		add(result)
	}
	if progress.Clear(); ctx.Err() != nil {
		return nil
	}
	_, err := fmt.Print(report.Summary(look))
	return err
}
