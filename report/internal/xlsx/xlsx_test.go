package xlsx

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
)

func sample(t *testing.T) []byte {
	t.Helper()
	rows := [][]Cell{{
		Text("=1+1"), Text("007"), Number(decimal.RequireFromString("-12.5")),
		Number(decimal.RequireFromString("1234567890123456789")), Date(time.Date(2022, 4, 1, 0, 0, 0, 0, time.UTC)), {},
		Amount(decimal.RequireFromString("1234.567"), 2),
	}}
	for i := range 2 * sampled {
		rows = append(rows, []Cell{Number(decimal.NewFromInt(int64(i)))})
	}
	sheets := []Sheet{{"First", strings.Fields("a b c d e f g"), Rows(rows...)}}
	for _, name := range strings.Fields("B C D E") {
		sheets = append(sheets, Sheet{name, []string{name}, Rows()})
	}
	var file bytes.Buffer
	if err := Write(&file, sheets...); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestCellsKeepTheirTypes(t *testing.T) {
	file := sample(t)
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	sheet, err := fs.ReadFile(archive, "xl/worksheets/sheet1.xml")
	if err != nil {
		t.Fatal(err)
	}
	const text, number = ` s="\d+" t="inlineStr"><is><t>`, `( s="\d+")?><v>`
	for _, want := range []string{
		`"A2"` + text + `=1\+1<`, `"B2"` + text + `007<`, `"C2"` + number + `-12.5<`,
		`"D2"` + text + `1234567890123456789<`, `"G2"` + number + `1234.567<`, `"A402"` + number + `399<`,
		`"E2"` + number + `44652<`, // days from 30 December 1899
		`<pane [^>]*state="frozen"`,
	} {
		if !regexp.MustCompile(want).Match(sheet) {
			t.Errorf("no %s in %.2000s", want, sheet)
		}
	}
	if bytes.Contains(sheet, []byte("<f>")) || bytes.Contains(sheet, []byte(`"F2"`)) {
		t.Error("there is a formula, or a value in the blank cell")
	}
}

func TestTheSameBytesEachTime(t *testing.T) {
	first := sample(t)
	for range 5 {
		if !bytes.Equal(sample(t), first) {
			t.Fatal("two workbooks of the same sheets differ")
		}
	}
}

func TestALongTextIsRefusedAndNotCut(t *testing.T) {
	err := Write(io.Discard, Sheet{"A", []string{"a"}, Rows([]Cell{Text(strings.Repeat("x", 40_000))})})
	if err == nil || !strings.Contains(err.Error(), "row 2, column 1") {
		t.Errorf("got %v", err)
	}
}
