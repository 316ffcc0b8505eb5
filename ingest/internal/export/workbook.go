package export

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/xuri/excelize/v2"
)

// maxWorkbook bounds a workbook once unpacked; Excel's million rows of an export come to less.
const maxWorkbook = 4 << 30

// workbookAsText writes the one sheet that holds cost data as CSV.
func workbookAsText(ctx context.Context, staged *os.File, out io.Writer) error {
	book, err := excelize.OpenFile(staged.Name(), excelize.Options{UnzipSizeLimit: maxWorkbook, TmpDir: filepath.Dir(staged.Name())})
	if err != nil {
		return fmt.Errorf("the workbook cannot be opened (%w): save it again, or as CSV", err)
	}
	defer book.Close()
	var sheets []string
	width := 0
	for _, sheet := range book.GetSheetList() {
		err := eachRow(book, sheet, func(number int, cells []string) bool {
			if bind(cells).isHeader() {
				sheets, width = append(sheets, sheet), len(cells)
				return false
			}
			return number < 30
		})
		if err != nil {
			return err
		}
	}
	if len(sheets) > 1 {
		return fmt.Errorf("sheets %q all look like cost data, and may repeat each other: save each one that should count as a file of its own", sheets)
	}
	if len(sheets) == 0 {
		return nil
	}
	if properties, err := book.GetWorkbookProps(); err == nil && properties.Date1904 != nil && *properties.Date1904 {
		return fmt.Errorf("sheet %q counts its dates from 1904, which would shift them by four years: save it as CSV", sheets[0])
	}
	text := bufio.NewWriter(out)
	err = eachRow(book, sheets[0], func(_ int, cells []string) bool {
		// Empty cells at a row's end are not stored.
		_, err := text.Write(appendRow(nil, append(cells, slices.Repeat([]string{""}, max(0, width-len(cells)))...)))
		return err == nil && ctx.Err() == nil
	})
	if err != nil {
		return err
	}
	return text.Flush()
}

// eachRow gives cells as stored, not as shown: a cell formatted to cents still holds every digit.
func eachRow(book *excelize.File, sheet string, visit func(number int, cells []string) bool) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	defer rows.Close()
	for number := 1; rows.Next(); number++ {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil || !visit(number, cells) {
			return err
		}
	}
	return rows.Error()
}
