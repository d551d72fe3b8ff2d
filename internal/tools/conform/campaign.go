package conform

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"jvm.example/jvm/internal/tools/conform/random"
)

// Campaign is a number of random programs.
type Campaign struct {
	Count, Seed uint64
	Folder      string // under which a program that fails is saved as a case
	Progress    func(text string)
}

const (
	batchSize    = 100
	programLimit = 20 * time.Second // the first also waits for its JVM to start
	shrinkLimit  = 2 * time.Minute
)

// CheckRandom runs random programs in each mode, up to the first on which two modes differ. It shrinks that one.
func (ch *Checker) CheckRandom(ctx context.Context, c Campaign) (*Result, error) {
	if len(ch.Modes) < 2 {
		return nil, errors.New("random programs need two modes to compare")
	}
	driver, err := compileDriver(ctx, ch.Compiler)
	if err != nil {
		return nil, err
	}
	var workers []*worker
	for _, m := range ch.Modes {
		if m.Name == reference { // HotSpot's compiled code leaves the stack trace out of exceptions
			m.Options = []string{"-Xint"}
		}
		workers = append(workers, &worker{ctx: ctx, mode: m, driver: driver, limit: min(ch.Limit, programLimit)})
		defer workers[len(workers)-1].stop()
	}
	for first := uint64(0); first < c.Count; first += batchSize {
		var batch [][]byte
		for i := first; i < min(first+batchSize, c.Count); i++ {
			batch = append(batch, encode(random.Generate(c.Seed, i)))
		}
		outcomes, err := runAll(workers, batch...)
		if err != nil {
			return nil, err
		}
		for i := range batch {
			index := first + uint64(i)
			if !slices.ContainsFunc(outcomes, func(o []string) bool { return isHash(o[i]) }) {
				return nil, fmt.Errorf("program %d of seed %d runs in no mode: %s", index, c.Seed, outcomes[0][i])
			}
			if other := slices.IndexFunc(outcomes, func(o []string) bool { return o[i] != outcomes[0][i] }); other > 0 {
				found := finding{index, random.Generate(c.Seed, index), [2]*worker{workers[0], workers[other]}, [2]string{outcomes[0][i], outcomes[other][i]}}
				return ch.pursue(ctx, c, found)
			}
		}
		c.Progress(fmt.Sprintf("%d of %d programs agree", first+uint64(len(batch)), c.Count))
	}
	result := &Result{Name: fmt.Sprintf("%d random programs, seed %d", c.Count, c.Seed)}
	for _, w := range workers {
		line := shellLine(".", slices.Concat(w.mode.java(), driver.Args))
		result.Runs = append(result.Runs, Run{Mode: w.mode.Name, Command: line, Seconds: w.elapsed.Seconds()})
	}
	return result, nil
}

func isHash(outcome string) bool {
	return !strings.HasPrefix(outcome, rejected) && !strings.HasPrefix(outcome, ended)
}

// runAll runs programs on each worker, side by side.
func runAll(workers []*worker, programs ...[]byte) ([][]string, error) {
	outcomes, errs := make([][]string, len(workers)), make([]error, len(workers))
	var running sync.WaitGroup
	for i, w := range workers {
		running.Go(func() { outcomes[i], errs[i] = w.run(programs...) })
	}
	running.Wait()
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return nil, errs[i]
	}
	return outcomes, nil
}

// finding is a program on which two workers have differed.
type finding struct {
	index    uint64
	program  *random.Program
	workers  [2]*worker
	outcomes [2]string
}

// pursue shrinks a finding, saves it as a case, and checks that case to learn more.
func (ch *Checker) pursue(ctx context.Context, c Campaign, f finding) (*Result, error) {
	names := f.workers[0].mode.Name + " and " + f.workers[1].mode.Name
	deadline, tries := time.Now().Add(shrinkLimit), 0
	f.program.Shrink(func(p *random.Program) bool {
		if time.Now().After(deadline) || ctx.Err() != nil {
			return false
		}
		tries++
		c.Progress(fmt.Sprintf("%s differ on program %d; shrinking it, try %d", names, f.index, tries))
		outcomes, err := runAll(f.workers[:], encode(p))
		// A program that is not valid any more is rejected by both, perhaps in other words.
		return err == nil && outcomes[0][0] != outcomes[1][0] && (isHash(outcomes[0][0]) || isHash(outcomes[1][0]))
	})
	saved, err := saveCase(filepath.Join(c.Folder, fmt.Sprintf("random-%d-%d", c.Seed, f.index)), f.program)
	if err != nil {
		return nil, err
	}
	result := ch.Check(ctx, saved)
	if !result.Failed() {
		result.Note += "It fails only after the programs before it, or not every time.\n"
	}
	result.Error += fmt.Sprintf("%s differ on program %d of seed %d:\n", names, f.index, c.Seed)
	for i, w := range f.workers {
		result.Error += fmt.Sprintf("  %s: %s\n", w.mode.Name, strings.TrimSpace(f.outcomes[i]))
	}
	again := shellLine(".", []string{"jvm", "conform", "--modes=" + f.workers[0].mode.Name + "," + f.workers[1].mode.Name, saved.Name})
	if f.workers[1].mode.Name == reference {
		again = shellLine(".", []string{"jvm", "conform", "--reference=" + f.workers[1].mode.Program[0], saved.Name})
	}
	result.Note += fmt.Sprintf("The shrunk program is a case now: %s\n%s", again, Excerpt(f.program.Listing()))
	return result, ctx.Err()
}

// saveCase writes the case that runs a program, or without one the case that reads programs from standard input.
func saveCase(folder string, p *random.Program) (*Case, error) {
	support, err := random.Support()
	if err != nil {
		return nil, err
	}
	args := strings.Join([]string{random.ExportsOption, "-Xmx256m", "-cp", "@CLASSES@", "Driver\n"}, "\n")
	if p != nil {
		support["R.txt"] = []byte(p.Listing())
		for _, class := range p.Classes() {
			support[class.Name+".class"], args = class.Bytes(), args+class.Name+".class\n"
		}
	}
	support["args"] = []byte(args)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return nil, err
	}
	for name, content := range support {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o644); err != nil {
			return nil, err
		}
	}
	return readCase(folder)
}

func compileDriver(ctx context.Context, compiler Compiler) (*Case, error) {
	folder, err := os.MkdirTemp("", "jvm-conform-")
	if err != nil {
		return nil, err
	}
	driver, err := saveCase(folder, nil)
	if err == nil {
		driver, err = driver.Compile(ctx, compiler)
	}
	return driver, errors.Join(err, os.RemoveAll(folder))
}
