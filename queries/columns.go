package queries

import (
	"fmt"
	"strings"
	"text/template"

	"spend/internal/bill"
)

// columnFunctions give the files bill.Columns, so that none of them lists the columns itself.
func columnFunctions() template.FuncMap {
	return template.FuncMap{
		"columns":      func() []bill.Column { return bill.Columns },
		"descriptions": descriptions,
		"core":         func() []bill.Column { return bill.ColumnsFrom(bill.Core) },
		"details":      func() []bill.Column { return bill.ColumnsFrom(bill.Detail) },
		"names":        names,
		"type":         sqlType,
	}
}

// descriptions lists every column but a line's day, cost and quantity.
func descriptions() []bill.Column {
	return bill.ColumnsFrom(bill.Core, bill.Derived, bill.Detail, bill.LineDetail)
}

func names(columns []bill.Column) string {
	var all []string
	for _, c := range columns {
		all = append(all, c.Name)
	}
	return strings.Join(all, ", ")
}

// sqlType is the same in both dialects.
func sqlType(c bill.Column) string {
	switch c.Type {
	case bill.DecimalType:
		return fmt.Sprintf("decimal(38, %d)", bill.StoredPlaces)
	case bill.MonthsType:
		return "integer"
	case bill.DateType:
		return "date"
	case bill.TagsType:
		return "map(varchar, varchar)"
	default:
		return "varchar"
	}
}
