package launch

import (
	"bytes"
	"os"
	"strings"
)

const pathSeparator = string(os.PathListSeparator)

// expandWildcards replaces each class-path entry "*" or "folder/*" by the jars in
// the folder, in the order of their names. An entry that matches none stays.
func expandWildcards(path string) string {
	entries := strings.Split(path, pathSeparator)
	for i, entry := range entries {
		if (entry != "*" && !strings.HasSuffix(entry, "/*")) || exists(entry) {
			continue
		}
		folder := strings.TrimSuffix(entry, "*")
		files, _ := os.ReadDir(folder + ".") // an unreadable folder holds no jars
		var jars []string
		for _, file := range files {
			name := file.Name()
			if (strings.HasSuffix(name, ".jar") || strings.HasSuffix(name, ".JAR")) && !strings.Contains(name, pathSeparator) {
				jars = append(jars, folder+name)
			}
		}
		if len(jars) > 0 {
			entries[i] = strings.Join(jars, pathSeparator)
		}
	}
	return strings.Join(entries, pathSeparator)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isSourceFile(path string) bool { return strings.HasSuffix(path, ".java") && exists(path) }

// A zip file ends with a record that a comment may follow.
const (
	zipEndSignature = "PK\x05\x06"
	zipEndSize      = 22
	zipMaxComment   = 0xFFFF
)

// checkJar rejects a file that is plainly no jar. The class library reads the rest.
func checkJar(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return launcherError("Unable to access jarfile %s", path)
	}
	defer func() { _ = f.Close() }() // only read
	if info, err := f.Stat(); err == nil && info.Size() >= zipEndSize {
		end := make([]byte, min(info.Size(), zipEndSize+zipMaxComment))
		_, err := f.ReadAt(end, info.Size()-int64(len(end)))
		if at := bytes.Index(end, []byte(zipEndSignature)); err == nil && at >= 0 && at+zipEndSize <= len(end) {
			return nil
		}
	}
	return launcherError("Invalid or corrupt jarfile %s", path)
}
