package image

import (
	"encoding/hex"
	"errors"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"jvm.example/jvm/internal/platform"
)

// MaxCacheSize bounds the files of a Cache in all. Those that were written longest ago go first.
const MaxCacheSize = 256 << 20

const suffix = ".image"

// Cache is a folder of images, with a file for each key.
type Cache string

// UserCache returns the folder for images in the user's cache folder.
func UserCache() (Cache, error) {
	dir, err := os.UserCacheDir()
	return Cache(filepath.Join(dir, "jvm", "images")), err
}

func (c Cache) path(key string) string {
	h := fnv.New64a()
	_, _ = io.WriteString(h, key)
	return filepath.Join(string(c), hex.EncodeToString(h.Sum(nil))+suffix)
}

var errNotPrivate = errors.New("another user could have written the image")

// Open opens the file for a key. An image is as good as code, so it must be one that only this user can have written.
func (c Cache) Open(key string) (*os.File, error) {
	f, err := os.OpenFile(c.path(key), os.O_RDONLY|platform.NoWait, 0)
	if err != nil {
		return nil, err
	}
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() || !platform.IsPrivate(info) {
		return nil, errors.Join(errNotPrivate, f.Close())
	}
	return f, nil
}

// Store makes the file for a key, whole or not at all. It calls write only once it knows that the folder takes files.
func (c Cache) Store(key string, write func(io.Writer) error) error {
	if err := c.makeFolder(string(c)); err != nil {
		return err
	}
	f, err := os.CreateTemp(string(c), "*.new"+suffix)
	if err != nil {
		return err
	}
	if err = errors.Join(write(f), f.Close()); err == nil {
		err = os.Rename(f.Name(), c.path(key))
	}
	if err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	c.prune()
	return nil
}

// makeFolder makes none in another user's folder, as it would under sudo, where that user could then not write.
func (c Cache) makeFolder(dir string) error {
	info, err := os.Stat(dir)
	switch {
	case err == nil && (platform.IsOwn(info) || dir != string(c) && info.Mode()&fs.ModeSticky != 0):
		return nil
	case err == nil:
		return errNotPrivate
	case !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir):
		return err
	}
	if err := c.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o700)
}

// prune does what it can: another process may be at it too.
func (c Cache) prune() {
	const (
		blockSize = 64 << 10 // what a file counts for at least, which bounds their number
		abandoned = time.Hour
	)
	entries, _ := os.ReadDir(string(c))
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(info.Name(), suffix) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, info := range files {
		total += max(info.Size(), blockSize)
		if total > MaxCacheSize || strings.HasSuffix(info.Name(), ".new"+suffix) && time.Since(info.ModTime()) > abandoned {
			_ = os.Remove(filepath.Join(string(c), info.Name()))
		}
	}
}
