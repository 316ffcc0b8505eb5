package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"spend/internal/blob"
	"spend/internal/store"
)

type folder struct{ root string }

func openFolder(path string) (Source, error) {
	root, err := filepath.Abs(path)
	return folder{root}, err
}

func (f folder) Location() string { return filepath.ToSlash(f.root) }

func (f folder) List(ctx context.Context) ([]Object, error) {
	info, err := os.Stat(f.root)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("there is no such file or folder: check the path")
	case err != nil:
		return nil, err
	case !info.IsDir():
		return []Object{fileObject(f.root, info)}, nil
	}
	return walk(ctx, f.root, true, []fs.FileInfo{info})
}

func (f folder) Siblings(ctx context.Context) ([]Object, error) {
	return walk(ctx, filepath.Dir(f.root), false, nil)
}

// walk passes over hidden names, Office's lock files and stores. It follows links, except back to a folder above.
func walk(ctx context.Context, dir string, deep bool, above []fs.FileInfo) ([]Object, error) {
	entries, err := os.ReadDir(dir)
	if err = cmp.Or(ctx.Err(), err); errors.Is(err, fs.ErrNotExist) {
		return nil, nil // a sync removed it since its parent was listed
	} else if err != nil {
		return nil, err
	}
	var objects []Object
	for _, entry := range store.WithoutOwn(entries) {
		if strings.HasPrefix(entry.Name(), ".") || strings.HasPrefix(entry.Name(), "~$") {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		switch info, err := os.Stat(path); {
		case err == nil && info.Mode().IsRegular():
			objects = append(objects, fileObject(path, info))
		case errors.Is(err, fs.ErrPermission) && entry.Type()&fs.ModeSymlink == 0:
			return nil, err // the folder may be listed but not entered
		case err != nil || !info.IsDir(): // a broken link or a pipe, listed as empty so that it is never opened
			objects = append(objects, Object{Location: filepath.ToSlash(path)})
		case deep && !slices.ContainsFunc(above, func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }):
			below, err := walk(ctx, path, true, append(above, info))
			if failed, ok := errors.AsType[*fs.PathError](err); ok {
				below = []Object{{Location: filepath.ToSlash(path), Unlisted: failed.Err}}
			} else if err != nil {
				return nil, err
			}
			objects = append(objects, below...)
		}
	}
	return objects, nil
}

func fileObject(path string, info fs.FileInfo) Object {
	return Object{
		Location: filepath.ToSlash(path), Size: info.Size(), Modified: info.ModTime().UTC(), Version: fileVersion(info),
	}
}

func fileVersion(info fs.FileInfo) string {
	return fmt.Sprint(info.Size(), "@", info.ModTime().UnixNano())
}

func (f folder) Open(_ context.Context, object Object) (io.ReadCloser, error) {
	if object.Version == "" {
		return nil, errors.New("it is a broken link, or not a regular file")
	}
	file, err := os.Open(filepath.FromSlash(object.Location))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, blob.ErrChanged
	} else if err != nil {
		return nil, err
	}
	return pinnedFile{file, object.Version}, nil
}

// pinnedFile checks at its end that nobody wrote to it meanwhile.
type pinnedFile struct {
	file    *os.File
	version string
}

func (p pinnedFile) Read(buffer []byte) (int, error) {
	n, err := p.file.Read(buffer)
	if errors.Is(err, io.EOF) {
		if info, statErr := p.file.Stat(); statErr != nil || fileVersion(info) != p.version {
			return n, blob.ErrChanged
		}
	}
	return n, err
}

func (p pinnedFile) Close() error { return p.file.Close() }
