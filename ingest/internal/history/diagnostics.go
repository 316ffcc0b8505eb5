package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"spend/ingest/internal/cell"
)

// AzureDiagnostics adds its type to a column's name, and gives each member of an object a column.
var (
	typeSuffix = regexp.MustCompile(`(?i)_[sgtdb]( *\[.*\])?$`)
	flattened  = regexp.MustCompile(`(?i)^(Input|Output|Error|UserProperties)_(\w+)_[sgtdb]$`)
	// grouped is a count as a spreadsheet saves it. No flattened figure that is read has a fraction.
	grouped = regexp.MustCompile(`^\d{1,3}([,.\pZ]\d{3})+$`)
)

func untyped(heading string) string { return typeSuffix.ReplaceAllString(heading, "$1") }

// flatColumn is a member of one of a record's objects.
type flatColumn struct {
	of   field
	path []string
}

func flatColumnOf(heading string) (flatColumn, bool) {
	m := flattened.FindStringSubmatch(heading)
	if m == nil {
		return flatColumn{}, false
	}
	of, _ := fieldNamed(strings.ToLower(m[1]))
	return flatColumn{of, strings.Split(m[2], "_")}, true
}

// objects puts flattened members together again.
type objects map[field]map[string]any

func (o objects) set(c flatColumn, value string) {
	if value == "" {
		return
	}
	if o[c.of] == nil {
		o[c.of] = map[string]any{}
	}
	at, last := o[c.of], len(c.path)-1
	for _, key := range c.path[:last] {
		inner, ok := at[key].(map[string]any)
		if !ok {
			inner = map[string]any{}
			at[key] = inner
		}
		at = inner
	}
	if grouped.MatchString(value) {
		value = cell.Fold(value)
	}
	at[c.path[last]] = value
	if strings.ContainsAny(value[:1], "[{") && json.Valid([]byte(value)) {
		at[c.path[last]] = json.RawMessage(value)
	}
}

func (o objects) fill(rec *record) {
	for f, object := range o {
		if text, err := json.Marshal(object); err == nil && rec[f] == "" {
			rec[f] = string(text)
		}
	}
}

// layout is a table's headings, understood.
type layout struct {
	headings []string
	bound    columns
	flat     map[int]flatColumn
	// local lists the times whose heading says that they are not in UTC.
	local []field
}

var (
	otherZone = regexp.MustCompile(`[(\[] *((?i:.*local.*|(utc|gmt) *[-+] *[0:]*[1-9].*)|[A-FH-Z][A-Z]{1,2}T) *[)\]]$`)
	hasOffset = regexp.MustCompile(`(Z|UTC|GMT|:\d\d(\.\d+)? ?[-+]\d\d(:?\d\d)?)$`)
)

func layoutOf(headings []string) *layout {
	l := &layout{headings: headings, bound: bind(headings), flat: map[int]flatColumn{}}
	for i, heading := range headings {
		if c, ok := flatColumnOf(heading); ok {
			l.flat[i] = c
		}
	}
	for _, f := range []field{start, end} {
		if at := l.bound[f]; at != 0 && otherZone.MatchString(strings.TrimSpace(headings[at-1])) {
			l.local = append(l.local, f)
		}
	}
	return l
}

// record reads a row of so many cells.
func (l *layout) record(cells int, at func(int) string) (rec record, err error) {
	for f, column := range l.bound {
		if column != 0 && column <= cells {
			rec[f] = at(column - 1)
		}
	}
	flat := objects{}
	for i, c := range l.flat {
		if i < cells {
			flat.set(c, at(i))
		}
	}
	flat.fill(&rec)
	for _, f := range l.local {
		heading, value := l.headings[l.bound[f]-1], strings.TrimSpace(rec[f])
		if !never(value) && value != heading && !hasOffset.MatchString(value) {
			return rec, fmt.Errorf("the column %q holds local times with no offset, and the bill's days are in UTC: "+
				"set the portal's time zone to UTC and download the file again, or add the offset to each time",
				heading)
		}
	}
	return rec, nil
}

// table reads one table of the Log Analytics API's answer.
func (w *walker) table() error {
	if w.peek() != '{' {
		return w.walk()
	}
	var l *layout
	return w.within('}', func() error {
		key, err := w.ReadValue()
		if err != nil {
			return w.fault(err)
		}
		name := cell.Fold(string(key))
		if kind := w.peek(); name == "rows" && kind == '[' {
			if l == nil {
				w.activities++ // so that the file is refused for this, and not passed over
				return w.locate(errors.New("a table's rows come before its columns: save the answer as Azure sent it"))
			}
			return w.within(']', func() error { return w.row(l) })
		}
		value, err := w.ReadValue()
		var named []struct{ Name, ColumnName string }
		if err == nil && name == "columns" && json.Unmarshal(value, &named) == nil {
			headings := make([]string, len(named))
			for i, c := range named {
				headings[i] = c.Name + c.ColumnName
			}
			l = layoutOf(headings)
		}
		return w.fault(err)
	})
}

func (w *walker) row(l *layout) error {
	value, err := w.ReadValue()
	if err != nil {
		return w.fault(err)
	}
	var cells []json.RawMessage
	if json.Unmarshal(value, &cells) != nil || len(cells) != len(l.headings) {
		return w.locate(errors.New("a row does not have a value for each column: fetch the file again"))
	}
	rec, err := l.record(len(cells), func(i int) string { return text(jsontext.Value(cells[i])) })
	switch {
	case err != nil:
		return w.locate(err)
	case rec[activity] != "" && (l.bound[start] == 0 || l.bound[end] == 0):
		w.activities++
		return w.locate(errColumns)
	case rec[activity]+rec[invokedBy] == "":
		return nil
	}
	return w.take(&rec)
}
