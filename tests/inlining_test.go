package tests

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"jvm.example/jvm/amd64"
)

// Each method calls the one before it twice, so that to inline them all would take 2^depth calls.
func TestInliningOfTrivialMethodsIsBounded(t *testing.T) {
	if err := amd64.Supported(); err != nil {
		t.Skip(err)
	}
	const depth = 14
	source := "public class Tree { static void m0() {}\n"
	for i := 1; i <= depth; i++ {
		source += fmt.Sprintf("static void m%d() { m%d(); m%[2]d(); }\n", i, i-1)
	}
	source += fmt.Sprintf("public static void main(String[] args) { for (int i = 0; i < 300; i++) m%d(); } }", depth)
	file := filepath.Join(t.TempDir(), "Tree.java")
	write(t, file, []byte(source))

	got := execute(t, compile(t, 17, nil, []string{file}), nil, jvm(t), "explain", fmt.Sprint("Tree.m", depth), "Tree")
	if calls := strings.Count(got.stdout, "invokestatic"); calls < depth || calls > 1<<depth/2 {
		t.Errorf("the stitched code has %d calls:\n%s", calls, excerpt(got.stdout+got.stderr))
	}
}
