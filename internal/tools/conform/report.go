package conform

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"unicode"

	"jvm.example/jvm/internal/tools/style"
)

// Report is all that one use of the command has found.
type Report struct {
	JDK     string    `json:"jdk"`
	Modes   []string  `json:"modes"`
	Results []*Result `json:"results"`
}

// Failures counts the results that have failed.
func (r *Report) Failures() (n int) {
	for _, result := range r.Results {
		if result.Failed() {
			n++
		}
	}
	return n
}

const cellWidth = 13

// Heading returns the first line of the table. A case's name comes last, so that a row need not wait for the widest.
func (r *Report) Heading(s style.Style) string {
	var line string
	for _, mode := range r.Modes {
		line += style.Pad(mode, cellWidth)
	}
	return s.Heading(line+"case") + "\n"
}

// Row returns a result's line of the table.
func (r *Report) Row(result *Result, s style.Style) string {
	var line string
	for i := range r.Modes {
		cell := "-"
		switch {
		case i >= len(result.Runs):
		case result.Runs[i].Failure != "":
			cell = s.Value("DIFFERS")
		default:
			cell = "ok " + s.Faint(fmt.Sprintf("%.1fs", result.Runs[i].Seconds))
		}
		line += style.Pad(cell, cellWidth)
	}
	switch line += printable(result.Name); {
	case result.Skipped != "":
		line += s.Faint(" (" + result.Skipped + ")")
	case result.Error != "":
		line += " " + s.Value("FAILED")
	}
	return line + "\n"
}

// Summary returns the differences, and a last line with the counts.
func (r *Report) Summary(s style.Style) string {
	var text strings.Builder
	skipped := 0
	for _, result := range r.Results {
		if result.Skipped != "" {
			skipped++
		}
		if details := result.details(); details != "" {
			fmt.Fprintf(&text, "\n%s\n%s", s.Heading(printable(result.Name)), indented(printable(details)))
		}
	}
	fmt.Fprintf(&text, "\n%d passed, %d failed, %d skipped, on JDK %s\n", len(r.Results)-r.Failures()-skipped, r.Failures(), skipped, r.JDK)
	return text.String()
}

func (r *Result) details() string {
	text, told := ending(r.Error), map[string]string{}
	for _, run := range r.Runs {
		if earlier, ok := told[run.Failure]; ok {
			text += run.Mode + " fails as " + earlier + " does\n"
		} else if run.Failure != "" {
			told[run.Failure] = run.Mode
			text += run.Mode + " " + ending(run.Failure) + "command: " + run.Command + "\n"
		}
	}
	return text + r.clues()
}

func (r *Result) clues() string {
	if r.Parting == nil {
		return ending(r.Note)
	}
	return r.Parting.String() + ending(r.Note)
}

// ending returns text with a newline at its end, unless it is empty.
func ending(text string) string {
	if text == "" {
		return ""
	}
	return strings.TrimSuffix(text, "\n") + "\n"
}

func indented(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  ") + "\n"
}

// printable replaces the characters of a program's output that a terminal would act on.
func printable(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) && c != '\n' && c != '\t' {
			return unicode.ReplacementChar
		}
		return c
	}, text)
}

// WriteJSON writes the report as one JSON object.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Seconds string        `xml:"time,attr,omitempty"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// counted returns the element for a text and counts it, unless the text is empty.
func counted(count *int, text, more string) *junitMessage {
	if text == "" {
		return nil
	}
	*count++
	first, _, _ := strings.Cut(text, "\n")
	return &junitMessage{strings.TrimSuffix(first, ":"), ending(text) + more}
}

// WriteJUnit writes the report as JUnit XML: a suite for each case, with a test for each mode.
func (r *Report) WriteJUnit(w io.Writer) error {
	var all struct {
		XMLName xml.Name     `xml:"testsuites"`
		Suites  []junitSuite `xml:"testsuite"`
	}
	for _, result := range r.Results {
		suite := junitSuite{Name: result.Name}
		for _, run := range result.Runs {
			failure := counted(&suite.Failures, run.Failure, "command: "+run.Command+"\n"+result.clues())
			suite.Cases = append(suite.Cases, junitCase{Class: result.Name, Name: run.Mode, Seconds: fmt.Sprintf("%.3f", run.Seconds), Failure: failure})
		}
		if result.Error != "" || result.Skipped != "" {
			suite.Cases = append(suite.Cases, junitCase{Class: result.Name, Name: "case",
				Error: counted(&suite.Errors, result.Error, result.clues()), Skipped: counted(&suite.Skipped, result.Skipped, "")})
		}
		suite.Tests = len(suite.Cases)
		all.Suites = append(all.Suites, suite)
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
