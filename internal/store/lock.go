package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const patience = 30 * time.Minute

// acquire takes the writers' lock. The system frees it when its holder dies, so there is no stale lock to clear.
func acquire(ctx context.Context, dir string, waiting func(holder string)) (*flock.Flock, error) {
	// The holder's name has its own file because Windows lets nobody read a locked one.
	lock, note := flock.New(filepath.Join(dir, "writer.lock")), filepath.Join(dir, "writer.txt")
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
