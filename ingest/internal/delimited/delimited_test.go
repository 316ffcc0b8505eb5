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
	records, _, err := readCounting(r, blockSize)
	return records, err
}

func readCounting(r io.Reader, blockSize int) (records [][]string, lines int, err error) {
	dialect := Dialect{','}
	blocks := dialect.Blocks(r)
	for {
		block, err := blocks.Next(make([]byte, blockSize))
		if errors.Is(err, io.EOF) {
			return records, lines, nil
		} else if err != nil {
			return nil, 0, err
		}
		for len(block) > 0 {
			record, rest, taken := dialect.Record(block)
			block, lines = rest, lines+taken
			if len(record) == 0 {
				continue
			}
			fields, err := dialect.Strings(record)
			if err != nil {
				return nil, 0, err
			}
			records = append(records, fields)
		}
	}
}

// FuzzAgainstEncodingCSV wants the standard library's verdict and fields, wherever the blocks are cut.
func FuzzAgainstEncodingCSV(f *testing.F) {
	for _, seed := range []string{
		"a,b\n1,2\n", "\"a\nb\",\"c\"\"d\"\n,\n\"\"\n", "a\"b,c\n", "\"a\"b\n", "\"open\n", "x,\"1,2\",\n\ny",
	} {
		f.Add(seed+seed, uint8(20))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		if strings.ContainsAny(text, "\r\ufeff") || strings.Contains(text, ` "`) || strings.Contains(text, `" `) {
			t.Skip("encoding/csv differs on CRs, byte order marks and spaces beside quotes")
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

// FuzzBlockCuts wants the same records and line count wherever the blocks are cut, whatever the line ends.
func FuzzBlockCuts(f *testing.F) {
	f.Add("a,b\r\nc\rd\n \"e\r\n\" ,f\r\r\n\ufeffg\r", uint8(14))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		want, wantLines, wantErr := readCounting(strings.NewReader(text), len(text)+1)
		got, lines, err := readCounting(strings.NewReader(text), int(size)+1)
		if !errors.Is(err, ErrLongRecord) &&
			(!errors.Is(err, wantErr) || lines != wantLines || !reflect.DeepEqual(got, want)) {
			t.Errorf("%q: got %q in %d lines, %v; want %q in %d, %v", text, got, lines, err, want, wantLines, wantErr)
		}
	})
}

func TestLineEndsMixAndSpacesMayStandOutsideQuotes(t *testing.T) {
	want := [][]string{{"a", "b,c"}, {"d"}, {"e\r\nf"}, {"g"}, {"h"}}
	for size := 16; size < 40; size++ {
		got, lines, err := readCounting(strings.NewReader("a, \"b,c\" \r\nd\r\"e\r\nf\"\ng\r\r\n\rh"), size)
		if err != nil || lines != 7 || !reflect.DeepEqual(got, want) {
			t.Errorf("blocks of %d: got %q in %d lines, %v", size, got, lines, err)
		}
	}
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
		"Date,Cost\r\nrest":                       {Dialect{','}, []string{"Date", "Cost"}, 1},
		"sep=;\nA \"title\n\n\"Date\";Cost\nrest": {Dialect{';'}, []string{"Date", "Cost"}, 4},
		"Usage, April\rDate\tCost\rrest":          {Dialect{'\t'}, []string{"Date", "Cost"}, 2},
		"\ufeffDate,Cost\r\r\nrest":               {Dialect{','}, []string{"Date", "Cost"}, 1},
	} {
		r := bufio.NewReaderSize(strings.NewReader(text), HeaderWindow)
		got, err := FindHeader(r, known)
		if rest, _ := io.ReadAll(r); err != nil || !reflect.DeepEqual(got, want) || string(rest) != "rest" {
			t.Errorf("%q: got %+v, %v, then %q", text, got, err, rest)
		}
	}
}

// FuzzFindHeader wants the reader left just after the header, or where it was.
func FuzzFindHeader(f *testing.F) {
	f.Add("A \"title\r\r\n\ufeffDate;Cost\rrest")
	f.Fuzz(func(t *testing.T, text string) {
		r := bufio.NewReaderSize(strings.NewReader(text), HeaderWindow)
		header, err := FindHeader(r, func(names []string) bool { return slices.Contains(names, "Cost") })
		rest, _ := io.ReadAll(r)
		taken, isSuffix := strings.CutSuffix(text, string(rest))
		lines := strings.Split(strings.TrimSuffix(strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").
			Replace(taken), "\n"), "\n")
		if !isSuffix || err != nil && taken != "" ||
			err == nil && (len(lines) != header.Line || !strings.Contains(lines[len(lines)-1], "Cost")) {
			t.Errorf("%q: got %+v, %v, after taking %q", text, header, err, taken)
		}
	})
}
