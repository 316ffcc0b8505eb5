package delimited

import (
	"bytes"
	"errors"
	"strings"
)

// Dialect is a file's punctuation. Fields are quoted as in RFC 4180, except that spaces may stand outside the quotes.
// Lines end in LF, CRLF or CR, in any mixture.
type Dialect struct{ Separator byte }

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
func (Dialect) Record(block []byte) (record, rest []byte, lines int) {
	for start, quotes := 0, 0; ; {
		end, next := lineEnd(block, start)
		quotes += bytes.Count(block[start:end], quote)
		lines, start = lines+1, next
		if quotes%2 == 0 || next == len(block) {
			return bytes.TrimPrefix(block[:end], byteOrderMark), block[next:], lines
		}
	}
}

// lineEnd returns where the line that begins at start ends, and where the next one begins.
func lineEnd(text []byte, start int) (end, next int) {
	const stride = 2048 // keeps the search for an LF short in a file that has none
	for ; start < len(text); start += stride {
		line := text[start:min(start+stride, len(text))]
		feed := bytes.IndexByte(line, '\n')
		if feed >= 0 {
			line = line[:feed]
		}
		if at := bytes.IndexByte(line, '\r'); at >= 0 {
			end = start + at
			switch after := text[end+1:]; {
			case len(after) > 0 && after[0] == '\n':
				return end, end + 2
			case len(after) > 1 && after[0] == '\r' && after[1] == '\n': // a CRLF that was converted once more
				return end, end + 3
			}
			return end, end + 1
		}
		if feed >= 0 {
			return start + feed, start + feed + 1
		}
	}
	return len(text), len(text)
}

// FieldEnd returns where the field that begins at start ends: at a separator, or at the record's end.
// It checks nothing, so a caller must check the bytes that it skips, or have seen them before.
func (d Dialect) FieldEnd(record []byte, start int) int {
	end, _ := d.fieldEnd(record, start)
	return end
}

// fieldEnd also reports whether the field is surely sound, because it is empty or ends with its closing quote.
func (d Dialect) fieldEnd(record []byte, start int) (end int, sound bool) {
	at := start
	for at < len(record) && record[at] == ' ' {
		at++
	}
	for at < len(record) && record[at] == '"' {
		closing := bytes.IndexByte(record[at+1:], '"')
		if closing < 0 {
			return len(record), false
		}
		at += closing + 2
	}
	if at == len(record) || record[at] == d.Separator {
		return at, true
	}
	if length := bytes.IndexByte(record[at:], d.Separator); length >= 0 {
		return at + length, false
	}
	return len(record), false
}

// Split appends the record's fields, still quoted, to fields.
func (d Dialect) Split(fields [][]byte, record []byte) ([][]byte, error) {
	for start := 0; start <= len(record); {
		end, sound := d.fieldEnd(record, start)
		if !sound {
			if err := Check(record[start:end]); err != nil {
				return fields, err
			}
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
	if bytes.IndexByte(field, '"') < 0 {
		return nil
	}
	field = bytes.Trim(field, " ")
	if field[0] != '"' {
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
	if len(field) < 2 || field[0] != '"' && field[0] != ' ' {
		return field
	}
	field = bytes.Trim(field, " ")
	if len(field) < 2 || field[0] != '"' {
		return field
	}
	field = field[1 : len(field)-1]
	if bytes.IndexByte(field, '"') < 0 {
		return field
	}
	return bytes.ReplaceAll(field, []byte(`""`), quote)
}

// Text returns the text of a field that passed Check, as Unquote does, in one copy and one pass.
func Text(field []byte) string {
	trimmed := bytes.Trim(field, " ")
	if len(trimmed) < 2 || trimmed[0] != '"' {
		return string(Unquote(field))
	}
	var text strings.Builder
	text.Grow(len(trimmed) - 2)
	for rest := trimmed[1 : len(trimmed)-1]; ; {
		at := bytes.IndexByte(rest, '"')
		if at < 0 {
			text.Write(rest)
			return text.String()
		}
		text.Write(rest[:at+1])
		rest = rest[at+2:]
	}
}
