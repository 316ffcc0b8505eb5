package store

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"spend/internal/filelock"
)

const (
	patience = 30 * time.Minute
	lockName = "writer.lock"
	noteName = "writer.txt"
)

// WithoutOwn returns a folder's entries less those of a store that is kept in it.
func WithoutOwn(entries []os.DirEntry) []os.DirEntry {
	if !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == lockName }) {
		return entries
	}
	return slices.DeleteFunc(entries, func(e os.DirEntry) bool {
		return slices.Contains([]string{lockName, noteName, dataFolder}, e.Name()) || catalogName.MatchString(e.Name())
	})
}

// acquire takes the writers' lock.
func acquire(ctx context.Context, dir string, waiting func(holder string)) (io.Closer, error) {
	// The holder's name has its own file because Windows lets nobody read a locked one.
	note := filepath.Join(dir, noteName)
	lock, err := filelock.Acquire(ctx, filepath.Join(dir, lockName), patience, func() string {
		holder := "another process"
		if text, err := os.ReadFile(note); err == nil && len(text) > 0 {
			holder = string(text)
		}
		waiting(holder)
		return holder
	})
	if err != nil {
		return nil, fmt.Errorf("lock the store in %s: %w", dir, err)
	}
	holder := fmt.Sprintf("process %d, started %s", os.Getpid(), time.Now().Format(time.DateTime))
	_ = os.WriteFile(note, []byte(holder), 0o666) // only a courtesy to the next writer
	return lock, nil
}
