package tests

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// How much time each method gets depends on the machine, so this asks only which get any.
func TestProfileNamesTheMethodsThatRun(t *testing.T) {
	classes := compile(t, 17, nil, []string{must(filepath.Abs("testdata/Profiled.java"))(t)})
	jdks := chosenJDKs(t)
	for _, mode := range []string{"zero", "template", "template -Xint"} {
		t.Run(mode, func(t *testing.T) {
			words, file := strings.Fields(mode), filepath.Join(t.TempDir(), "cpu.pprof")
			command := append(launcher(t, words[0], jdks[len(jdks)-1]), words[1:]...)
			got := execute(t, ".", nil, command[0], append(command[1:], "--cpuprofile="+file, "-cp", classes, "Profiled")...)
			if got != (result{stdout: "done\n"}) {
				t.Fatalf("got %+v", got)
			}
			report := execute(t, ".", nil, "go", "tool", "pprof", "-top", "-lines", "-unit=ms", "-nodefraction=0", "-tagfocus=thread=^(main|sleeper)$", file)
			for _, line := range []string{
				`Profiled\.loop Profiled\.java:32`,
				`Profiled\.straight Profiled\.java:43`,
				`sun\.security\.provider\.DigestBase\.implCompressMultiBlock0 sun/security/provider/DigestBase\.java`,
			} {
				if !regexp.MustCompile(`(?m)^ *[1-9][\d.]*m?s .* ` + line).MatchString(report.stdout) {
					t.Errorf("no time of its own for %s in\n%s%s", line, excerpt(report.stdout), report.stderr)
				}
			}
			if regexp.MustCompile(`(?m)^ *(\d{2,}[\d.]*ms|[\d.]+s) .*Thread\.sleep`).MatchString(report.stdout) {
				t.Errorf("a thread was charged for sleeping:\n%s", excerpt(report.stdout))
			}
		})
	}
}
