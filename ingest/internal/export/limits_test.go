package export_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"spend/ingest/internal/export"
	"spend/internal/bill"
	"spend/internal/store"
	"spend/internal/testkit"
)

const shortHeader = "Date,Cost,Currency,ResourceId\n"

// endless repeats a byte, and counts how many were taken.
type endless struct {
	fill  byte
	taken int
}

func (e *endless) Read(p []byte) (int, error) {
	e.taken += copy(p, bytes.Repeat([]byte{e.fill}, len(p)))
	return len(p), nil
}

func stream(parts ...io.Reader) export.File {
	return export.File{
		Name: "a.csv", Open: func() (io.ReadCloser, error) { return io.NopCloser(io.MultiReader(parts...)), nil },
	}
}

func TestAnEndlessLineIsRefusedEarly(t *testing.T) {
	d := newDesk(t)
	for _, c := range []struct {
		start string
		fill  byte
		cause string
	}{
		{shortHeader + "2022-04-01,1,USD,", 'x', "limit of 1 MiB"},
		{shortHeader + `2022-04-01,1,USD,"`, '\n', "limit of 1 MiB"},
		{shortHeader, ',', "limit of 1 MiB"},
		{"", 'x', "no early line is a header"},
		{"", '\n', "no early line is a header"},
	} {
		rest := &endless{fill: c.fill}
		d.refuses(t, export.Options{}, stream(strings.NewReader(c.start), rest), c.cause)
		if rest.taken > 4<<20 {
			t.Errorf("read %d bytes after %q before refusing", rest.taken, c.start)
		}
	}
}

func TestALineAtTheLimitIsRead(t *testing.T) {
	d := newDesk(t)
	const start = "2022-04-01,1,USD,"
	line := start + strings.Repeat("x", 1<<20-len(start)) + "\r\n"
	d.expect(t, d.load(t, export.Options{}, file("a.csv", shortHeader+line+line+line)),
		"select sum(cost) from lines", "3")
}

func TestARunThatCouldOverflowIsRefused(t *testing.T) {
	newDesk(t).refuses(t, export.Options{},
		file("a.csv", shortHeader+strings.Repeat("2022-04-01,9999999999999999,USD,\n", 200)), "10^18")
}

func TestAPartThatEndsEarlyIsNeverACheaperMonth(t *testing.T) {
	d := newDesk(t)
	plain := testkit.CSV(testkit.EA, april())
	packed := testkit.Gzip(plain)
	for _, keep := range []int{5, len(packed) / 2, len(packed) - 1} {
		d.refuses(t, export.Options{}, file("a.csv.gz", packed[:keep]), "cut off")
	}
	d.refuses(t, export.Options{}, stream(bytes.NewReader(plain), iotest.ErrReader(errors.New("connection reset"))),
		"connection reset")
	short := file("a.csv", plain)
	short.Rows = new(31)
	d.refuses(t, export.Options{}, short, "30 rows", "lists 31")
}

func TestMoreSeriesThanMemoryHoldsAreWrittenInTurn(t *testing.T) {
	d := deskWithin(t, store.Limits{Threads: 3, Memory: 32 << 20})
	const lines = 60_000
	text := []byte(shortHeader)
	for n := range lines {
		text = fmt.Appendf(text, "2022-%02d-15,%d,USD,%060d\n", 4+n%2, n, n)
	}
	content := d.load(t, export.Options{}, file("a.csv", text))
	d.expect(t, content,
		"select count(*), count(distinct resource_id), count(*) filter (cost = resource_id::int and month(date) = 4 + cost % 2) from lines",
		"60000 60000 60000")
	if files := content.Loader.Segments([]bill.Basis{bill.Actual})[0].Files; len(files) < 2 {
		t.Errorf("April went into %d file: all was held at once", len(files))
	}
	d.refuses(t, export.Options{}, file("a.csv", append(text, "2022-04-15,oops,USD,"...)), "line 60002")
}

// FuzzRead wants any text refused, or read the same when its series are already known.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"2022-04-01,1,USD,a\n", "04/05/2022,\"1,5\",EUR,\"a\"\"\nb\"\r\n\r\n13/05/2022,2,EUR,", "Total,3,,\n,,,", "\"",
		"44652,(1e3),usd,\xff",
	} {
		f.Add(seed)
	}
	d := newDesk(f)
	f.Fuzz(func(t *testing.T, body string) {
		content, err := export.Read(t.Context(), d.writer, []export.File{file("a.csv", shortHeader+body)},
			export.Options{})
		if err != nil {
			return
		}
		defer content.Loader.Discard()
		twice, err := export.Read(t.Context(), d.writer, []export.File{file("a.csv", shortHeader+body+"\n"+body)},
			export.Options{})
		check(t, err)
		defer twice.Loader.Discard()
		if twice.Rows != 2*content.Rows {
			t.Errorf("%d rows once, but %d when given twice", content.Rows, twice.Rows)
		}
	})
}

// FuzzReadParquet wants a damaged file refused without a panic or a hang.
func FuzzReadParquet(f *testing.F) {
	d := newDesk(f)
	f.Add(d.parquetOf(f, aprilAs("timestamp", "decimal(38, 18)", ownerJSON), ", compression uncompressed"))
	f.Add(d.parquetOf(f, aprilAs("date", "double", "map {'a': 'b'}"), ", compression uncompressed"))
	f.Fuzz(func(t *testing.T, content []byte) {
		if read, err := export.Read(t.Context(), d.writer, []export.File{file("a.parquet", content)},
			export.Options{}); err == nil {
			read.Loader.Discard()
		} else if !strings.Contains(err.Error(), "a.parquet") {
			t.Errorf("the refusal does not name the file: %v", err)
		}
	})
}
