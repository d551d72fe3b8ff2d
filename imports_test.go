package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages from the top down, as docs/architecture.md does. A package may import those of later
// layers, and those under its own folder. Packages that share a layer do not import each other.
var layers = [][]string{
	{"", "tests", "examples"},
	{"cmd"},
	{"internal/tools"},
	{"java"},
	{"internal/assembly"},
	{"internal/profile", "bytecodeinterp", "amd64", "internal/natives"},
	{"internal/boot"},
	{"internal/vm"},
	{"internal/thread"},
	{"internal/gc", "classload", "zerostack"},
	{"internal/meta"},
	{"internal/image"},
	{"internal/heap"},
	{"internal/bytecode/flow", "internal/classfile/classasm"},
	{"internal/bytecode", "internal/classfile"},
	{"internal/launch", "internal/jdk", "internal/flate", "internal/fdlibm"},
	{"internal/platform"},
}

// placeOf returns the longest entry of layers that a package is in, and its layer.
func placeOf(pkg string) (folder string, layer int) {
	layer = -1
	for i, folders := range layers {
		for _, f := range folders {
			if (pkg == f || strings.HasPrefix(pkg, f+"/")) && len(f) >= len(folder) {
				folder, layer = f, i
			}
		}
	}
	return folder, layer
}

func TestImportsPointDownwards(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.Module.Path}} {{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		module := words[0]
		words = slices.DeleteFunc(words[1:], func(path string) bool { return !strings.HasPrefix(path, module) })
		for i := range words {
			words[i] = strings.TrimPrefix(words[i][len(module):], "/")
		}
		folder, layer := placeOf(words[0])
		if layer < 0 {
			t.Errorf("%s is in no layer", words[0])
		}
		for _, imported := range words[1:] {
			if other, below := placeOf(imported); other != folder && below <= layer {
				t.Errorf("%s imports %s, which is not below it", words[0], imported)
			}
		}
	}
}
