// Package jdk finds the installed JDK whose class library the VM runs. It needs
// only a JDK's release file and lib/modules, and never starts one of its
// programs. It imports no other package of the VM.
package jdk

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A JDK is an installation of a supported release.
type JDK struct {
	Home    string // absolute and free of symbolic links, as java.home is
	Feature int    // the feature release, such as 25
	Version string // the value of java.version, such as "25.0.3"

	// RuntimeVersion is the value of java.runtime.version, such as
	// "25.0.3+9-LTS", or Version if the release file does not give it.
	RuntimeVersion string
}

// Features returns the supported feature releases, oldest first.
func Features() []int { return []int{17, 21, 25} }

const supported = "17, 21 or 25"

// Modules returns the path of the JDK's jimage file.
func (j *JDK) Modules() string { return filepath.Join(j.Home, "lib", "modules") }

// Open returns the JDK in a folder. Its error says what is wrong with the folder
// without naming it.
func Open(home string) (*JDK, error) {
	home, err := filepath.Abs(home)
	if err == nil {
		home, err = filepath.EvalSymlinks(home)
	}
	if errors.Is(err, os.ErrNotExist) {
		return nil, errors.New("no such folder")
	} else if err != nil {
		return nil, err
	}
	release, err := os.ReadFile(filepath.Join(home, "release"))
	if err != nil {
		return nil, errors.New("not a JDK: it has no readable release file")
	}
	j := &JDK{Home: home, Version: releaseValue(release, "JAVA_VERSION")}
	if j.RuntimeVersion = releaseValue(release, "JAVA_RUNTIME_VERSION"); j.RuntimeVersion == "" {
		j.RuntimeVersion = j.Version
	}
	numbers := versionNumbers(j.Version)
	if len(numbers) == 0 {
		return nil, errors.New("not a JDK: its release file gives no JAVA_VERSION")
	}
	if j.Feature = numbers[0]; !slices.Contains(Features(), j.Feature) {
		return nil, fmt.Errorf("version %s is not supported", j.Version)
	}
	if _, err := os.Stat(j.Modules()); err != nil {
		return nil, errors.New("not a JDK: it has no lib/modules")
	}
	return j, nil
}

// releaseValue returns the value on the line KEY="value" of a release file.
func releaseValue(release []byte, key string) string {
	for line := range strings.Lines(string(release)) {
		if k, value, _ := strings.Cut(line, "="); k == key {
			return strings.Trim(value, "\" \r\n")
		}
	}
	return ""
}

// versionNumbers returns the leading numbers of a version: 21, 0 and 2 for "21.0.2-ea".
func versionNumbers(version string) (numbers []int) {
	if end := strings.IndexAny(version, "-+_"); end >= 0 {
		version = version[:end]
	}
	for part := range strings.SplitSeq(version, ".") {
		n, err := strconv.Atoi(part)
		if err != nil {
			break
		}
		numbers = append(numbers, n)
	}
	return numbers
}
