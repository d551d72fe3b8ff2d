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
		zone = machineZone()
	}
	return stringOrNull(t, strings.TrimPrefix(strings.TrimPrefix(zone, ":"), "posix/"))
}

// machineZone returns the name of the machine's time zone, or "" if it cannot be told.
func machineZone() string {
	if text, err := os.ReadFile("/etc/timezone"); err == nil {
		if zone, _, _ := strings.Cut(string(text), "\n"); zone != "" {
			return zone
		}
	}
	if target, err := filepath.EvalSymlinks(localZone); err == nil {
		if _, zone, found := strings.Cut(target, "zoneinfo/"); found {
			return zone
		}
	}
	rules, err := os.ReadFile(localZone)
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

func systemGMTOffsetID(t *vm.Thread) (heap.Ref, error) {
	return t.NewString("GMT" + strings.TrimPrefix(time.Now().Format("Z07:00"), "Z"))
}
