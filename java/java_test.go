package java_test

import (
	"errors"
	"strings"
	"testing"

	"jvm.example/jvm/internal/jdk/jdktest"
	"jvm.example/jvm/java"
)

func TestRefusesBadOptions(t *testing.T) {
	home := jdktest.Newest(t).Home
	for _, test := range []struct {
		name    string
		options java.Options
		want    string
	}{
		{"an unknown engine", java.Options{JDK: home, Engine: "fast"}, `unknown engine "fast"`},
		{"a folder that is no JDK", java.Options{JDK: t.TempDir()}, "JDK"},
		{"a negative size", java.Options{JDK: home, StackSize: -1}, "negative"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if _, err := java.New(test.options); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want an error with %q", err, test.want)
			}
		})
	}
}

func TestVMsOfOneProcessEndSeparately(t *testing.T) {
	options := java.Options{JDK: jdktest.Newest(t).Home, Engine: java.Zero, MaxHeap: 32 << 20, NoSignals: true}
	var vms [2]*java.VM
	for i := range vms {
		var err error
		if vms[i], err = java.New(options); err != nil {
			t.Fatal(err)
		}
	}
	if status := vms[0].Run(java.Program{Kind: java.Class, Name: "Missing"}); status != 1 {
		t.Errorf("a missing class gave status %d, want 1", status)
	}
	if exit, ended := errors.AsType[*java.ExitError](vms[0].ListModules()); !ended || exit.Status != 1 {
		t.Errorf("a VM that has ended gave %v, want its status again", exit)
	}
	if status := vms[1].Shutdown(); status != 0 {
		t.Errorf("the other VM ended with status %d, want 0", status)
	}
}
