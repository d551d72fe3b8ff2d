package classload

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"os"
	"path/filepath"
	"sync"

	"jvm.example/jvm/classload/jimage"
)

// maxClassFile is the size of the largest byte[], and so of the largest class file that any other loader can define.
const maxClassFile = 1<<31 - 1

// bootSource is where the boot loader finds class files.
type bootSource struct {
	image    *jimage.Image
	appended []*pathEntry
	patches  map[string][]*pathEntry

	collections uint
}

func openBootSource(config Config) (*bootSource, error) {
	image, err := jimage.Open(config.Image)
	if err != nil {
		return nil, err
	}
	s := &bootSource{image: image, appended: pathEntries(config.Append), patches: map[string][]*pathEntry{}}
	for module, paths := range config.Patches {
		s.patches[module] = pathEntries(paths)
	}
	return s, nil
}

// find returns a class's file in a module, or on the appended path if module is empty; or nil.
// With it comes the path of the folder or jar that it is in, or "" for the image.
func (s *bootSource) find(module, class string) (data []byte, path string) {
	name, entries := class+".class", s.appended
	if module != "" {
		entries = s.patches[module]
	}
	for _, entry := range entries {
		if data, err := entry.read(name); err == nil {
			return data, entry.path
		}
	}
	if module != "" {
		data, _ = s.image.Find(module, name)
	}
	return data, ""
}

// afterCollection trims the image, ever more seldom. The kernel maps many pages for each that is read,
// and most of a class's bytes are needed only while it is loaded.
func (s *bootSource) afterCollection() {
	if s.collections++; bits.OnesCount(s.collections) == 1 {
		s.image.Trim()
	}
}

func (s *bootSource) close() error {
	err := s.image.Close()
	closeAll := func(entries []*pathEntry) {
		for _, entry := range entries {
			if entry.jar != nil {
				err = errors.Join(err, entry.jar.Close())
			}
		}
	}
	closeAll(s.appended)
	for _, entries := range s.patches {
		closeAll(entries)
	}
	return err
}

// pathEntry is a folder or a jar. As in HotSpot, one that cannot be read has no classes.
type pathEntry struct {
	path string
	open sync.Once
	jar  *zip.ReadCloser // nil for a folder
}

func pathEntries(paths []string) (entries []*pathEntry) {
	for _, path := range paths {
		entries = append(entries, &pathEntry{path: path})
	}
	return entries
}

func (e *pathEntry) read(name string) ([]byte, error) {
	if !filepath.IsLocal(name) {
		return nil, os.ErrNotExist
	}
	e.open.Do(func() { e.jar, _ = zip.OpenReader(e.path) })
	files := os.DirFS(e.path)
	if e.jar != nil {
		files = e.jar
	}
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > maxClassFile {
		return nil, fmt.Errorf("%s in %s cannot be a class file", name, e.path)
	}
	return io.ReadAll(file)
}
