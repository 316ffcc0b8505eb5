package delimited

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func readAll(r io.Reader, blockSize int) ([][]string, error) {
	var records [][]string
	dialect := Dialect{',', '\n'}
	blocks := dialect.Blocks(r)
	for {
		block, err := blocks.Next(make([]byte, blockSize))
		if errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return nil, err
		}
		for len(block) > 0 {
			var record []byte
			if record, block, _ = dialect.Record(block); len(record) == 0 {
				continue
			}
			fields, err := dialect.Strings(record)
			if err != nil {
				return nil, err
			}
			records = append(records, fields)
		}
	}
}

// FuzzAgainstEncodingCSV wants the standard library's verdict and fields, wherever the blocks are cut.
func FuzzAgainstEncodingCSV(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2\n", "\"a\nb\",\"c\"\"d\"\n,\n\"\"\n", "a\"b,c\n", "\"a\"b\n", "\"open\n", "x,\"1,2\",\n\ny"} {
		f.Add(seed+seed, uint8(20))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		if strings.ContainsAny(text, "\r\ufeff") {
			t.Skip("encoding/csv rewrites CRs inside quotes and keeps byte order marks")
		}
		reference := csv.NewReader(strings.NewReader(text))
		reference.FieldsPerRecord = -1
		want, wantErr := reference.ReadAll()
		got, err := readAll(strings.NewReader(text), int(size)+1)
		if errors.Is(err, ErrLongRecord) {
			got, err = readAll(strings.NewReader(text), len(text)+1)
		}
		if (err == nil) != (wantErr == nil) || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %q, %v; want %q, %v", text, got, err, want, wantErr)
		}
	})
}

func TestACutOffStreamIsNoCleanEnd(t *testing.T) {
	cut := io.MultiReader(strings.NewReader("a,b\n"), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, err := readAll(cut, 100); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

func TestFindHeader(t *testing.T) {
	known := func(names []string) bool { return slices.Contains(names, "Cost") && len(names) > 1 }
	for text, want := range map[string]Header{
		"Date,Cost\r\nrest":                       {Dialect{',', '\n'}, []string{"Date", "Cost"}, 1},
		"sep=;\nA \"title\n\n\"Date\";Cost\nrest": {Dialect{';', '\n'}, []string{"Date", "Cost"}, 4},
		"Usage, April\rDate\tCost\rrest":          {Dialect{'\t', '\r'}, []string{"Date", "Cost"}, 2},
		"\ufeffDate,Cost\r\r\nrest":               {Dialect{',', '\n'}, []string{"\ufeffDate", "Cost"}, 1},
	} {
		r := bufio.NewReaderSize(strings.NewReader(text), HeaderWindow)
		got, err := FindHeader(r, known)
		if rest, _ := io.ReadAll(r); err != nil || !reflect.DeepEqual(got, want) || string(rest) != "rest" {
			t.Errorf("%q: got %+v, %v, then %q", text, got, err, rest)
		}
	}
}
