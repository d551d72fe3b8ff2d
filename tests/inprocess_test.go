package tests

import (
	"testing"

	"jvm.example/jvm/amd64"
	"jvm.example/jvm/internal/assembly"
	"jvm.example/jvm/internal/jdk/jdktest"
	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/vm"
)

func requireTemplateEngine(t *testing.T) {
	if err := amd64.Supported(); err != nil {
		t.Skip(err)
	}
}

// boot starts a VM on the newest JDK inside the test's process, for a test that has to look into it.
func boot(t *testing.T, assembled func(*vm.VM), args ...string) *assembly.Machine {
	t.Helper()
	args = append([]string{"--jdk=" + jdktest.Newest(t).Home, "-Xrs", "-Xshare:off", "-Xmx256m"}, args...)
	command := must(launch.Parse(args, func(string) string { return "" }))(t)
	m := must(assembly.New(assembly.Options{Command: command, Hooks: assembly.Hooks{Assembled: assembled}}))(t)
	t.Cleanup(func() {
		if err := m.Close(); err != nil {
			t.Error(err)
		}
	})
	if err := m.Boot(); err != nil {
		t.Fatal(err)
	}
	return m
}
