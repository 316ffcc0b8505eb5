package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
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

// acquire takes the writers' lock. The system frees it when its holder dies, so there is no stale lock to clear.
func acquire(ctx context.Context, dir string, waiting func(holder string)) (*flock.Flock, error) {
	// The holder's name has its own file because Windows lets nobody read a locked one.
	lock, note := flock.New(filepath.Join(dir, lockName)), filepath.Join(dir, noteName)
	locked, err := lock.TryLock()
	if err == nil && !locked {
		holder := "another process"
		if text, err := os.ReadFile(note); err == nil && len(text) > 0 {
			holder = string(text)
		}
		waiting(holder)
		limited, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		if _, err = lock.TryLockContext(limited, 100*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("%s still holds it after %s: let that finish or stop it, then try again", holder, patience)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("lock the store in %s: %w", dir, err)
	}
	holder := fmt.Sprintf("process %d, started %s", os.Getpid(), time.Now().Format(time.DateTime))
	_ = os.WriteFile(note, []byte(holder), 0o666) // only a courtesy to the next writer
	return lock, nil
}
