// Package filelock lets processes take turns, and never makes one wait for ever.
package filelock

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/gofrs/flock"
)

const retryEvery = 100 * time.Millisecond

// Acquire locks the file at path, making it if need be; closing the result unlocks it. The system frees a lock when
// its holder dies, so there is never a stale one to clear.
//
// If the lock is taken, Acquire calls waiting once, which may tell the user and returns the holder's name, and then
// waits no longer than patience.
func Acquire(
	ctx context.Context, path string, patience time.Duration, waiting func() (holder string),
) (io.Closer, error) {
	file := flock.New(path, flock.SetPermissions(0o666))
	locked, err := file.TryLock()
	if err != nil {
		return nil, err
	}
	if locked {
		return file, nil
	}
	holder := waiting()
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, err = file.TryLockContext(limited, retryEvery)
	switch {
	case err == nil:
		return file, nil
	case ctx.Err() == nil && limited.Err() != nil:
		return nil, fmt.Errorf("%s still holds it after %s: let that finish or stop it, then try again",
			holder, patience)
	}
	return nil, err
}
