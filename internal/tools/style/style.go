// Package style colours the tools' text where it goes to a terminal, and lays it out in columns.
package style

import (
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"
)

// Style says how text may look on one writer. The zero value is plain text.
type Style struct {
	Colour bool
	Width  int // of the terminal, or 0 for a file or a pipe
}

// For returns the style for a writer. NO_COLOR and TERM=dumb turn colours off.
func For(w io.Writer) Style {
	file, ok := w.(*os.File)
	if !ok {
		return Style{}
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return Style{}
	}
	return Style{Colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb", Width: width}
}

func (s Style) paint(code, text string) string {
	if !s.Colour || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Heading marks a title.
func (s Style) Heading(text string) string { return s.paint("1", text) }

// Faint marks what is there for reference.
func (s Style) Faint(text string) string { return s.paint("2", text) }

// Name marks an opcode or a mnemonic.
func (s Style) Name(text string) string { return s.paint("36", text) }

// Value marks data of the program.
func (s Style) Value(text string) string { return s.paint("33", text) }

// Length returns how many columns text takes, not counting its colours.
func Length(text string) (n int) {
	for {
		before, escape, found := strings.Cut(text, "\x1b[")
		if n += utf8.RuneCountInString(before); !found {
			return n
		}
		_, text, _ = strings.Cut(escape, "m")
	}
}

// Pad adds spaces to text until it takes width columns.
func Pad(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-Length(text)))
}
