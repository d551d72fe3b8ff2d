package launch

import (
	"io"
	"os"
	"strings"
)

// maxArgFile bounds an argument file, which may be a pipe or a device with no end.
const maxArgFile = 64 << 20

// words hands out arguments, replacing each @file by the words in that file. It
// does so on demand, because the program's own arguments are not expanded.
type words struct {
	expanded []string // words of an argument file, which are never expanded again
	typed    []string
	literal  bool // --disable-@files
}

// next returns the next argument, and false if there is none.
func (w *words) next() (string, bool, error) {
	for len(w.expanded) == 0 {
		if len(w.typed) == 0 {
			return "", false, nil
		}
		word := w.typed[0]
		w.typed = w.typed[1:]
		name, isFile := strings.CutPrefix(word, "@")
		if w.literal || !isFile || name == "" {
			return word, true, nil
		}
		if name[0] == '@' {
			return name, true, nil
		}
		text, err := readArgFile(name)
		if err != nil {
			return "", false, err
		}
		w.expanded = splitArgFile(text)
	}
	word := w.expanded[0]
	w.expanded = w.expanded[1:]
	return word, true, nil
}

// rest returns the remaining arguments as they stand.
func (w *words) rest() []string { return append(w.expanded, w.typed...) }

func readArgFile(name string) (string, error) {
	f, err := os.Open(name)
	if err != nil {
		return "", launcherError("could not open `%s'", name)
	}
	defer func() { _ = f.Close() }() // only read
	text, err := io.ReadAll(io.LimitReader(f, maxArgFile+1))
	if err != nil {
		return "", launcherError("Failed to read %s", name)
	}
	if len(text) > maxArgFile {
		return "", launcherError("Argument file size should not be larger than %d.", maxArgFile)
	}
	return string(text), nil
}

const (
	blanks   = " \t\f\r\n"
	lineEnds = "\r\n"
)

// splitArgFile splits an argument file at blanks. Outside quotes, # opens a comment.
func splitArgFile(text string) (words []string) {
	for {
		if text = strings.TrimLeft(text, blanks); text == "" {
			return words
		}
		var word []byte
		for text != "" && text[0] != '#' && !isOneOf(text[0], blanks) {
			if isOneOf(text[0], `"'`) {
				word, text = appendQuoted(word, text[1:], text[0])
			} else {
				word, text = append(word, text[0]), text[1:]
			}
		}
		if !strings.HasPrefix(text, "#") {
			words = append(words, string(word))
		} else if end := strings.IndexAny(text, lineEnds); end >= 0 {
			text = text[end:] // java also drops a word that runs into the comment
		} else {
			return words
		}
	}
}

// appendQuoted appends text up to the closing quote or the end of the line. A
// backslash escapes a character, or joins the next line without its indentation.
func appendQuoted(word []byte, text string, quote byte) (_ []byte, rest string) {
	for text != "" && !isOneOf(text[0], lineEnds) {
		c := text[0]
		switch text = text[1:]; {
		case c == quote:
			return word, text
		case c != '\\':
			word = append(word, c)
		case text == "" || isOneOf(text[0], lineEnds):
			text = strings.TrimLeft(text, blanks)
		default:
			c, text = text[0], text[1:]
			if i := strings.IndexByte("nrtf", c); i >= 0 {
				c = "\n\r\t\f"[i]
			}
			word = append(word, c)
		}
	}
	return word, text
}

// splitVariable splits an environment variable at blanks outside quotes. It
// reports whether every quote is closed.
func splitVariable(text string) (words []string, ok bool) {
	for {
		if text = strings.TrimLeft(text, blanks); text == "" {
			return words, true
		}
		var word []byte
		for text != "" && !isOneOf(text[0], blanks) {
			part, rest := text[:1], text[1:]
			if isOneOf(text[0], `"'`) {
				if part, rest, ok = strings.Cut(rest, part); !ok {
					return nil, false
				}
			}
			word, text = append(word, part...), rest
		}
		words = append(words, string(word))
	}
}

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }
