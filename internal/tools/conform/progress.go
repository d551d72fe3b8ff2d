package conform

import (
	"fmt"
	"io"
	"time"

	"jvm.example/jvm/internal/tools/style"
)

// Progress tells how far a long run has got: on one line of a terminal, or now and then in a log.
type Progress struct {
	w     io.Writer
	width int // of the terminal, or 0
	last  time.Time
}

const logPeriod = 30 * time.Second

// NewProgress returns a Progress that writes to w.
func NewProgress(w io.Writer) *Progress { return &Progress{w, style.For(w).Width, time.Now()} }

// Show replaces the text.
func (p *Progress) Show(text string) {
	if p.width > 0 {
		_, _ = fmt.Fprintf(p.w, "\r%-*.*s\r", p.width-1, p.width-1, text)
	} else if time.Since(p.last) >= logPeriod {
		_, _ = fmt.Fprintln(p.w, text)
		p.last = time.Now()
	}
}

// Clear makes way for other output.
func (p *Progress) Clear() {
	if p.width > 0 {
		p.Show("")
	}
}
