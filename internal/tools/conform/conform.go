// Package conform checks the engines against each other, against what a case expects, and against another JVM.
// Each run is a process of its own, so that a crash or a hang is one more difference to report, and every
// finding comes with a command that repeats it. The end-to-end tests run their cases with this package too.
package conform

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Checker runs programs in some modes.
type Checker struct {
	Modes    []Mode
	Compiler Compiler
	Feature  int           // of the JDK
	Limit    time.Duration // for one run
	Jobs     int           // how many cases run at once
}

// Result is what has become of one case.
type Result struct {
	Name    string   `json:"name"`
	Skipped string   `json:"skipped,omitempty"` // why
	Error   string   `json:"error,omitempty"`   // a failure that is no one run's
	Runs    []Run    `json:"runs,omitempty"`
	Parting *Parting `json:"parting,omitempty"`
	Note    string   `json:"note,omitempty"` // whatever else helps to find the cause
}

// Run is a case in one mode.
type Run struct {
	Mode    string  `json:"mode"`
	Command string  `json:"command"`
	Seconds float64 `json:"seconds"`
	Failure string  `json:"failure,omitempty"` // the differences
	output  Output
	cut     bool // it did not come to its own end
}

// Failed reports whether anything went wrong with the case.
func (r *Result) Failed() bool {
	return r.Error != "" || slices.ContainsFunc(r.Runs, func(run Run) bool { return run.Failure != "" })
}

// CheckAll checks cases side by side, and gives each result to done, in the order of the cases.
func (ch *Checker) CheckAll(ctx context.Context, cases []*Case, done func(*Result)) {
	results, queue := make([]chan *Result, len(cases)), make(chan int, len(cases))
	for i := range cases {
		results[i] = make(chan *Result, 1)
		queue <- i
	}
	close(queue)
	var workers sync.WaitGroup
	defer workers.Wait()
	for range min(ch.Jobs, len(cases)) {
		workers.Go(func() {
			for i := range queue {
				results[i] <- ch.Check(ctx, cases[i])
			}
		})
	}
	for _, next := range results {
		if result := <-next; ctx.Err() == nil {
			done(result)
		}
	}
}

// Check runs a case in each mode, and compares the outputs.
func (ch *Checker) Check(ctx context.Context, c *Case) *Result {
	result := &Result{Name: c.Name}
	if !slices.Contains(c.Features, ch.Feature) {
		result.Skipped = "not for JDK " + strconv.Itoa(ch.Feature)
		return result
	}
	if err := c.Missing(); err != nil {
		result.Error = "needs " + err.Error()
		return result
	}
	c, err := c.Compile(ctx, ch.Compiler)
	if err != nil {
		result.Error = err.Error()
		return result
	}
	for _, m := range ch.Modes {
		start := time.Now()
		output, err := c.Run(ctx, ch.Limit, m.java())
		run := Run{Mode: m.Name, Command: shellLine(c.Folder, slices.Concat(m.java(), c.Args)), Seconds: time.Since(start).Seconds(), output: output}
		if run.cut = err != nil; run.cut {
			run.Failure = err.Error() + "\n"
		}
		result.Runs = append(result.Runs, run)
	}
	result.compare(c)
	if a, b := ch.index(zero), ch.index(interpreter); a >= 0 && b >= 0 && Differences(result.Runs[a].output, result.Runs[b].output) != "" {
		if result.Parting, err = ch.part(ctx, c, [2]Mode{ch.Modes[a], ch.Modes[b]}); err != nil {
			result.Note = "No first bytecode can be named: " + err.Error() + ".\n"
		}
	}
	return result
}

func (ch *Checker) index(mode string) int {
	return slices.IndexFunc(ch.Modes, func(m Mode) bool { return m.Name == mode })
}

// compare holds each run against what the case expects, or else against the reference, or else against the first.
func (r *Result) compare(c *Case) {
	want, source := c.Expected, "what the case expects"
	if want == nil {
		standard := r.Runs[max(0, slices.IndexFunc(r.Runs, func(run Run) bool { return run.Mode == reference }))]
		if want, source = &standard.output, standard.Mode; standard.cut {
			return
		}
		if want.Status != 0 { // as they also do if the program cannot even start
			r.Note = fmt.Sprintf("%s ends with status %d:\n%s", source, want.Status, Excerpt(want.Stderr))
		}
	}
	for i := range r.Runs {
		run := &r.Runs[i]
		if differences := Differences(run.output, *want); differences != "" {
			run.Failure += "differs from " + source + ":\n" + differences
		}
		if run.Failure != "" && run.output.Stderr != "" {
			run.Failure += "standard error:\n" + Excerpt(run.output.Stderr)
		}
	}
}

// shellLine returns a command as a shell would take it, to be run in a folder.
func shellLine(folder string, words []string) string {
	quote := func(word string) string {
		const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=+/.:,@"
		if word != "" && strings.Trim(word, plain) == "" {
			return word
		}
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	var quoted []string
	if folder != "." {
		quoted = []string{"cd", quote(folder), "&&"}
	}
	for _, word := range words {
		quoted = append(quoted, quote(word))
	}
	return strings.Join(quoted, " ")
}
