package export

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"spend/ingest/internal/unpack"
)

const (
	// maxWorkbook bounds a workbook once unpacked; Excel's million rows of an export come to less.
	maxWorkbook = 4 << 30
	// maxInMemory bounds its parts other than sheets and their texts, which are the only ones unpacked to disk.
	maxInMemory = 128 << 20
	titleRows   = 30
)

// sheet is a worksheet and the number of columns in its table.
type sheet struct {
	name  string
	width int
}

// workbookAsText writes the one sheet that holds cost data as CSV, or else the first.
func workbookAsText(staged *os.File, size int64, out io.Writer) error {
	if err := checkWorkbook(staged, size); err != nil {
		return err
	}
	book, err := excelize.OpenFile(staged.Name(),
		excelize.Options{UnzipSizeLimit: maxWorkbook, TmpDir: filepath.Dir(staged.Name())})
	if err != nil {
		return damagedWorkbook(err)
	}
	defer book.Close()
	table, err := chooseSheet(book)
	if err != nil || table.name == "" {
		return err
	}
	if properties, err := book.GetWorkbookProps(); err == nil && properties.Date1904 != nil && *properties.Date1904 {
		return fmt.Errorf("sheet %q counts its dates from 1904, which would shift them by four years: save it as CSV",
			table.name)
	}
	text := bufio.NewWriter(out)
	var row []byte
	err = eachRow(book, table.name, func(_ int, cells []string) bool {
		// Empty cells at a row's end are not stored, and notes beside the table are no part of it.
		cells = append(cells, slices.Repeat([]string{""}, max(0, table.width-len(cells)))...)[:table.width]
		for i, cell := range cells {
			cells[i] = shortest(cell)
		}
		row = appendRow(row[:0], cells)
		_, err := text.Write(row)
		return err == nil
	})
	return cmp.Or(text.Flush(), err)
}

func checkWorkbook(staged *os.File, size int64) error {
	archive, err := zip.NewReader(staged, size)
	if err != nil {
		return damagedWorkbook(err)
	}
	var all, inMemory int64
	for _, part := range archive.File {
		unpacked := int64(min(part.UncompressedSize64, maxWorkbook+1))
		all += unpacked
		if !strings.HasPrefix(part.Name, "xl/worksheets/sheet") && part.Name != "xl/sharedStrings.xml" {
			inMemory += unpacked
		}
	}
	if all > maxWorkbook || inMemory > maxInMemory {
		return errors.New(
			"it unpacks to more than the limit of 4 GiB, or 128 MiB beside its sheets: save the sheet as CSV")
	}
	if err := unpack.CheckSize(size, all); err != nil {
		return err
	}
	for _, part := range archive.File {
		if err := checkPart(part); err != nil {
			return damagedWorkbook(err)
		}
	}
	return nil
}

// checkPart wants the right checksum, and a sheet's closing tag. The sheet reader takes any fault for the last row.
func checkPart(part *zip.File) error {
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	const tail = 64
	if _, err := io.CopyN(io.Discard, content, int64(part.UncompressedSize64)-tail); err != nil {
		return err
	}
	end, err := io.ReadAll(content)
	if err == nil && path.Dir(part.Name) == "xl/worksheets" && path.Ext(part.Name) == ".xml" &&
		!bytes.Contains(end, []byte("worksheet>")) {
		return errors.New("a sheet is cut off")
	}
	return err
}

func damagedWorkbook(cause error) error {
	return fmt.Errorf("the workbook cannot be read (%w): save it again, or as CSV", cause)
}

func chooseSheet(book *excelize.File) (sheet, error) {
	var first sheet
	var costs []sheet
	for _, name := range book.GetSheetList() {
		s, found := sheet{name: name}, false
		err := eachRow(book, name, func(number int, cells []string) bool {
			s.width = max(s.width, len(cells))
			if bind(cells).isHeader() {
				s.width, found = len(cells), bind(cells).check() == nil
				return false
			}
			return number < titleRows
		})
		if _, chart := errors.AsType[excelize.ErrSheetNotExist](err); err != nil && !chart {
			return sheet{}, err
		}
		if first.width == 0 {
			first = s
		}
		if found {
			costs = append(costs, s)
		}
	}
	if len(costs) > 1 {
		return sheet{}, fmt.Errorf("sheets %q and %q both look like cost data, and may repeat each other: "+
			"save each one that should count as a file of its own", costs[0].name, costs[1].name)
	}
	return append(costs, first)[0], nil
}

// eachRow gives cells as stored, not as shown: a cell formatted to cents still holds every digit.
func eachRow(book *excelize.File, sheet string, visit func(number int, cells []string) bool) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return damagedWorkbook(err)
	}
	defer rows.Close()
	for number := 1; rows.Next(); number++ {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return damagedWorkbook(err)
		}
		if !visit(number, cells) {
			return nil
		}
	}
	if err := rows.Error(); err != nil {
		return damagedWorkbook(err)
	}
	return nil
}

// shortest undoes the 17 digits in which Excel stores a number: 1.1000000000000001 was 1.1. Other text stays as it is.
func shortest(cell string) string {
	if len(cell) < 17 || len(cell) > 25 || !strings.Contains(cell, ".") {
		return cell
	}
	n, err := strconv.ParseFloat(cell, 64)
	digits, _, _ := strings.Cut(strconv.FormatFloat(n, 'e', 16, 64), "e")
	if err != nil || significant(cell) != significant(digits) {
		return cell
	}
	return string(appendFloat(nil, n))
}

func significant(number string) string {
	number, _, _ = strings.Cut(strings.ToLower(number), "e")
	return strings.Trim(strings.ReplaceAll(number, ".", ""), "-0")
}
