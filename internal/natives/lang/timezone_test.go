package lang

import (
	"errors"
	"os"
	"path/filepath"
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

func TestZoneIsNamedByTheTargetOfItsLink(t *testing.T) {
	folder := t.TempDir()
	rules, link := filepath.Join(folder, "zoneinfo", "Asia", "Tokyo"), filepath.Join(folder, "localtime")
	if got := zoneOf(link); got != "" {
		t.Errorf("with no link: got %q, want no name", got)
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(rules), 0o700), os.WriteFile(rules, nil, 0o600), os.Symlink(rules, link)); err != nil {
		t.Fatal(err)
	}
	if got := zoneOf(link); got != "Asia/Tokyo" {
		t.Errorf("got %q, want Asia/Tokyo", got)
	}
}
