package explain

import (
	"cmp"
	"slices"
	"strings"

	"jvm.example/jvm/amd64"
	"jvm.example/jvm/internal/tools/style"
)

// Page collects an explanation as text.
type Page struct {
	style.Style
	Engine   string // zero or template, to show just that one
	Cold     bool   // list the code that is out of line too
	Slow     bool   // show a slow opcode's own code, and not that of its fast form
	Expanded bool   // show the zero engine's generated code, and not the cases that it comes from

	text strings.Builder
}

func (p *Page) String() string { return p.text.String() }

// defaultWidth is the width of what goes to a file or a pipe.
const defaultWidth = 110

func (p *Page) width() int { return cmp.Or(p.Width, defaultWidth) }

func (p *Page) line(text string) { p.text.WriteString(strings.TrimRight(text, " ") + "\n") }

func (p *Page) title(name, aside string) { p.line(p.Heading(name) + "  " + p.Faint("("+aside+")")) }

func (p *Page) fact(name, text string) { p.line("  " + p.Faint(style.Pad(name, 10)) + text) }

func (p *Page) paragraph(text string) {
	for _, line := range wrap(text, min(p.width(), defaultWidth), "") {
		p.line(line)
	}
}

// wrap breaks a line of plain text at spaces, or failing that after an operator. Each further line starts with the prefix.
func wrap(text string, width int, prefix string) (lines []string) {
	for style.Length(text) > width {
		head := string([]rune(text)[:width+1])
		at := strings.LastIndexByte(head, ' ')
		if at > 0 && text[at+1:] == "{" { // a brace does not go on a line by itself
			at = strings.LastIndexByte(head[:at], ' ')
		}
		if at <= len(prefix) {
			at = strings.LastIndexAny(head[:len(head)-1], "(+-") + 1
		}
		if at <= len(prefix)+1 {
			break
		}
		lines, text = append(lines, strings.TrimRight(text[:at], " ")), prefix+strings.TrimLeft(text[at:], " ")
	}
	return append(lines, text)
}

// goLines wraps Go code to a width, and fades its comments. One that does not fit after its code goes above it.
func (p *Page) goLines(source []string, width int) (lines []string) {
	for _, line := range source {
		indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
		code, comment, commented := strings.Cut(line, "//")
		switch {
		case commented && style.Length(line) <= width:
			lines = append(lines, code+p.Faint("//"+comment))
			continue
		case commented:
			for _, part := range wrap(indent+"//"+comment, width, indent+"// ") {
				lines = append(lines, p.Faint(part))
			}
		}
		if code != indent || !commented {
			lines = append(lines, wrap(strings.TrimRight(code, " "), width, indent+"        ")...)
		}
	}
	return lines
}

func (p *Page) machine(listing amd64.Listing) []string {
	lines := p.instructions(listing.Hot)
	switch {
	case len(listing.Cold) == 0:
		return lines
	case p.Cold:
		return slices.Concat(lines, []string{p.Faint("; out of line")}, p.instructions(listing.Cold))
	}
	return append(lines, p.Faint("; --cold shows what is out of line"))
}

func (p *Page) instructions(code []amd64.Line) (lines []string) {
	for _, in := range code {
		if len(in.Labels) > 0 {
			lines = append(lines, p.Value(strings.Join(in.Labels, ", ")+":"))
		}
		for _, note := range in.Notes {
			lines = append(lines, p.Faint("  ; "+note))
		}
		lines = append(lines, strings.TrimRight("    "+style.Pad(p.Name(in.Mnemonic), 6)+" "+in.Operands, " "))
	}
	return lines
}

// sideBySide prints the code of the two engines in columns, or one above the other where the page is narrow.
func (p *Page) sideBySide(code, machine []string) {
	const gutter, narrowest = " │ ", 50
	right := append([]string{p.Heading("template"), ""}, machine...)
	room := p.width() - style.Length(gutter) - widest(right)
	stacked := p.Engine != "" || widest(p.goLines(code, max(room, narrowest))) > room
	if stacked {
		room = p.width()
	}
	left := append([]string{p.Heading("zero"), ""}, p.goLines(code, room)...)
	p.line("")
	switch {
	case p.Engine == "zero":
		p.lines(left[2:])
	case p.Engine == "template":
		p.lines(right[2:])
	case stacked:
		p.lines(slices.Concat(left, []string{""}, right))
	default:
		rows, width := max(len(left), len(right)), widest(left)
		left, right = append(left, make([]string, rows-len(left))...), append(right, make([]string, rows-len(right))...)
		for i := range rows {
			p.line(style.Pad(left[i], width) + strings.TrimRight(" "+p.Faint("│")+" "+right[i], " "))
		}
	}
}

func (p *Page) lines(lines []string) {
	for _, line := range lines {
		p.line(line)
	}
}

func widest(lines []string) (width int) {
	for _, line := range lines {
		width = max(width, style.Length(line))
	}
	return width
}
