package tests

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jvm.example/jvm/amd64"
	"jvm.example/jvm/internal/jdk/jdktest"
	"jvm.example/jvm/internal/tools/trace"
)

// toolPrograms returns a folder with the classes of the programs that the tools are tried on.
func toolPrograms(t *testing.T) string {
	t.Helper()
	return compile(t, 17, nil, must(filepath.Glob(must(filepath.Abs("testdata/tools/*.java"))(t)))(t))
}

func TestBothEnginesGiveOneTrace(t *testing.T) {
	if err := amd64.Supported(); err != nil {
		t.Skip(err)
	}
	classes := toolPrograms(t)
	for _, j := range jdktest.All(t) {
		zero := execute(t, classes, nil, jvm(t), "trace", "--jdk", j.Home, "--engine=zero", "Unwind")
		template := execute(t, classes, nil, jvm(t), "trace", "--jdk", j.Home, "--engine=template", "Unwind")
		if zero != template || zero.status != 0 {
			t.Fatalf("on JDK %d, zero gives %+v\nand template %+v", j.Feature, zero, template)
		}
		for _, want := range []string{
			"depth 6", `[0, 24.0, Infinityf, "a\x1b[2J\n", int[2][]#3, _]`, "[IllegalStateException#4]", "[ArrayIndexOutOfBoundsException#5]",
			"lookupswitch 1:", "[6L, 1L]", "[PrintStream#2, 7L]\n7\n",
		} {
			if !strings.Contains(zero.stdout, want) {
				t.Errorf("the trace lacks %q:\n%s", want, zero.stdout)
			}
		}
		if strings.Contains(zero.stdout, "\x1b") {
			t.Error("a trace into a pipe has an escape character")
		}
	}
}

func TestTraceTellsObjectsAndThreadsApart(t *testing.T) {
	file := filepath.Join(t.TempDir(), "trace.json")
	if got := execute(t, toolPrograms(t), nil, jvm(t), "trace", "--json", "--method", "Churn.see", "-o", file, "Churn"); got != (result{}) {
		t.Fatalf("got %+v", got)
	}
	objects, threads := map[string]bool{}, map[string]int{}
	for line := range strings.Lines(string(must(os.ReadFile(file))(t))) {
		var step trace.Step
		if err := json.Unmarshal([]byte(line), &step); err != nil {
			t.Fatal(err)
		}
		objects[step.Locals[0].Text] = true
		threads[step.Thread]++
	}
	if len(objects) != 40 || threads["main"] != 20 || threads["other"] != 20 {
		t.Errorf("got the objects %v in the threads %v, want 20 in each of two", objects, threads)
	}
}

func TestToolCommandLines(t *testing.T) {
	classes := toolPrograms(t)
	for _, c := range []struct {
		args   string
		status int
		want   string // somewhere in the output
	}{
		{"trace --help", 0, "Examples:\n  jvm trace"},
		{"explain -h", 0, "Examples:\n  jvm explain"},
		{"templates --help", 0, "Examples:\n  jvm templates"},
		{"explore --help", 0, "Examples:\n  jvm explore"},

		{"trace --count --method=Unwind.main -cp . Unwind --json --help", 2, "7\n13 bytecodes executed\n"},
		{"trace --all --stop-at=1 Unwind", 0, "Stopped before bytecode 1, in thread main\njava.lang."},
		{"trace --stop-at=11 --json Unwind", 0, `{"stoppedAt":11,"thread":"main","frames":[{"method":"Unwind.down(`},
		{"trace --stop-at=999 Unwind", 1, "there is no bytecode 999 to stop at"},
		{"trace --stop-at=0 Unwind", 1, "counts from 1"},
		{"trace --method=Unwind.up Unwind", 1, "no method that matches Unwind.up has run"},
		{"trace --limit=few Unwind", 1, `invalid argument "few"`},
		{"trace --count", 1, "Usage:"},
		{"trace -o /dev/full Unwind", 1, "no space left on device"},

		{"explain 0x60", 0, "iadd  (opcode 96)"},
		{"explain iadd isub", 1, "isub is a second"},
		{"explain Unwind.down -cp .", 0, "handler at"},
		{"explain Unwind.down Unwind -- x", 1, "(still slow)"},
		{"explain Unwind.dwon", 1, "Did you mean down?"},
		{"explain Nowhere.main", 1, "class Nowhere was not found"},
		{"explain Object.hashCode", 0, "it has no bytecode"},
		{"explain java.lang.Character.isLetter(C)Z --engine=zero", 0, "Only the template engine stitches."},
		{"explain *.*", 1, "and the limit is"},
		{"templates iadd_", 0, "fast_iadd_"},
		{"templates idev", 1, "Did you mean idiv?"},

		{"explore --limit=0 Unwind", 1, "--limit must be from 1"},
		{"explore Unwind -o nowhere/page.html", 1, "no such file or directory"},
		{"explore Unwind --method=Unwind.up", 1, "there is no page"},
	} {
		got := execute(t, classes, nil, jvm(t), strings.Fields(c.args)...)
		if got.status != c.status || !strings.Contains(got.stdout+got.stderr, c.want) {
			t.Errorf("jvm %s gives status %d, want %d and %q:\n%s", c.args, got.status, c.status, c.want, excerpt(got.stdout+got.stderr))
		}
	}
}

func TestColoursOnlyOnATerminal(t *testing.T) {
	onTerminal := func(env ...string) string {
		return execute(t, ".", env, "script", "--quiet", "--command", `"$JVM" explain iadd`, os.DevNull).stdout
	}
	if got := onTerminal("JVM="+jvm(t), "TERM=xterm", "NO_COLOR="); !strings.Contains(got, "\x1b[1miadd") {
		t.Errorf("no colours on a terminal:\n%s", got)
	}
	if got := onTerminal("JVM="+jvm(t), "TERM=xterm", "NO_COLOR=1"); strings.Contains(got, "\x1b") || !strings.Contains(got, "iadd") {
		t.Errorf("with NO_COLOR:\n%q", got)
	}
}
