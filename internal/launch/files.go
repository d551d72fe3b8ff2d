package launch

import (
	"bytes"
	"encoding/binary"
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

// A zip file ends with its directory, then perhaps two records for large files, then
// a record that gives the directory's size, then perhaps a comment.
const (
	zipEndSignature = "PK\x05\x06"
	zipEndSize      = 22
	zipSizeOffset   = 12
	zipLargeEndSize = 76
	zipMaxComment   = 0xFFFF

	maxDirectory = 64 << 20 // a larger one is left for the class library to judge
	manifestName = "META-INF/MANIFEST.MF"
)

// checkJar rejects a file that is plainly no jar. The class library reads the rest.
func checkJar(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return launcherError("Unable to access jarfile %s", path)
	}
	defer func() { _ = f.Close() }() // only read
	if info, err := f.Stat(); err != nil || !listsManifest(f, info.Size()) {
		return launcherError("Invalid or corrupt jarfile %s", path)
	}
	return nil
}

func listsManifest(f *os.File, size int64) bool {
	tail := readBefore(f, size, zipEndSize+zipMaxComment)
	at := bytes.LastIndex(tail[:max(len(tail)-zipEndSize+len(zipEndSignature), 0)], []byte(zipEndSignature))
	if at < 0 {
		return false
	}
	directory := int64(binary.LittleEndian.Uint32(tail[at+zipSizeOffset:]))
	return directory > maxDirectory ||
		bytes.Contains(readBefore(f, size-int64(len(tail)-at), directory+zipLargeEndSize), []byte(manifestName))
}

// readBefore returns up to n bytes that end at an offset, or none if they cannot be read.
func readBefore(f *os.File, end, n int64) []byte {
	data := make([]byte, min(n, end))
	if _, err := f.ReadAt(data, end-int64(len(data))); err != nil {
		return nil
	}
	return data
}
