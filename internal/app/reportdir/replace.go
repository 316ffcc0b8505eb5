package reportdir

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"
)

// version is what a path should hold. With nil content, it should not be there.
type version struct {
	path    string
	content []byte
}

// draft is where a file's new content waits. The name is fixed, so what a killed run leaves is cleared by the next.
func (f version) draft() string {
	return filepath.Join(filepath.Dir(f.path), "."+filepath.Base(f.path)+".new")
}

// replace changes all the files or none, so that a month never has two totals. All that needs room on the disk is done
// before the first file changes. Files that are already right are left alone, so that a synced folder stays quiet.
func replace(files ...version) error {
	defer func() {
		for _, f := range files {
			_ = os.Remove(f.draft()) // most are gone already
		}
	}()
	var changes, olds []version
	for _, f := range files {
		old, err := os.ReadFile(f.path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return untouched(err)
		}
		if (old == nil) == (f.content == nil) && bytes.Equal(old, f.content) {
			continue
		}
		if err := f.prepare(); err != nil {
			return untouched(err)
		}
		changes, olds = append(changes, f), append(olds, version{f.path, old})
	}
	for i, f := range changes {
		if err := f.swap(); err != nil {
			return undo(olds[:i], err)
		}
	}
	return nil
}

func untouched(cause error) error { return fmt.Errorf("%w; the report is left as it was", cause) }

// undo is for a file that cannot be replaced, as on Windows while it is open.
func undo(olds []version, cause error) error {
	for _, old := range slices.Backward(olds) {
		err := old.prepare()
		if err == nil {
			err = old.swap()
		}
		if err != nil {
			return fmt.Errorf("%w; the report's files now disagree, so write it again: %w", cause, err)
		}
	}
	return untouched(cause)
}

func (f version) prepare() error {
	if f.content == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(f.path), folderMode); err != nil {
		return err
	}
	mode := fs.FileMode(fileMode)
	if old, err := os.Stat(f.path); err == nil {
		mode = old.Mode().Perm()
	}
	_ = os.Remove(f.draft()) // if it stays, the next call says so
	draft, err := os.OpenFile(f.draft(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = draft.Write(f.content)
	return errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close())
}

func (f version) swap() error {
	if f.content == nil {
		return os.Remove(f.path)
	}
	return atomic.ReplaceFile(f.draft(), f.path)
}
