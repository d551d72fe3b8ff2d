package lang

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

const (
	localZone  = "/etc/localtime"
	zoneFolder = "/usr/share/zoneinfo/"
)

func systemTimeZoneID(t *vm.Thread, _ heap.Ref) (heap.Ref, error) {
	zone := os.Getenv("TZ")
	if zone == "" {
		zone = zoneOf(localZone) // and not Debian's /etc/timezone, which timedatectl leaves stale
	}
	return stringOrNull(t, strings.TrimPrefix(strings.TrimPrefix(zone, ":"), "posix/"))
}

// zoneOf returns the name of the time zone whose file a path links to or is a copy of, or "" if it cannot be told.
func zoneOf(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		if _, zone, found := strings.Cut(target, "zoneinfo/"); found {
			return zone
		}
	}
	rules, err := os.ReadFile(path)
	if err != nil {
		return ""
	}
	return zoneWithRules(rules)
}

// zoneWithRules finds the zone of which /etc/localtime is a copy.
func zoneWithRules(rules []byte) (zone string) {
	matches := func(path string) bool {
		data, err := os.ReadFile(path)
		return err == nil && bytes.Equal(data, rules)
	}
	if matches(zoneFolder + "UTC") {
		return "UTC"
	}
	_ = filepath.WalkDir(zoneFolder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && entry.Name() != "posixrules" && matches(path) {
			zone = strings.TrimPrefix(path, zoneFolder)
			return fs.SkipAll
		}
		return nil
	})
	return zone
}

// systemGMTOffsetID is asked for where the library does not know the zone by name.
func systemGMTOffsetID(t *vm.Thread) (heap.Ref, error) {
	return t.NewString(offsetID(time.Now(), os.Getenv("TZ")))
}

func offsetID(now time.Time, tz string) string {
	if strings.ContainsAny(tz, "0123456789") && !strings.ContainsAny(tz[:1], ":/") {
		now = now.In(ruleLocation(tz))
	}
	return "GMT" + strings.TrimPrefix(now.Format("Z07:00"), "Z")
}

// ruleLocation returns the zone for a POSIX rule such as CET-1CEST,M3.5.0,M10.5.0/3. Go reads
// such rules only at the end of a zone file (RFC 8536), so it is given one with no transitions.
func ruleLocation(rule string) *time.Location {
	// The header counts one local time type and one byte of names, which follow it.
	block := "TZif2" + strings.Repeat("\x00", 31) + "\x00\x00\x00\x01\x00\x00\x00\x01" + strings.Repeat("\x00", 7)
	location, err := time.LoadLocationFromTZData(rule, []byte(block+block+"\n"+rule+"\n"))
	if err != nil {
		return time.UTC
	}
	return location
}
