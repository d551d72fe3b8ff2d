package explore

import (
	"crypto/sha256"
	_ "embed" // for the page
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path"
	"strings"

	"jvm.example/jvm/amd64"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/tools/explain"
	"jvm.example/jvm/internal/tools/inspect"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// ErrNothingRan is the error for a recording with no steps.
var ErrNothingRan = errors.New("no bytecode of the selected methods has run, so there is no page")

// HasSteps reports whether anything has been recorded.
func (r *Recorder) HasSteps() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.run.Steps) > 0
}

// Finish ends the recording, once the VM has ended, and adds the sources and the engines' code.
func (r *Recorder) Finish(engines *explain.Engines) *Run {
	r.mu.Lock()
	defer r.mu.Unlock()
	run := &r.run
	r.closed = true
	run.Registers, run.Words, run.Threads, run.Forms = amd64.Roles(), r.wordIndex.values, r.threadIndex.values, map[int]Form{}
	for _, name := range r.sourceIndex.values {
		run.Sources = append(run.Sources, Source{inspect.Symbol(name.file), name.read(r.options.SourcePath)})
	}
	for _, m := range run.Methods {
		for _, in := range m.Instructions {
			for _, op := range [...]int{in.Op, in.Form} {
				if _, known := run.Forms[op]; !known {
					run.Forms[op] = formOf(engines, bytecode.Op(op))
				}
			}
		}
	}
	return run
}

func formOf(engines *explain.Engines, op bytecode.Op) Form {
	template, listing := engines.Machine(op)
	form := Form{
		Name: op.String(), Summary: explain.Summary(op), Transition: explain.Transition(template), Slow: op.IsSlow(),
		Go: engines.Go(op), Listing: listing,
	}
	if op < bytecode.NumStandard {
		form.Effect = explain.StackEffect(op)
	}
	return form
}

// sourceName is what a class says of where it came from.
type sourceName struct{ folder, file string }

const maxSourceSize = 1 << 20

// read looks for the source in each folder, under its package and then directly. A class can name any file,
// and the page may be passed on, so this reads only one that has the extension of a source and lies inside a folder.
func (n sourceName) read(folders []string) []string {
	switch path.Ext(n.file) {
	case ".java", ".kt", ".scala", ".groovy", ".clj":
	default:
		return nil
	}
	for _, name := range [...]string{path.Join(n.folder, n.file), n.file} {
		for _, folder := range folders {
			file, err := os.OpenInRoot(folder, name)
			if err != nil {
				continue
			}
			text, err := io.ReadAll(io.LimitReader(file, maxSourceSize+1))
			if errors.Join(err, file.Close()) == nil && len(text) <= maxSourceSize {
				lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
				return strings.Split(strings.TrimSuffix(lines, "\n"), "\n")
			}
		}
	}
	return nil
}

// HTML returns the page. All that comes from the program is in one block of JSON, in which no < is left,
// and the script puts it on the page only as text. The page's policy lets nothing else run or load.
func (run *Run) HTML() ([]byte, error) {
	data, err := json.Marshal(run)
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return []byte(strings.NewReplacer(
		"{{policy}}", "default-src 'none'; style-src "+hash(pageCSS)+"; script-src "+hash(pageJS),
		"{{style}}", pageCSS, "{{script}}", pageJS, "{{run}}", string(data),
	).Replace(pageHTML)), err
}
