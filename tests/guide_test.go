package tests

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"jvm.example/jvm/amd64"
)

var updateGuide = flag.Bool("update", false, "rewrite the output that the guide quotes")

// TestGuide follows the guide as a reader would. In a console block, each line that starts with $ is run in a copy of
// the guide's programs, and must print what follows it. A go or diff block names a file, which must have the lines quoted.
func TestGuide(t *testing.T) {
	if err := amd64.Supported(); err != nil {
		t.Skip(err)
	}
	folder, library := t.TempDir(), chosenJDKs(t)[0]
	if err := os.CopyFS(folder, os.DirFS("../docs/guide/programs")); err != nil {
		t.Fatal(err)
	}
	path := strings.Join([]string{filepath.Dir(jvm(t)), filepath.Join(library.Home, "bin"), os.Getenv("PATH")}, ":")
	shell := func(t *testing.T, command string) string {
		got := execute(t, folder, []string{"PATH=" + path, "JAVA_HOME=" + library.Home}, "sh", "-c", "exec 2>&1; "+command)
		if (got.status != 0) != strings.HasPrefix(got.stdout, "Error: ") {
			t.Errorf("$ %s\nended with status %d:\n%s", command, got.status, excerpt(got.stdout))
		}
		return got.stdout
	}
	followPage(t, "../docs/guide/README.md", shell) // it compiles the programs
	for _, page := range append(must(filepath.Glob("../docs/guide/[0-9]*.md"))(t), "../docs/tools.md") {
		t.Run(filepath.Base(page), func(t *testing.T) { followPage(t, page, shell) })
	}
}

func followPage(t *testing.T, page string, shell func(t *testing.T, command string) string) {
	text := string(must(os.ReadFile(page))(t))
	blocks := regexp.MustCompile("(?ms)^```(console|go|diff)\n.*?^```$")
	fresh := blocks.ReplaceAllStringFunc(text, func(block string) string {
		fence, body, _ := strings.Cut(strings.TrimSuffix(block, "```"), "\n")
		if fence != "```console" {
			checkQuotedSource(t, body)
			return block
		}
		var session string
		for line := range strings.Lines(body) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				session += line + shell(t, command)
			}
		}
		if session != body && !*updateGuide {
			t.Errorf("%s is stale. Run go test ./tests -run Guide -update, and check that its text still holds.\nIt quotes:\n%s\nbut a reader gets:\n%s",
				page, body, session)
		}
		return fence + "\n" + session + "```"
	})
	if *updateGuide && !t.Failed() {
		write(t, page, []byte(fresh))
	}
	for _, link := range regexp.MustCompile(`\]\(([^)#]+)`).FindAllStringSubmatch(blocks.ReplaceAllString(text, ""), -1) {
		if !exists(filepath.Join(filepath.Dir(page), link[1])) {
			t.Errorf("%s links to %s, which does not exist", page, link[1])
		}
	}
}

// checkQuotedSource looks for a block's lines in the file that its first line names. It ignores indentation
// and the lines that a diff adds, and … stands for any lines.
func checkQuotedSource(t *testing.T, block string) {
	heading, quoted, _ := strings.Cut(block, "\n")
	_, name, _ := strings.Cut(heading, " ")
	unindented := func(text string) (kept string) {
		for line := range strings.Lines(text) {
			if !strings.HasPrefix(line, "+") {
				kept += strings.TrimSpace(line) + "\n"
			}
		}
		return kept
	}
	source := unindented(string(must(os.ReadFile(filepath.Join("..", name)))(t)))
	for piece := range strings.SplitSeq(unindented(quoted), "…\n") {
		var found bool
		if _, source, found = strings.Cut(source, piece); !found {
			t.Errorf("%s no longer has these lines, which the guide quotes:\n%s", name, piece)
			return
		}
	}
}
