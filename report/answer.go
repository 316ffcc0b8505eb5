package report

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"io"
	"strings"

	"spend/internal/receipt"
)

// WriteAnswer renders the result of a user's query. CSV and JSON stream, so their size is unbounded.
func WriteAnswer(w io.Writer, a receipt.Answer, style Style) error {
	switch style.Format {
	case CSV:
		return answerCSV(w, a)
	case JSON:
		return answerJSON(w, a)
	case Workbook:
		return answerWorkbook(w, a)
	default:
	}
	var t Table
	for _, f := range a.Fields {
		t.Columns = append(t.Columns, Column{Name: f.Name, Figure: f.Kind == receipt.NumberField})
	}
	for row, err := range a.Rows {
		if err != nil {
			return err
		}
		t.Add(answerCells(a.Fields, row, "null")...)
	}
	alignPoints(t)
	return Write(w, Result{Page: []Block{t}}, style)
}

func answerCells(fields []receipt.Field, row []*string, null string) []string {
	cells := make([]string, len(row))
	for i, cell := range row {
		switch {
		case cell == nil:
			cells[i] = null
		case fields[i].Kind == receipt.NumberField && strings.Contains(*cell, ".") && !strings.ContainsAny(*cell, "eE"):
			cells[i] = strings.TrimSuffix(strings.TrimRight(*cell, "0"), ".")
		default:
			cells[i] = *cell
		}
	}
	return cells
}

// alignPoints gives the numbers of a column as many decimals as the longest has.
func alignPoints(t Table) {
	for i, column := range t.Columns {
		decimals := func(row Row) (n int, plain bool) {
			_, fraction, _ := strings.Cut(row.Cells[i], ".")
			return len(fraction), column.Figure && strings.Trim(row.Cells[i], "-.0123456789") == ""
		}
		most := 0
		for _, row := range t.Rows {
			if n, plain := decimals(row); plain {
				most = max(most, n)
			}
		}
		for _, row := range t.Rows {
			if n, plain := decimals(row); plain && n == 0 && most > 0 {
				row.Cells[i] += "." + strings.Repeat("0", most)
			} else if plain {
				row.Cells[i] += strings.Repeat("0", most-n)
			}
		}
	}
}

func answerCSV(w io.Writer, a receipt.Answer) error {
	out := csv.NewWriter(w)
	var header []string
	for _, f := range a.Fields {
		header = append(header, f.Name)
	}
	if err := writeRecord(out, header); err != nil {
		return err
	}
	for row, err := range a.Rows {
		if err == nil {
			err = writeRecord(out, answerCells(a.Fields, row, ""))
		}
		if err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// answerJSON writes an array with an object for each row.
func answerJSON(w io.Writer, a receipt.Answer) error {
	quoted := func(text string) string {
		encoded, _ := json.Marshal(text) // a string always encodes
		return string(encoded)
	}
	out, separator := bufio.NewWriter(w), "["
	for row, err := range a.Rows {
		if err != nil {
			return err
		}
		members := answerCells(a.Fields, row, "null")
		for i, value := range members {
			literal := a.Fields[i].Kind == receipt.NumberField || a.Fields[i].Kind == receipt.JSONField
			if row[i] != nil && (!literal || !json.Valid([]byte(value))) {
				value = quoted(value)
			}
			members[i] = quoted(a.Fields[i].Name) + ": " + value
		}
		if _, err := out.WriteString(separator + "\n  {" + strings.Join(members, ", ") + "}"); err != nil {
			return err
		}
		separator = ","
	}
	_, _ = out.WriteString(map[string]string{"[": "[]\n", ",": "\n]\n"}[separator]) // Flush reports any error
	return out.Flush()
}
