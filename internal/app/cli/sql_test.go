package cli_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestAnAnswerIsTypedInAWorkbook(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "answer.xlsx")
	code, _, stderr := spend(t, nil, "sql", "--store", t.TempDir(), "--out", path,
		"select date '2022-04-01', timestamp '2022-04-01 12:00:00', null, 1.50::decimal(38, 18), '1.50', 'inf'::double")
	book, err := excelize.OpenFile(path)
	if code != 0 || err != nil {
		t.Fatal(stderr, err)
	}
	defer book.Close()
	rows, err := book.GetRows("Answer", excelize.Options{RawCellValue: true})
	if want := []string{"44652", "44652.5", "", "1.5", "1.50", "inf"}; err != nil || !slices.Equal(rows[1], want) {
		t.Errorf("got %q, want %q: %v", rows, want, err)
	}
}
