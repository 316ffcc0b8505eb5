package report

import (
	"io"
	"time"

	"github.com/shopspring/decimal"

	"spend/internal/receipt"
	"spend/report/internal/xlsx"
)

// Workbook is Excel's format, which only WriteAnswer writes.
const Workbook Format = "xlsx"

func answerWorkbook(w io.Writer, a receipt.Answer) error {
	sheet := xlsx.Sheet{Name: "Answer"}
	for _, f := range a.Fields {
		sheet.Heading = append(sheet.Heading, f.Name)
	}
	sheet.Rows = func(yield func([]xlsx.Cell, error) bool) {
		for row, err := range a.Rows {
			cells := make([]xlsx.Cell, len(row))
			for i, text := range row {
				if text != nil {
					cells[i] = typed(a.Fields[i].Kind, *text)
				}
			}
			if !yield(cells, err) {
				return
			}
		}
	}
	return xlsx.Write(w, sheet)
}

// typed leaves as text the values that a sheet has no type for, such as infinity.
func typed(kind receipt.FieldKind, text string) xlsx.Cell {
	switch kind {
	case receipt.NumberField:
		if n, err := decimal.NewFromString(text); err == nil {
			return xlsx.Number(n)
		}
	case receipt.DateField:
		if day, err := time.Parse(time.DateOnly, text); err == nil {
			return xlsx.Date(day)
		}
	case receipt.TimeField:
		if moment, err := time.Parse(time.DateTime, text); err == nil {
			return xlsx.Time(moment)
		}
	default:
	}
	return xlsx.Text(text)
}
