package factory

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// searchDepth is how far below the given folder a repository may keep its factory.
const searchDepth = 3

// definition is a file of a Git folder, or a whole ARM template.
type definition struct {
	Name       string
	Properties json.RawMessage
	template
}

// addFolder reads the one factory in or below a folder. A Git layout goes before the exports published from it.
func (f *factory) addFolder(path string) error {
	var roots, exports []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		base, full := strings.ToLower(filepath.Base(name)), filepath.Join(path, name)
		switch {
		case err != nil || name == ".":
			return err
		case base == "armtemplateforfactory.json" || base == "templateforworkspace.json":
			exports = append(exports, full)
		case (base == string(pipelineKind) || base == "adfcdc") && len(jsonFiles(full)) > 0:
			roots = append(roots, filepath.Dir(full))
		case entry.IsDir() && (base[0] == '.' || base == "node_modules" || base == "templates" ||
			strings.Count(name, "/") >= searchDepth):
			return fs.SkipDir
		}
		return nil
	})
	slices.Sort(roots)
	roots = slices.Compact(roots)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	case slices.Contains(roots, filepath.Clean(path)):
		return f.addRepository(path)
	case len(roots) == 1:
		return f.addRepository(roots[0])
	case len(roots) == 0 && len(exports) == 1:
		return f.addFile(exports[0])
	case len(roots)+len(exports) > 1:
		return fmt.Errorf("%s holds several factories: give one of %s", path,
			strings.Join(append(roots, exports...), ", "))
	}
	for _, file := range jsonFiles(path) { // an export under another name, or cut into linked templates
		if err := f.addFile(file); err != nil {
			return err
		}
	}
	return nil
}

func (f *factory) addRepository(root string) error {
	folders, err := os.ReadDir(root)
	if err != nil {
		return err
	}
	for _, folder := range folders {
		k := kindOf(folder.Name())
		if k == "" {
			continue
		}
		for _, path := range jsonFiles(filepath.Join(root, folder.Name())) {
			var file definition
			if err := readJSON(path, &file); err != nil {
				return err
			}
			var err error
			switch {
			case file.Resources != nil:
				err = f.addTemplate(path, file.template)
			case file.Properties == nil && k != factoryKind:
				f.broken(k, file.object(path), errors.New(`it has no "properties": mend the file or move it out`))
			default:
				err = f.add(k, file.object(path))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// addFile reads an ARM template, or one pipeline. Other JSON adds nothing.
func (f *factory) addFile(path string) error {
	var file definition
	if err := readJSON(path, &file); err != nil {
		return err
	}
	if file.Resources != nil {
		return f.addTemplate(path, file.template)
	}
	var pipeline struct{ Activities json.RawMessage }
	if json.Unmarshal(file.Properties, &pipeline) == nil && pipeline.Activities != nil {
		return f.add(pipelineKind, file.object(path))
	}
	return nil
}

func (d definition) object(path string) object {
	if d.Name == "" {
		d.Name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	}
	return object{name: d.Name, path: path, properties: d.Properties}
}

// jsonFiles lists the JSON files in a folder, but for hidden ones. One that cannot be listed is given as
// a file, so that reading it reports the fault.
func jsonFiles(folder string) (paths []string) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return []string{folder}
	}
	for _, entry := range entries {
		if isJSON(entry.Name()) && entry.Name()[0] != '.' && !entry.IsDir() {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}
