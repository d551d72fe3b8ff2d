package conform

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"jvm.example/jvm/internal/tools/conform/random"
)

// worker is a JVM that runs one random program after another, as random's Driver.java describes.
type worker struct {
	ctx     context.Context
	mode    Mode
	driver  *Case
	limit   time.Duration // for one program
	elapsed time.Duration

	// These are set while there is a process.
	stdin    io.WriteCloser
	outcomes chan string // is closed after the last, which says how the process has ended
	kill     context.CancelCauseFunc
}

// The outcomes that are no hash start with one of these.
const (
	rejected = "rejected: "
	ended    = "ended: "
)

func encode(p *random.Program) []byte {
	classes := p.Classes()
	data := []byte{byte(len(classes))}
	for _, class := range classes {
		file := class.Bytes()
		data = append(binary.BigEndian.AppendUint32(data, uint32(len(file))), file...)
	}
	return data
}

func (w *worker) start() error {
	ctx, kill := context.WithCancelCause(w.ctx)
	stderr := capture{abort: kill}
	process := command(ctx, "", slices.Concat(w.mode.java(), w.driver.Args)...)
	process.Stderr = &stderr
	stdin, err := process.StdinPipe()
	var stdout io.Reader
	if err == nil {
		stdout, err = process.StdoutPipe()
	}
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		kill(nil)
		return err
	}
	outcomes := make(chan string)
	go func() {
		defer close(outcomes)
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			outcomes <- lines.Text()
		}
		err := process.Wait()
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		outcomes <- fmt.Sprint(ended, err, "\n", Excerpt(stderr.text.String()))
	}()
	w.stdin, w.outcomes, w.kill = stdin, outcomes, kill
	return nil
}

// stop ends the process, if there is one, by ending its input.
func (w *worker) stop() {
	if w.outcomes == nil {
		return
	}
	_ = w.stdin.Close() // fails if the process has ended already
	kill := w.kill
	defer time.AfterFunc(w.limit, func() { kill(nil) }).Stop()
	for range w.outcomes {
	}
	kill(nil)
	w.outcomes = nil
}

// run returns the outcome of each program, up to one that ends the process. The next call then starts another.
func (w *worker) run(programs ...[]byte) (outcomes []string, err error) {
	defer func(start time.Time) { w.elapsed += time.Since(start) }(time.Now())
	if w.outcomes == nil {
		if err := w.start(); err != nil {
			return nil, err
		}
	}
	stdin, kill := w.stdin, w.kill
	go func() { _, _ = stdin.Write(slices.Concat(programs...)) }() // if that fails, the outcome says why
	watchdog := time.AfterFunc(w.limit, func() { kill(fmt.Errorf("no answer in %v", w.limit)) })
	defer watchdog.Stop()
	for range programs {
		outcome := <-w.outcomes
		if outcomes = append(outcomes, outcome); strings.HasPrefix(outcome, ended) {
			w.stop()
			break
		}
		watchdog.Reset(w.limit)
	}
	return outcomes, w.ctx.Err()
}
