package tests

import (
	"strings"
	"testing"
)

func TestTheShellCompletesCommandsAndOptions(t *testing.T) {
	for typed, want := range map[string]string{
		"ru":                  "run\t",
		"run --eng":           "--engine-switch=\n--engine=auto\n--engine=template\n--engine=zero\n:",
		"run --engine=z":      "zero\n:4\n",
		"run -ea -Xm":         "-Xms\n-Xmx\n:",
		"run --jd":            "--jdk=\n:6\n",
		"run Hel":             ":0\n",
		"trace --add-o":       "--add-opens\n:4\n",
		"version --engine te": "auto\nzero\ntemplate\n:4\n",
	} {
		if got := execute(t, "", nil, jvm(t), strings.Fields("__complete "+typed)...); !strings.HasPrefix(got.stdout, want) {
			t.Errorf("%q was completed as %q, want %q", typed, got.stdout, want)
		}
	}
}
