package conform

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/jdk"
)

// Case is a program to run, and what is known of its result. docs/conformance.md describes the folder of one.
type Case struct {
	Name     string
	Folder   string   // the working directory
	Args     []string // of java, in which @CLASSES@ and @TMP@ stand for folders
	Expected *Output  // without standard error; nil if the case does not say
	Features []int    // the JDK releases that it holds for

	sources, classPath, packages []string
}

// Program returns the case that runs java with some arguments, in the current folder.
func Program(args ...string) *Case {
	return &Case{Name: strings.Join(args, " "), Folder: ".", Args: args, Features: jdk.Features()}
}

// Find returns the cases in a folder and below it, or the one for a source file, a jar or a class file.
func Find(path string) (cases []*Case, err error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.IsDir() {
		c, err := programIn(path)
		return []*Case{c}, err
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "args" || entry.IsDir() {
			return err
		}
		c, err := readCase(filepath.Join(path, filepath.Dir(name)))
		cases = append(cases, c)
		return err
	})
	if err == nil && len(cases) == 0 {
		err = fmt.Errorf("%s has no case: that is a folder with a file named args", path)
	}
	return cases, err
}

func programIn(path string) (*Case, error) {
	file, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	c := Program(file)
	switch c.Name = path; filepath.Ext(path) {
	case ".java":
	case ".jar":
		c.Args = []string{"-jar", file}
	case ".class":
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		class, err := classfile.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		root := filepath.Join(file, strings.Repeat("../", 1+strings.Count(class.Name, "/")))
		c.Args = []string{"-cp", root, class.Name}
	default:
		return nil, fmt.Errorf("%s is no folder of cases, and no .java, .jar or .class file", path)
	}
	return c, nil
}

// caseReader reads the files of a folder, and keeps the first error.
type caseReader struct {
	folder string
	err    error
}

// text returns nothing for a file that is absent.
func (r *caseReader) text(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.folder, path)
	}
	content, err := os.ReadFile(path)
	if r.err == nil && !errors.Is(err, fs.ErrNotExist) {
		r.err = err
	}
	return string(content)
}

func (r *caseReader) lines(name string) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(r.text(name), "\uFEFF")) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

func (r *caseReader) numbers(name string) (numbers []int) {
	for word := range strings.FieldsSeq(strings.Join(r.lines(name), " ")) {
		n, err := strconv.Atoi(word)
		if numbers = append(numbers, n); err != nil && r.err == nil {
			r.err = fmt.Errorf("%s: %q is not a number", filepath.Join(r.folder, name), word)
		}
	}
	return numbers
}

func readCase(path string) (*Case, error) {
	folder, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	r := &caseReader{folder: folder}
	c := &Case{
		Name: path, Folder: folder, Args: r.lines("args"), Features: r.numbers("jdks"),
		sources: r.sources(), packages: strings.Fields(r.text("packages")),
	}
	for _, jar := range r.lines("classpath") {
		if filepath.IsAbs(jar) {
			c.classPath = append(c.classPath, jar)
		} else if jar != "" {
			c.classPath = append(c.classPath, filepath.Join(folder, jar))
		}
	}
	if len(c.Features) == 0 {
		c.Features = jdk.Features()
	}
	if status := r.numbers("status"); len(status) > 0 || exists(filepath.Join(folder, "expected")) {
		c.Expected = &Output{Status: append(status, 0)[0], Stdout: r.text("expected")}
	}
	return c, r.err
}

// sources returns the case's sources, and those that they name in the nearest folder named support above it.
func (r *caseReader) sources() []string {
	sources := javaFiles(r.folder)
	var text string
	for _, source := range sources {
		text += r.text(source)
	}
	above := filepath.Dir(r.folder)
	for above != filepath.Dir(above) && !exists(filepath.Join(above, "support")) {
		above = filepath.Dir(above)
	}
	for _, helper := range javaFiles(filepath.Join(above, "support")) {
		name := filepath.Base(helper)
		named := regexp.MustCompile(`\b` + regexp.QuoteMeta(strings.TrimSuffix(name, ".java")) + `\b`)
		if named.MatchString(text) && !exists(filepath.Join(r.folder, name)) {
			sources, text = append(sources, helper), text+r.text(helper)
		}
	}
	return sources
}

func javaFiles(folder string) []string {
	names, _ := fs.Glob(os.DirFS(folder), "*.java") // only a bad pattern fails
	for i, name := range names {
		names[i] = filepath.Join(folder, name)
	}
	return names
}

// Missing returns an error if the case needs a jar of a package that is not installed.
func (c *Case) Missing() error {
	for _, jar := range regexp.MustCompile(`/usr/share/[^:\s]+`).FindAllString(strings.Join(c.Args, "\n"), -1) {
		if len(c.packages) > 0 && !exists(jar) {
			return fmt.Errorf("%s: apt install %s", jar, strings.Join(c.packages, " "))
		}
	}
	return nil
}

// Release returns the oldest release that the case holds for, which is the one to compile it for.
func (c *Case) Release() int { return slices.Min(c.Features) }

// Compile returns the case with its sources compiled, ready to run.
func (c *Case) Compile(ctx context.Context, compiler Compiler) (*Case, error) {
	if len(c.sources) == 0 {
		return c, nil
	}
	classes, err := compiler.Compile(ctx, c.Release(), c.classPath, c.sources)
	compiled := *c
	compiled.Args = replaced(c.Args, "@CLASSES@", classes)
	return &compiled, err
}

func replaced(words []string, old, with string) []string {
	words = slices.Clone(words)
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, old, with)
	}
	return words
}

// Run runs a compiled case, with a command that stands for java. Its error is that of Execute.
func (c *Case) Run(ctx context.Context, limit time.Duration, java []string) (output Output, err error) {
	err = c.inScratch(func(args []string) error {
		output, err = Execute(ctx, limit, c.Folder, nil, slices.Concat(java, args)...)
		return err
	})
	return output, err
}

// inScratch calls run with the arguments, in which @TMP@ has become a folder that is empty, and is removed after.
func (c *Case) inScratch(run func(args []string) error) error {
	scratch, err := os.MkdirTemp("", "jvm-conform-")
	if err != nil {
		return err
	}
	return errors.Join(run(replaced(c.Args, "@TMP@", scratch)), os.RemoveAll(scratch))
}

// Differences describes how an output departs from the one that is wanted, in its status and
// in the first few lines of standard output that differ. It returns nothing if the two agree.
func Differences(got, want Output) string {
	var text strings.Builder
	if got.Status != want.Status {
		fmt.Fprintf(&text, "exit status %d, want %d\n", got.Status, want.Status)
	}
	gotLines, wantLines := slices.Collect(strings.Lines(got.Stdout)), slices.Collect(strings.Lines(want.Stdout))
	line := func(lines []string, i int) string {
		if i >= len(lines) {
			return "the end of the output"
		}
		return strconv.Quote(Excerpt(lines[i]))
	}
	const most = 4
	for i, shown := 0, 0; i <= min(len(gotLines), len(wantLines)) && shown < most; i++ {
		if i < len(gotLines) != (i < len(wantLines)) || i < len(gotLines) && gotLines[i] != wantLines[i] {
			fmt.Fprintf(&text, "line %d:\n   got %s\n  want %s\n", i+1, line(gotLines, i), line(wantLines, i))
			shown++
		}
	}
	return text.String()
}
