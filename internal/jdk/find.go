package jdk

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Find returns the JDK to run on: the folder explicit if that is not empty, else
// JAVA_HOME, else that of the first usable java on the PATH, else the newest in
// the usual folders. A JDK that is named is never passed over for another.
func Find(explicit string) (*JDK, error) {
	return hostSearch().find(explicit)
}

// Installed returns the supported JDKs in the usual folders, newest first.
func Installed() []*JDK { return hostSearch().installed() }

// A search holds what finding a JDK depends on, and what it has turned down.
type search struct {
	getenv   func(string) string
	self     func() (string, error) // the path of this program
	folders  []string               // patterns of the usual folders
	rejected []string
}

func hostSearch() *search {
	folders := []string{
		"/usr/lib/jvm/*", "/usr/lib64/jvm/*", "/usr/java/*", "/opt/java/*", "/opt/jdk*",
		"/Library/Java/JavaVirtualMachines/*/Contents/Home",
	}
	if home, err := os.UserHomeDir(); err == nil {
		folders = append(folders, home+"/.sdkman/candidates/java/*", home+"/.jdks/*")
	}
	return &search{getenv: os.Getenv, self: os.Executable, folders: folders}
}

func (s *search) find(explicit string) (*JDK, error) {
	if explicit != "" {
		return named("--jdk", explicit)
	}
	// Scripts run $JAVA_HOME/bin/java, so a folder that holds nothing but a link
	// to this program is a way to choose this VM, not a JDK.
	if home := s.getenv("JAVA_HOME"); home != "" {
		j, err := named("JAVA_HOME", home)
		if err == nil || !s.isSelf(filepath.Join(home, "bin", "java")) {
			return j, err
		}
	}
	if j := s.onPath(); j != nil {
		return j, nil
	}
	if installed := s.installed(); len(installed) > 0 {
		return installed[0], nil
	}
	return nil, fmt.Errorf("no JDK %s found in JAVA_HOME, on the PATH or in %s\n%s%s",
		supported, strings.Join(s.folders, ", "), strings.Join(s.rejected, ""), advice)
}

const advice = "Install JDK " + supported + " (on Debian or Ubuntu: apt install openjdk-17-jdk-headless), or name one with --jdk=DIR or JAVA_HOME."

func named(source, home string) (*JDK, error) {
	j, err := Open(home)
	if err != nil {
		return nil, fmt.Errorf("%s=%s: %w\n%s", source, home, err, advice)
	}
	return j, nil
}

// try opens a JDK, and notes the reason if it cannot be used.
func (s *search) try(home string) *JDK {
	j, err := Open(home)
	if err != nil {
		if note := fmt.Sprintf("  %s: %v\n", home, err); !slices.Contains(s.rejected, note) {
			s.rejected = append(s.rejected, note)
		}
	}
	return j
}

func (s *search) onPath() *JDK {
	for _, dir := range filepath.SplitList(s.getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue // as in os/exec, the working directory does not get to supply code
		}
		java, err := filepath.EvalSymlinks(filepath.Join(dir, "java"))
		if err != nil || s.isSelf(java) {
			continue
		}
		if j := s.try(filepath.Dir(filepath.Dir(java))); j != nil {
			return j
		}
	}
	return nil
}

func (s *search) isSelf(program string) bool {
	self, err := s.self()
	if err != nil {
		return false
	}
	a, errA := os.Stat(self)
	b, errB := os.Stat(program)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

func (s *search) installed() (found []*JDK) {
	for _, pattern := range s.folders {
		releases, _ := filepath.Glob(filepath.Join(pattern, "release")) // a malformed pattern matches nothing
		for _, release := range releases {
			j := s.try(filepath.Dir(release))
			if j != nil && !slices.ContainsFunc(found, func(other *JDK) bool { return other.Home == j.Home }) {
				found = append(found, j)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *JDK) int {
		return slices.Compare(versionNumbers(b.Version), versionNumbers(a.Version))
	})
	return found
}
