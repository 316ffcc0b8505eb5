package factory

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Azure accepts templates of up to 4 MB, and an export can be a few times that.
const maxFileSize = 64 << 20

// Read reads a plan (.toml), an ARM export or one pipeline (.json), or a factory's or workspace's folder.
func Read(path string) (*Design, error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() && !isJSON(path) {
		return readPlan(path)
	}
	return readFactory(path)
}

func readFactory(path string) (*Design, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist: give a TOML plan, a factory's Git folder or an ARM export", path)
	} else if err != nil {
		return nil, err
	}
	f := &factory{objects: map[kind]map[string]object{}}
	if info.IsDir() {
		err = f.addFolder(path)
	} else {
		err = f.addFile(path)
	}
	if err != nil {
		return nil, err
	}
	if len(f.objects[pipelineKind])+len(f.objects[captureKind])+len(f.objects[runtimeKind]) == 0 {
		return nil, fmt.Errorf(
			"%s holds no pipeline: give a folder that has pipeline/ in it, an ARM export such as ARMTemplateForFactory.json, or a TOML plan",
			path)
	}
	f.design.Name = filepath.Clean(path)
	f.resolve()
	return &f.design, nil
}

func isJSON(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// readText returns a file as UTF-8, without its byte order mark.
func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)),
		maxFileSize+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("%s is larger than the limit of 64 MiB for a design: check that it is one", path)
	}
	return text, nil
}
