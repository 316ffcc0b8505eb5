package export_test

import (
	"bytes"
	"database/sql"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"

	"spend/ingest/internal/export"
	"spend/internal/bill"
	"spend/internal/store"
	"spend/internal/testkit"
)

// desk reads files into one scratch store, and looks at what was written with a DuckDB of its own.
type desk struct {
	writer *store.Writer
	db     *sql.DB
}

func newDesk(t testing.TB) desk { return deskWithin(t, store.Limits{Threads: 2}) }

func deskWithin(t testing.TB, limits store.Limits) desk {
	t.Helper()
	w, err := store.OpenWriter(t.Context(), t.TempDir(), limits, nil)
	check(t, err)
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false&threads=1")
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()); check(t, w.Close()) })
	return desk{w, db}
}

func file[T string | []byte](name string, content T) export.File {
	return export.File{
		Name: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader([]byte(content))), nil },
	}
}

func (d desk) load(t testing.TB, options export.Options, files ...export.File) *export.Content {
	t.Helper()
	content, err := export.Read(t.Context(), d.writer, files, options)
	check(t, err)
	return content
}

// ask runs a query on the table "lines" of one of a content's costs, and joins columns with " " and rows with "; ".
func (d desk) ask(t testing.TB, content *export.Content, basis bill.Basis, query string) string {
	t.Helper()
	var paths []string
	for _, segment := range content.Loader.Segments([]bill.Basis{bill.Actual, bill.Amortized}) {
		for _, name := range segment.Files {
			if segment.Basis == basis {
				paths = append(paths, "'"+filepath.Join(d.writer.Staging(), name)+"'")
			}
		}
	}
	var answer string
	check(t, d.db.QueryRowContext(t.Context(), fmt.Sprintf(`
		with lines as (
			select * exclude (cost, quantity), unnest(dates) as date, unnest(costs) as cost,
				unnest(quantities) as quantity
			from read_parquet([%s]))
		select string_agg(regexp_replace(concat_ws(' ', *columns(*)), '\.0{18}\b|(\.\d*[1-9])0+\b', '\1', 'g'), '; ') from (%s)`,
		strings.Join(paths, ","), query)).Scan(&answer))
	return answer
}

func (d desk) expect(t testing.TB, content *export.Content, query, want string) {
	t.Helper()
	if got := d.ask(t, content, bill.Actual, query); got != want {
		t.Errorf("%s\n got %s\nwant %s", query, got, want)
	}
}

// refuses wants an error that holds every one of the words, and no file left behind.
func (d desk) refuses(t testing.TB, options export.Options, f export.File, words ...string) {
	t.Helper()
	before := d.files(t)
	_, err := export.Read(t.Context(), d.writer, []export.File{f}, options)
	if err == nil {
		t.Fatalf("%s was loaded, want a refusal naming %q", f.Name, words)
	}
	for _, word := range append(words, f.Name) {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("the refusal does not name %q: %v", word, err)
		}
	}
	if after := d.files(t); !slices.Equal(before, after) {
		t.Errorf("the refusal left files: %v, were %v", after, before)
	}
}

func (d desk) files(t testing.TB) []string {
	names, err := filepath.Glob(filepath.Join(d.writer.Dir(), "*", "*"))
	check(t, err)
	return names
}

func warns(t testing.TB, content *export.Content, words ...string) {
	t.Helper()
	said := strings.Join(content.Warnings, "\n")
	if len(words) == 0 && said != "" {
		t.Errorf("unexpected warnings: %s", said)
	}
	for _, word := range words {
		if !strings.Contains(said, word) {
			t.Errorf("no warning names %q: %q", word, said)
		}
	}
}

// table is a file's cells, header first.
type table [][]string

func tableOf(t testing.TB, layout testkit.Layout, lines ...[]testkit.Line) table {
	cells, err := csv.NewReader(bytes.NewReader(testkit.CSV(layout, slices.Concat(lines...)))).ReadAll()
	check(t, err)
	return cells
}

// with returns a copy in which edit has changed the named columns.
func (tb table) with(edit func(string) string, headings ...string) table {
	var edited table
	for i, row := range tb {
		row = slices.Clone(row)
		for column, heading := range tb[0] {
			if i > 0 && slices.Contains(headings, heading) {
				row[column] = edit(row[column])
			}
		}
		edited = append(edited, row)
	}
	return edited
}

func (tb table) text(separator rune) string {
	var text strings.Builder
	out := csv.NewWriter(&text)
	out.Comma = separator
	_ = out.WriteAll(tb) // a builder takes everything
	return text.String()
}

func (tb table) csv() string { return tb.text(',') }

// azureLayouts returns the column names of every dataset version that Azure is known to write, from Microsoft's
// schemas.
func azureLayouts(t testing.TB) map[string][]string {
	text, err := os.ReadFile("testdata/layouts.tsv")
	check(t, err)
	layouts := map[string][]string{}
	for line := range strings.Lines(string(text)) {
		name, header, _ := strings.Cut(line, "\t")
		layouts[name], err = csv.NewReader(strings.NewReader(header)).Read()
		check(t, err)
	}
	return layouts
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
