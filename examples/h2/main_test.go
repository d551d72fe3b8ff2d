package main

import (
	"os"
	"strings"
	"testing"

	"jvm.example/jvm/internal/jdk/jdktest"
)

func TestTheExampleRuns(t *testing.T) {
	const jar = "/usr/share/java/h2.jar"
	if _, err := os.Stat(jar); err != nil {
		jdktest.Missing(t, "Debian's libh2-java")
	}
	var out strings.Builder
	err := run(t.Context(), jar, &out)
	if want := "café: 25000\ntea: 24800\norg.h2.jdbc.JdbcSQLSyntaxErrorException 42S02\n"; err != nil || out.String() != want {
		t.Errorf("got %q and %v, want %q", out.String(), err, want)
	}
}
