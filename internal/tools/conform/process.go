package conform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"jvm.example/jvm/internal/platform"
)

// Output is all that a process shows of itself.
type Output struct {
	Status int    `json:"status"` // -1 if a signal ended it
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
}

// Execute runs a command line in a folder, with more environment variables. Its error says
// that the process could not start, or was ended for taking longer than limit or printing without end.
func Execute(ctx context.Context, limit time.Duration, folder string, env []string, line ...string) (Output, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer in %v", limit))
	defer cancel()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	stdout, stderr := capture{abort: abort}, capture{abort: abort}
	process := command(ctx, folder, line...)
	process.Env, process.Stdout, process.Stderr = append(process.Env, env...), &stdout, &stderr
	if err := process.Run(); process.ProcessState == nil {
		return Output{}, cmp.Or(context.Cause(ctx), err)
	}
	return Output{process.ProcessState.ExitCode(), stdout.text.String(), stderr.text.String()}, context.Cause(ctx)
}

// command returns a process that ends with the context, and that the user's own Java settings do not reach.
func command(ctx context.Context, folder string, line ...string) *exec.Cmd {
	process := exec.CommandContext(ctx, line[0], line[1:]...)
	process.Dir, process.WaitDelay = folder, 5*time.Second
	process.Env = append(slices.DeleteFunc(process.Environ(), changesBehaviour), "LC_ALL=C.UTF-8")
	platform.CancelWithChildren(process)
	return process
}

func changesBehaviour(setting string) bool {
	name, _, _ := strings.Cut(setting, "=")
	return slices.Contains([]string{"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH"}, name)
}

// capture keeps what a process prints, up to a limit.
type capture struct {
	text  strings.Builder
	abort context.CancelCauseFunc
}

func (c *capture) Write(data []byte) (int, error) {
	if c.text.Len() > 64<<20 {
		err := errors.New("it has printed more than 64 MB")
		c.abort(err)
		return 0, err
	}
	return c.text.Write(data)
}

// Excerpt returns the start of a long text.
func Excerpt(text string) string {
	const most = 3000
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "...\n"
	}
	return text
}
