package filelock_test

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spend/internal/filelock"
)

func taken(t *testing.T) (path string, held io.Closer) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "lock")
	held, err := filelock.Acquire(t.Context(), path, 0, func() string {
		t.Error("waited for a free lock")
		return ""
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = held.Close() })
	return path, held
}

func TestTheWaitEndsAndNamesTheHolder(t *testing.T) {
	path, _ := taken(t)
	_, err := filelock.Acquire(t.Context(), path, time.Millisecond, func() string { return "process 7" })
	if err == nil || !strings.Contains(err.Error(), "process 7 still holds it after 1ms") {
		t.Errorf("got %v", err)
	}
}

func TestAFreedLockIsTaken(t *testing.T) {
	path, held := taken(t)
	next, err := filelock.Acquire(t.Context(), path, time.Minute, func() string {
		time.AfterFunc(time.Millisecond, func() { _ = held.Close() })
		return "another"
	})
	if err != nil || next.Close() != nil {
		t.Errorf("got %v", err)
	}
}

func TestAnInterruptionIsNotBlamedOnTheHolder(t *testing.T) {
	path, _ := taken(t)
	ctx, cancel := context.WithCancel(t.Context())
	_, err := filelock.Acquire(ctx, path, time.Minute, func() string { cancel(); return "another" })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
