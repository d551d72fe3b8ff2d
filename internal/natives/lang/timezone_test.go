package lang

import (
	"testing"
	"time"
)

func TestOffsetFollowsAPosixRule(t *testing.T) {
	const europe = "CET-1CEST,M3.5.0,M10.5.0/3"
	for _, test := range []struct {
		tz    string
		month time.Month
		want  string
	}{
		{"JST-9", time.January, "GMT+09:00"},
		{"NST3:30", time.January, "GMT-03:30"},
		{"UTC0", time.January, "GMT"},
		{europe, time.January, "GMT+01:00"},
		{europe, time.July, "GMT+02:00"},
		{"1,,", time.July, "GMT"},
	} {
		if got := offsetID(time.Date(2025, test.month, 15, 0, 0, 0, 0, time.UTC), test.tz); got != test.want {
			t.Errorf("%s in %s: got %s, want %s", test.tz, test.month, got, test.want)
		}
	}
}
