package settings

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/natefinch/atomic"

	"spend/internal/azure"
	"spend/internal/blob"
)

//go:embed spend.toml.tmpl
var starter string

// Starter is what a new client's table says. Paths in Sources start from the working folder.
type Starter struct {
	ID, Name string
	Sources  []string
}

// Add writes a commented table for a client, at the end of the file if there is one. It changes nothing unless
// the result is valid.
func Add(path string, client Starter) error {
	if !validID.MatchString(client.ID) {
		return errBadID
	}
	text, err := readText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if s, err := parse(path, text); err == nil {
		if _, err := s.Client(client.ID); err == nil {
			return fmt.Errorf("%s already has client %s: edit it there, or name another with --client", path, client.ID)
		}
	}
	if slices.ContainsFunc(client.Sources, holdsSecret) {
		return errSecret
	}
	client.Name, client.Sources = cmp.Or(client.Name, client.ID), relativeTo(filepath.Dir(path), client.Sources)
	file := bytes.NewBuffer(text)
	err = template.Must(template.New("").Funcs(template.FuncMap{"quote": quote, "key": key}).Parse(starter)).
		Execute(file, struct {
			Starter
			Variable string
			First    bool
		}{client, regexp.MustCompile(`^\d|\W`).ReplaceAllString(strings.ToUpper(client.ID), "_"), len(text) == 0})
	if err == nil {
		_, err = parse(path, file.Bytes())
	}
	switch {
	case err != nil:
		return err
	case len(text) == 0: // atomic would make a new file private, and the nightly run may be another user's
		return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, file.Bytes(), 0o666))
	}
	return atomic.WriteFile(path, file)
}

// key quotes an ID only where TOML needs it.
func key(id string) string {
	if regexp.MustCompile(`^[\w-]+$`).MatchString(id) {
		return id
	}
	return quote(id)
}

// quote writes a TOML string, whose escapes include all of JSON's.
func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSpace(quoted.String())
}

func relativeTo(dir string, sources []string) (moved []string) {
	dir, _ = filepath.Abs(dir)
	for _, source := range sources {
		if !blob.IsAddress(source) && !filepath.IsAbs(source) && !azure.IsScope(source) {
			source, _ = filepath.Abs(source)
			if near, err := filepath.Rel(dir, source); err == nil {
				source = filepath.ToSlash(near)
			}
		}
		moved = append(moved, source)
	}
	return moved
}
