package nightly

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"spend/internal/bill"
	"spend/internal/filelock"
)

// patience bounds a night's whole wait for another, so that runs do not pile up behind one that hangs.
const patience = 2 * time.Hour

// memory is what earlier digests have said about a client. It lives in the store, and is locked for a whole run,
// so that of two runs that overlap only one reports a finding.
type memory struct {
	// Told holds the month of each finding that was reported, by the finding's identity.
	Told map[string]bill.Month `json:"told"`
	// Due holds the restated months whose reports are still to be rewritten.
	Due []bill.Month `json:"reports_due"`
	// Unsent holds, by channel, the findings that have yet to be delivered there.
	Unsent map[string][]finding `json:"unsent,omitempty"`
	// Last is nil unless the last review went well.
	Last *lastReview `json:"last_review,omitempty"`

	path string
	lock io.Closer
}

func openMemory(ctx context.Context, dir string, patience time.Duration, waiting func(holder string)) (*memory, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("make the store's folder: %w", err)
	}
	lock, err := filelock.Acquire(ctx, filepath.Join(dir, "nightly.lock"), patience, func() string {
		const holder = "another nightly run"
		waiting(holder)
		return holder
	})
	if err != nil {
		return nil, fmt.Errorf("lock the store in %s: %w", dir, err)
	}
	return &memory{
		Told: map[string]bill.Month{}, Unsent: map[string][]finding{}, path: filepath.Join(dir, "nightly.json"),
		lock: lock,
	}, nil
}

// recall reads what was saved. If that fails the memory stays empty, which repeats findings and loses none.
func (m *memory) recall() error {
	var saved memory
	text, err := os.ReadFile(m.path)
	if err == nil {
		err = json.Unmarshal(text, &saved)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return fmt.Errorf("%s could not be read (%w), so it starts afresh, and this digest may repeat earlier findings",
			m.path, err)
	default:
		maps.Copy(m.Told, saved.Told)
		maps.Copy(m.Unsent, saved.Unsent)
		m.Due, m.Last = saved.Due, saved.Last
	}
	return nil
}

// isNews reports whether a finding has yet to be told, and notes that now it is.
func (m *memory) isNews(month bill.Month, kind, identity string) bool {
	key := kind + " " + identity
	_, told := m.Told[key]
	m.Told[key] = month
	return !told
}

// forgetBefore drops the findings of one kind that no later night can find again.
func (m *memory) forgetBefore(month bill.Month, kind string) {
	maps.DeleteFunc(m.Told, func(key string, of bill.Month) bool {
		return of < month && strings.HasPrefix(key, kind+" ")
	})
}

func (m *memory) save() error {
	text, err := json.MarshalIndent(m, "", " ")
	if err == nil {
		err = atomic.WriteFile(m.path, bytes.NewReader(text))
	}
	if err != nil {
		return fmt.Errorf("save %s, without which the next digest repeats this one: %w", m.path, err)
	}
	return nil
}

func (m *memory) unlock() { _ = m.lock.Close() } // the system frees it in any case
