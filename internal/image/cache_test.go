package image

import (
	"errors"
	"io"
	"os"
	"strconv"
	"testing"
	"time"
)

func store(t *testing.T, c Cache, key string, size int64) {
	t.Helper()
	if err := c.Store(key, func(w io.Writer) error { return w.(*os.File).Truncate(size) }); err != nil {
		t.Fatal(err)
	}
}

func has(c Cache, key string) bool {
	f, err := c.Open(key)
	return err == nil && f.Close() == nil
}

func TestTheOldestImagesGoFirst(t *testing.T) {
	c := Cache(t.TempDir())
	for i := range 6 {
		key := strconv.Itoa(i)
		store(t, c, key, MaxCacheSize/4)
		if err := os.Chtimes(c.path(key), time.Time{}, time.Unix(int64(i+1), 0)); err != nil {
			t.Fatal(err)
		}
	}
	for i := range 6 {
		if got := has(c, strconv.Itoa(i)); got != (i >= 2) {
			t.Errorf("image %d is kept: %v", i, got)
		}
	}
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	c, full := Cache(t.TempDir()), errors.New("the disk is full")
	if err := c.Store("key", func(io.Writer) error { return full }); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
	if entries, err := os.ReadDir(string(c)); err != nil || len(entries) != 0 {
		t.Errorf("left %v, %v", entries, err)
	}
}

func TestAnImageThatOthersCanWriteIsNotOpened(t *testing.T) {
	c := Cache(t.TempDir())
	store(t, c, "key", 1)
	if err := os.Chmod(c.path("key"), 0o666); err != nil || has(c, "key") {
		t.Errorf("it was opened, or %v", err)
	}
}
