package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"spend/internal/blob"
)

type folder struct{ root, except string }

func openFolder(path, except string) (Source, error) {
	root, err := filepath.Abs(path)
	return folder{root, except}, err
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
	return f.walk(ctx, f.root, true)
}

func (f folder) Siblings(ctx context.Context) ([]Object, error) {
	return f.walk(ctx, filepath.Dir(f.root), false)
}

// walk passes over hidden names and Office's lock files. It follows links to files; one to a folder is listed as empty.
func (f folder) walk(ctx context.Context, dir string, deep bool) ([]Object, error) {
	entries, err := os.ReadDir(dir)
	if err = errors.Join(err, ctx.Err()); err != nil {
		return nil, err
	}
	var objects []Object
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."), strings.HasPrefix(entry.Name(), "~$"), path == f.except:
		case !entry.IsDir():
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				objects = append(objects, fileObject(path, info))
			} else {
				objects = append(objects, Object{Location: filepath.ToSlash(path)})
			}
		case deep:
			below, err := f.walk(ctx, path, true)
			if err != nil {
				return nil, err
			}
			objects = append(objects, below...)
		}
	}
	return objects, nil
}

func fileObject(path string, info fs.FileInfo) Object {
	return Object{Location: filepath.ToSlash(path), Size: info.Size(), Modified: info.ModTime().UTC(), Version: fileVersion(info)}
}

func fileVersion(info fs.FileInfo) string {
	return fmt.Sprint(info.Size(), "@", info.ModTime().UnixNano())
}

func (f folder) Open(_ context.Context, object Object) (io.ReadCloser, error) {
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
