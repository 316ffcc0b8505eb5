package lake

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"spend/internal/filelock"
)

const patience = 30 * time.Minute

// lock lets one process at a time publish a store, so that an older view of it cannot overwrite a newer.
func lock(ctx context.Context, job Job) (io.Closer, error) {
	l, err := filelock.Acquire(ctx, filepath.Join(job.Store, "publisher.lock"), patience, func() string {
		job.tell("waiting for another publish of this store to finish")
		return "another publish"
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNothingLoaded(job)
	}
	if err != nil {
		return nil, fmt.Errorf("lock the store for publishing: %w", err)
	}
	return l, nil
}

// publisherID returns the random name by which lakes know a store, and makes one on first use.
func publisherID(dir string) (string, error) {
	path := filepath.Join(dir, "publisher.txt")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		id := rand.Text()
		return id, atomic.WriteFile(path, strings.NewReader(id+"\n"))
	}
	return strings.TrimSpace(string(text)), err
}
