package explore

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestReadsOnlySourcesInsideTheSourcePath(t *testing.T) {
	top := t.TempDir()
	folder := filepath.Join(top, "src")
	write := func(name, text string) error { return os.WriteFile(filepath.Join(top, name), []byte(text), 0o644) }
	if err := errors.Join(
		os.MkdirAll(filepath.Join(folder, "p"), 0o755), write("src/p/A.java", "one\r\ntwo\n"), write("src/B.java", "flat"),
		write("src/notes.txt", "private"), write("Outside.java", "private"), write("src/Huge.java", string(make([]byte, maxSourceSize+1))),
	); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[sourceName][]string{
		{"p", "A.java"}:         {"one", "two"},
		{"p", "B.java"}:         {"flat"},
		{"", "notes.txt"}:       nil,
		{"", "../Outside.java"}: nil,
		{"", "Huge.java"}:       nil,
		{"", ""}:                nil,
	} {
		if got := name.read([]string{folder}); !slices.Equal(got, want) {
			t.Errorf("%v gives %.40q, want %q", name, got, want)
		}
	}
}
