package receipt

import "iter"

// Answer is the result of a user's own query, with every value as exact text.
type Answer struct {
	Fields []Field
	// Rows can be read once. A nil cell is null, and a row is valid only until the next.
	Rows iter.Seq2[[]*string, error]
}

// Field is a column of an answer.
type Field struct {
	Name string
	Kind FieldKind
}

// FieldKind says how to read a field's text.
type FieldKind int

// The kinds. A boolean, list or map is spelt as JSON.
const (
	TextField FieldKind = iota
	NumberField
	JSONField
	// DateField is YYYY-MM-DD, and TimeField that and a time of day in no zone.
	DateField
	TimeField
)

// MomentKind returns the kind of a column of that SQL type, if it is a date or time, and else TextField.
func MomentKind(sqlType string) FieldKind {
	return map[string]FieldKind{"DATE": DateField, "TIMESTAMP": TimeField}[sqlType]
}

// First keeps the first n rows, and calls cut if there are more.
func (a Answer) First(n int, cut func()) Answer {
	return Answer{a.Fields, func(yield func([]*string, error) bool) {
		kept := 0
		for row, err := range a.Rows {
			if kept == n && err == nil {
				cut()
				return
			}
			kept++
			if !yield(row, err) {
				return
			}
		}
	}}
}
