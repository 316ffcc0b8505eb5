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
)
