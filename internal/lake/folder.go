package lake

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	parquet "github.com/apache/arrow-go/v18/parquet/file"
)

// folder is a lake on a disk or a share, by its absolute path.
type folder string

func openFolder(dir, store string) (folder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(dir)
	if err != nil {
		return folder(dir), nil //nolint:nilerr // it is made when first written
	}
	if !info.IsDir() {
		return "", fmt.Errorf("%s is a file: give a folder to publish to", dir)
	}
	if own, err := os.Stat(store); err == nil && os.SameFile(info, own) {
		return "", fmt.Errorf("%s is the store itself: give another folder to publish to", dir)
	}
	return folder(dir), nil
}

func (f folder) String() string { return string(f) }

func (f folder) location() string {
	return "file:///" + strings.TrimPrefix(filepath.ToSlash(string(f)), "/")
}

// staging is inside the lake because a rename is one step only within a file system.
func (f folder) staging(job Job) string { return f.local("_staging/" + job.Client) }

func (f folder) local(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

func (f folder) list(_ context.Context, prefix string) (map[string]stamp, error) {
	stamps := map[string]stamp{}
	err := fs.WalkDir(os.DirFS(string(f)), path.Clean(prefix), func(name string, _ fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if _, ours := parsePath(name); ours && err == nil {
			// Another client's publisher may remove a file after it is listed.
			if stamps[name], err = readStamp(f.local(name)); errors.Is(err, fs.ErrNotExist) {
				return nil
			}
		}
		return err
	})
	return stamps, err
}

// readStamp gives no stamp for a file that is not whole Parquet.
func readStamp(name string) (stamp, error) {
	file, err := os.Open(name)
	if err != nil {
		return stamp{}, err
	}
	defer file.Close()
	if reader, err := parquet.NewParquetReader(file); err == nil {
		if text := reader.MetaData().KeyValueMetadata().FindValue(stampKey); text != nil {
			return parseStamp(*text), nil
		}
	}
	return stamp{}, nil
}

func (f folder) swap(_ context.Context, staged, name string, _ stamp) error {
	// Without the sync, a power cut could keep the rename and lose the contents.
	file, err := os.OpenFile(staged, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close(), os.MkdirAll(f.local(path.Dir(name)), 0o777)); err != nil {
		return err
	}
	return os.Rename(staged, f.local(name))
}

func (f folder) ensure(_ context.Context, table string) error {
	return os.MkdirAll(f.local(table), 0o777)
}

func (f folder) remove(_ context.Context, name string) error {
	if err := os.Remove(f.local(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// An empty folder would still count as a partition. One that holds anything stays.
	for dir := path.Dir(name); strings.Contains(dir, "/") && os.Remove(f.local(dir)) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}
