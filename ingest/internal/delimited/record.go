package delimited

import (
	"bytes"
	"errors"
)

// Dialect is a file's punctuation. Fields are quoted as in RFC 4180, and a CR before Newline is dropped.
type Dialect struct {
	Separator byte
	Newline   byte
}

var (
	errBareQuote = errors.New(`a field holds a " but is not quoted: put the field in quotes and double the "`)
	errOpenQuote = errors.New(`a quoted field is never closed: the file is cut off, or a " is missing`)
	errAfterText = errors.New(`text follows a field's closing quote: a " inside a quoted field must be doubled`)
)

var (
	quote = []byte{'"'}
	// Some exports repeat the byte order mark before the first row.
	byteOrderMark = []byte("\ufeff")
)

// Record cuts the first record off a block. lines is the number of lines that it takes up.
func (d Dialect) Record(block []byte) (record, rest []byte, lines int) {
	end, quotes := 0, 0
	for {
		lines++
		length := bytes.IndexByte(block[end:], d.Newline)
		if length < 0 {
			record = block
			break
		}
		quotes += bytes.Count(block[end:end+length], quote)
		end += length + 1
		if quotes%2 == 0 {
			record, rest = block[:end-1], block[end:]
			break
		}
	}
	for len(record) > 0 && record[len(record)-1] == '\r' {
		record = record[:len(record)-1]
	}
	return bytes.TrimPrefix(record, byteOrderMark), rest, lines
}

// FieldEnd returns where the field that begins at start ends: at a separator, or at the record's end.
// It checks nothing, so a caller must check the bytes that it skips, or have seen them before.
func (d Dialect) FieldEnd(record []byte, start int) int {
	at := start
	for at < len(record) && record[at] == '"' {
		closing := bytes.IndexByte(record[at+1:], '"')
		if closing < 0 {
			return len(record)
		}
		at += closing + 2
	}
	if length := bytes.IndexByte(record[at:], d.Separator); length >= 0 {
		return at + length
	}
	return len(record)
}

// Split appends the record's fields, still quoted, to fields.
func (d Dialect) Split(fields [][]byte, record []byte) ([][]byte, error) {
	for start := 0; start <= len(record); {
		end := d.FieldEnd(record, start)
		if err := Check(record[start:end]); err != nil {
			return fields, err
		}
		fields, start = append(fields, record[start:end]), end+1
	}
	return fields, nil
}

// Strings returns the text of the record's fields.
func (d Dialect) Strings(record []byte) ([]string, error) {
	fields, err := d.Split(nil, record)
	texts := make([]string, len(fields))
	for i, field := range fields {
		texts[i] = string(Unquote(field))
	}
	return texts, err
}

// Check reports a field whose quotes are wrong.
func Check(field []byte) error {
	first := bytes.IndexByte(field, '"')
	switch {
	case first < 0:
		return nil
	case first > 0:
		return errBareQuote
	}
	for at := 0; at < len(field); {
		if field[at] != '"' {
			return errAfterText
		}
		closing := bytes.IndexByte(field[at+1:], '"')
		if closing < 0 {
			return errOpenQuote
		}
		at += closing + 2
	}
	return nil
}

// Unquote returns the text of a field that passed Check. It shares the field's bytes where it can.
func Unquote(field []byte) []byte {
	if len(field) < 2 || field[0] != '"' {
		return field
	}
	field = field[1 : len(field)-1]
	if bytes.IndexByte(field, '"') < 0 {
		return field
	}
	return bytes.ReplaceAll(field, []byte(`""`), quote)
}
