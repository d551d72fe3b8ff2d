package tests

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"jvm.example/jvm/internal/jdk/jdktest"
	"jvm.example/jvm/internal/tools/conform"
)

func expectOutput(t *testing.T, got result, status int, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if got.status != status || !regexp.MustCompile(pattern).MatchString(got.stdout+got.stderr) {
			t.Fatalf("want status %d and %s, got status %d and\n%s%s", status, pattern, got.status, got.stdout, got.stderr)
		}
	}
}

func runConform(t *testing.T, binary, folder string, args ...string) result {
	t.Helper()
	return execute(t, folder, nil, binary, append([]string{"conform", "--jdk=" + jdktest.Newest(t).Home}, args...)...)
}

func TestRandomProgramsAgreeInEveryModeAndWithHotSpot(t *testing.T) {
	t.Parallel()
	requireTemplateEngine(t)
	got := runConform(t, jvm(t), t.TempDir(), "--random=400", "--seed=1", "--reference="+tool(jdktest.Newest(t), "java"))
	expectOutput(t, got, 0, `(ok \S+ +){7}400 random programs, seed 1\n`)
}

func TestConformReportsEachKindOfResult(t *testing.T) {
	t.Parallel()
	requireTemplateEngine(t)
	folder := t.TempDir()
	classes := compile(t, 17, nil, []string{must(filepath.Abs("testdata/Parting.java"))(t)})
	args := "-cp\r\n" + classes + "\r\nParting\r\nown\r\n"
	for name, content := range map[string]string{
		"cases/right/args": args, "cases/right/expected": "10\n",
		"cases/short/args": args, "cases/short/expected": "10\n<&>\n", "cases/short/status": "3\n",
		"cases/old/args": args, "cases/old/jdks": "8 11\n",
		"cases/typo/args": args, "cases/typo/Main.java": "class Main {",
	} {
		write(t, filepath.Join(folder, name), []byte(content))
	}
	got := runConform(t, jvm(t), folder, "--json=r.json", "--junit=r.xml", "cases", filepath.Join(classes, "Parting.class"), "--", "-cp", classes, "Parting", "own")
	expectOutput(t, got, 1, `^zero +interpreter +stitched +case\n`, `(ok \S+ +){3}cases/right\n`, `(DIFFERS +){3}cases/short\n`,
		`cases/old \(not for JDK \d+\)`, `(?s)cases/typo\n  javac failed:.*reached end of file`,
		`exit status 0, want 3\n  line 2:\n +got the end of the output\n +want "<&>\\n"`,
		`(?s)zero ends with status 1:.*ArrayIndexOutOfBounds`, `\n3 passed, 2 failed, 1 skipped`)

	var report conform.Report
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(folder, "r.json")))(t), &report); err != nil || len(report.Results) != 6 || report.Failures() != 2 {
		t.Errorf("the JSON has %d results and %d failures, want 6 and 2 (%v)", len(report.Results), report.Failures(), err)
	}
	var junit struct {
		Failures []string `xml:"testsuite>testcase>failure"`
		Errors   []string `xml:"testsuite>testcase>error"`
		Skipped  []string `xml:"testsuite>testcase>skipped"`
	}
	err := xml.Unmarshal(must(os.ReadFile(filepath.Join(folder, "r.xml")))(t), &junit)
	if err != nil || len(junit.Failures) != 3 || len(junit.Errors) != 1 || len(junit.Skipped) != 1 || !strings.Contains(junit.Failures[0], "<&>") {
		t.Errorf("the JUnit XML has %+v (%v)", junit, err)
	}
}

func TestConformRefusesWhatItCannotCheck(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"":                                     "nothing to check",
		"absent":                               "absent: no such file",
		"support":                              "support has no case",
		"doc.go":                               "no .java, .jar or .class file",
		"--modes=fast --random=1":              `unknown mode "fast"`,
		"--modes=zero --random=1":              "need two modes",
		"--reference=absent --random=1":        "--reference: .*absent",
		"--json=absent/report.json --random=1": "absent/report.json: no such file",
		"--timeout=1ms --modes=zero -- Main":   "zero no answer in 1ms",
	} {
		expectOutput(t, runConform(t, jvm(t), ".", strings.Fields(line)...), 1, want)
	}
}

func TestConformFindsABrokenTemplate(t *testing.T) {
	t.Parallel()
	requireTemplateEngine(t)
	folder := t.TempDir()
	overlay := filepath.Join(folder, "overlay.json")
	write(t, overlay, fmt.Appendf(nil, `{"Replace": {%q: %q}}`,
		must(filepath.Abs("../amd64/broken_template.go"))(t), must(filepath.Abs("testdata/broken_template.go"))(t)))
	broken := must(build(folder, "-overlay", overlay))(t)

	classes := compile(t, 17, nil, []string{must(filepath.Abs("testdata/Parting.java"))(t)})
	const frames = `f2l\n.*\n +stack +\[10.5f\]\n +zero comes to .*lreturn\n.*\n +stack +\[10L\]\n +interpreter comes to .*lreturn\n.*\n +stack +\[7L\]\n`
	for where, want := range map[string]string{
		"own":     `part at\n +Parting.convert\(F\)J, line 4, bci 1: ` + frames,
		"library": `part at\n +java.lang.Float.longValue\(\)J, line \d+, bci 4: ` + frames,
		"thread":  "No first bytecode can be named: more than one thread",
	} {
		expectOutput(t, runConform(t, broken, folder, "--", "-cp", classes, "Parting", where), 1, `ok \S+ +DIFFERS +DIFFERS`, want)
	}

	got := runConform(t, broken, folder, "--random=400", "--modes=zero,interpreter")
	expectOutput(t, got, 1, `zero and interpreter differ on program \d+ of seed 1`, `part at\n +R\.\S+, .*: f2l\n`)
	saved := must(filepath.Glob(filepath.Join(folder, "random-1-*")))(t)[0]
	if listing := string(must(os.ReadFile(filepath.Join(saved, "R.txt")))(t)); strings.Count(listing, "\n") > 25 {
		t.Errorf("the program has not been shrunk far:\n%s", listing)
	}
	expectOutput(t, runConform(t, jvm(t), folder, saved), 0, "1 passed")
}
