package export

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"spend/ingest/internal/delimited"
)

// maxAnswer is several times the largest page that the Query API gives.
const maxAnswer = 64 << 20

// answer is a page of the Cost Management Query API. The REST API wraps it in properties, and its clients do not.
type answer struct {
	ID         string
	Properties *answer
	NextLink   string
	Columns    []struct{ Name string }
	Rows       [][]jsontext.Value
}

// isAnswer looks, without reading on, for a JSON object with a table at its top or in its properties.
func isAnswer(text *bufio.Reader) bool {
	start, _ := text.Peek(delimited.HeaderWindow) // a failure here comes again on the next read
	decoder := jsontext.NewDecoder(bytes.NewBuffer(start))
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return false
	}
	for decoder.StackDepth() > 0 {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
		if decoder.StackDepth() <= 2 && decoder.PeekKind() == '[' {
			member := strings.TrimPrefix(strings.ToLower(string(decoder.StackPointer())), "/properties")
			if member == "/columns" || member == "/rows" {
				return true
			}
		}
	}
	return false
}

// readAnswer reads a saved answer through the one text path.
func (r *reader) readAnswer(ctx context.Context, name string, text io.Reader) error {
	saved, err := io.ReadAll(io.LimitReader(text, maxAnswer+1))
	if err != nil {
		return err
	}
	if len(saved) > maxAnswer {
		return errors.New("it is larger than the limit of 64 MiB for a query's answer in JSON: save it as CSV")
	}
	var page answer
	if err := json.Unmarshal(saved, &page, json.MatchCaseInsensitiveNames(true)); err != nil {
		return fmt.Errorf("it starts like a query's answer, but is cut off or edited (%w): save one whole answer", err)
	}
	r.asked = segmentAfter("/"+strings.ToLower(page.ID), "/subscriptions/")
	if page.Properties != nil {
		page = *page.Properties
	}
	var cells []string
	for _, column := range page.Columns {
		cells = append(cells, column.Name)
	}
	if l := bind(cells); l.has(cost) != l.has(date) {
		return l.check()
	}
	table := appendRow(nil, cells)
	for _, row := range page.Rows {
		cells = cells[:0]
		for _, value := range row {
			if value.Kind() == '"' {
				value, _ = jsontext.AppendUnquote(nil, value) // it was read as JSON
			}
			cells = append(cells, unless(string(value), "null"))
		}
		table = appendRow(table, cells)
	}
	r.morePages = append(r.morePages, page.NextLink != "")
	// Its numbers are typed, so no decimal comma applies to them.
	return r.readText(ctx, place{name, "row", 0}, bufio.NewReaderSize(bytes.NewReader(table), delimited.HeaderWindow),
		convention{r.style.dayFirst, '.'})
}

// checkPages wants the last page of an answer, without which the first would pass for the whole bill.
func (r *reader) checkPages() error {
	if len(r.morePages) > 0 && !slices.Contains(r.morePages, false) {
		return errors.New("it is one page of a longer answer: follow its nextLink to the end, " +
			"and save the pages as part_0_0001.json, part_1_0001.json and so on in one folder")
	}
	return nil
}
