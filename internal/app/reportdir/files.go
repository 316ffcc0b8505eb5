package reportdir

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"spend/internal/bill"
	"spend/report/document"
)

// Reports are made to be passed on, so the umask of their folder is all that guards them.
const folderMode, fileMode = 0o777, 0o644

// mostText bounds notes and templates.
const mostText = 4 << 20

// filesOf lists a report's files: the charts before the Markdown that links to them, and last those that it no longer
// shows.
func filesOf(dir string, w Written, d document.Document) []version {
	var shown, stale []version
	for _, chart := range d.Charts {
		f := version{filepath.Join(dir, filepath.FromSlash(chart.Path)), chart.SVG}
		if chart.SVG == nil {
			stale = append(stale, f)
		} else {
			shown = append(shown, f)
		}
	}
	return slices.Concat(shown, []version{{w.Workbook, d.Workbook}, {w.Page, d.HTML}, {w.Markdown, d.Markdown}}, stale)
}

func exists(path string) (bool, error) {
	_, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

func refuseToReplace(report string, inputs ...string) error {
	target, _ := os.Stat(report) // a file that is not there is the same as no other
	for _, input := range inputs {
		if source, err := os.Stat(input); err == nil && os.SameFile(source, target) {
			return fmt.Errorf("the report would be written over %s: give that file another name", input)
		}
	}
	return nil
}

const notesSuffix = ".notes.md"

// IsInput reports whether a file in a folder of reports is one that writing a report reads.
func IsInput(path string) bool {
	return strings.HasSuffix(path, notesSuffix) || filepath.Base(filepath.Dir(path)) == finalFolder
}

func readNotes(o Options, month bill.Month) (document.Source, error) {
	switch {
	case o.Notes != "":
		return readText("notes", o.Notes)
	case o.Out == "":
		return document.Source{}, nil
	}
	notes, err := readText("notes", filepath.Join(o.Out, month.String()+notesSuffix))
	if errors.Is(err, fs.ErrNotExist) {
		return document.Source{}, nil
	}
	return notes, err
}

// readText reads UTF-8, or UTF-16 with a byte order mark.
func readText(what, path string) (document.Source, error) {
	file, err := os.Open(path)
	if err != nil {
		return document.Source{}, fmt.Errorf("read the %s: %w", what, err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(encoding.UTF8Validator)),
		mostText+1))
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8), bytes.ContainsRune(text, 0):
		return document.Source{}, fmt.Errorf("read the %s: %s is not UTF-8 text: save it as plain text in UTF-8",
			what, path)
	case err != nil:
		return document.Source{}, fmt.Errorf("read the %s: %w", what, err)
	case len(text) > mostText:
		return document.Source{}, fmt.Errorf("read the %s: %s is over the limit of %d MB", what, path, mostText>>20)
	}
	return document.Source{Name: path, Text: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))}, nil
}
