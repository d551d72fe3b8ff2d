package tests

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"jvm.example/jvm/internal/jdk"
	"jvm.example/jvm/internal/jdk/jdktest"
)

// onEachVM runs test with the command that starts the program Faults: on HotSpot, which shows that
// the expectations are right, and on each engine.
func onEachVM(t *testing.T, test func(t *testing.T, faults []string)) {
	t.Parallel()
	classes := compile(t, jdk.Features()[0], nil, []string{must(filepath.Abs("testdata/Faults.java"))(t)})
	for _, engine := range []string{"hotspot", "zero", "template"} {
		t.Run(engine, func(t *testing.T) {
			test(t, slices.Concat(launcher(t, engine, jdktest.Newest(t)), []string{"-Xmx100m", "-cp", classes, "Faults"}))
		})
	}
}

func TestFaultsOfTheSurroundingsGiveWhatHotSpotGives(t *testing.T) {
	onEachVM(t, func(t *testing.T, faults []string) {
		for script, want := range map[string]string{
			`"$@" output >/dev/full`: "error seen: true\njava.io.IOException: No space left on device\n",
			`"$@" output | true`:     "error seen: true\njava.io.IOException: Broken pipe\n",
			`ulimit -n 100; "$@" descriptors`: "java.io.FileNotFoundException: /dev/null (Too many open files)\n" +
				"java.nio.file.FileSystemException: /dev/null: Too many open files\nno failure\n",
			`ulimit -v 4000000; "$@" addresses`:              "33554432\n",
			`mkfifo pipe; "$@" readers`:                      "no failure\n",
			`"$@" truncation`:                                "InternalError\nkept: 42\n",
			`for i in 1 2 3 4 5; do "$@" exit || exit; done`: strings.Repeat("hook\n", 5),
		} {
			if got := execute(t, t.TempDir(), nil, "sh", slices.Concat([]string{"-c", script, "sh"}, faults)...); got != (result{stderr: want}) {
				t.Errorf("%s: got %+v, want %q", script, got, want)
			}
		}
	})
}

func TestACrashEndsInAReportWithTheJavaStack(t *testing.T) {
	t.Parallel()
	classes := compile(t, jdk.Features()[0], nil, []string{must(filepath.Abs("testdata/Faults.java"))(t)})
	for _, mode := range []string{"zero", "template -Xint", "template --stitch-after=100"} {
		words := strings.Fields(mode)
		command := slices.Concat(launcher(t, words[0], jdktest.Newest(t)), words[1:], []string{"-cp", classes, "Faults", "wild"})
		report := regexp.MustCompile(`(?s)# The VM has crashed: .*Engine: ` + words[0] + `\n.*\tat Faults\.wild\(.*` +
			`\tat Faults\.main\(Faults\.java:\d+\) bci \d+: invokestatic\n`)
		if got := execute(t, ".", nil, command[0], command[1:]...); got.status != 134 || !report.MatchString(got.stderr) {
			t.Errorf("%s: got %+v", mode, got)
		}
	}
}

func TestTheVMOutlivesAProgramThatTakesAllMappings(t *testing.T) {
	t.Parallel()
	classes := compile(t, jdk.Features()[0], nil, []string{must(filepath.Abs("testdata/Faults.java"))(t)})
	got := execute(t, t.TempDir(), nil, jvm(t), "run", "--jdk="+jdktest.Newest(t).Home, "-cp", classes, "Faults", "mappings")
	want := result{stderr: "java.io.IOException: Map failed\nno failure\n"}
	if allowance := must(os.ReadFile("/proc/sys/vm/max_map_count"))(t); must(strconv.Atoi(strings.TrimSpace(string(allowance))))(t) >= 102_000 {
		want.stderr = "no failure\nno failure\n" // the program stops at 100,000
	}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// A dialogue says which signal to send once a line that starts with prompt has been printed.
type dialogue []struct {
	prompt string
	signal syscall.Signal
}

func (d dialogue) run(t *testing.T, words []string) result {
	ctx, cancel := context.WithTimeout(t.Context(), *limit)
	defer cancel()
	var stdout, stderr strings.Builder
	// A shell that has started the tests in the background has left SIGINT ignored.
	command := exec.CommandContext(ctx, "env", append([]string{"--default-signal"}, words...)...)
	command.Stderr = &stderr
	lines := bufio.NewScanner(must(command.StdoutPipe())(t))
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	for lines.Scan() {
		stdout.WriteString(lines.Text() + "\n")
		if len(d) > 0 && strings.HasPrefix(lines.Text(), d[0].prompt) {
			if err := command.Process.Signal(d[0].signal); err != nil {
				t.Error(err)
			}
			d = d[1:]
		}
	}
	_ = command.Wait() // the status says how it ended
	return result{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func TestASignalDuringCollectionsRunsTheHooks(t *testing.T) {
	onEachVM(t, func(t *testing.T, faults []string) {
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
			want := result{128 + int(signal), "ready\n", "hook\n"}
			if got := (dialogue{{"ready", signal}}).run(t, append(faults, "collections")); got != want {
				t.Errorf("%v: got %+v, want %+v", signal, got, want)
			}
		}
	})
}

func TestADeadlockStaysOneAndTheThreadDumpShowsIt(t *testing.T) {
	onEachVM(t, func(t *testing.T, faults []string) {
		got := dialogue{{"ready", syscall.SIGQUIT}, {"Found 1 deadlock.", syscall.SIGTERM}}.run(t, append(faults, "deadlock"))
		if got.status != 128+int(syscall.SIGTERM) || got.stderr != "" || !strings.Contains(got.stdout, `which is held by "side-0"`) {
			t.Errorf("got %+v", got)
		}
	})
}
