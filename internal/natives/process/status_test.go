//go:build linux

package process

import (
	"testing"
	"time"
)

func TestStatusIsFoundAfterAnyName(t *testing.T) {
	const fields = " S 41 0 0 0 0 0 0 0 0 0 20 30 0 0 0 0 0 0 700 0"
	whole := status{parent: 41, used: 500 * time.Millisecond, started: 7 * time.Second}
	for _, c := range []struct {
		text string
		want status
		ok   bool
	}{
		{"9 (cat)" + fields, whole, true},
		{"9 (a) R 1 (b)" + fields, whole, true},
		{"9 (cat) S 41", status{}, false},
		{"", status{}, false},
	} {
		if got, ok := parseStatus(c.text); got != c.want || ok != c.ok {
			t.Errorf("parseStatus(%q) = %+v, %t", c.text, got, ok)
		}
	}
}
