package report_test

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"spend/report"
)

var awkward = []string{
	"a|b", `a\|b`, "<script>alert(1)</script>", "[x](javascript:alert(1))", "![x](y)", "*bold* _and_ `code`",
	"pl_copy_orders", "__x__",
	"# title", "- item", "1. item", "> quote", "&amp; R&D", "https://example.test", "www.example.test",
	"a@example.test", "~~gone~~", "---", `trailing\`, "a #",
}

func TestUsersTextStaysTextInMarkdown(t *testing.T) {
	t.Parallel()
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM))
	for _, name := range awkward {
		table := report.Table{Columns: []report.Column{{Name: "Name"}}}
		table.Add(name)
		for tag, block := range map[string]report.Block{
			"p": report.Paragraph(name), "h3": report.Title(name), "li": report.Items{{Lead: name}}, "td": table,
		} {
			var source, page bytes.Buffer
			must(t, report.Write(&source, report.Result{Page: []report.Block{block}},
				report.Style{Format: report.Markdown}))
			must(t, markdown.Convert(source.Bytes(), &page))
			found := regexp.MustCompile("<" + tag + ">([^<]*)</" + tag + ">").FindStringSubmatch(page.String())
			if found == nil || html.UnescapeString(found[1]) != name {
				t.Errorf("%q became %q", name, &page)
			}
		}
	}
}

func TestCSVCellsAreNoFormulas(t *testing.T) {
	t.Parallel()
	var out bytes.Buffer
	must(t, report.Write(&out, report.Result{Records: [][]string{{"=1+1", "@x", " +x", "-x", "-1.5", "\x1b[2J"}}},
		report.Style{Format: report.CSV}))
	if got, want := out.String(), "'=1+1,'@x,' +x,'-x,-1.5,\uFFFD[2J\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestATableKeepsToItsWidthAndLosesNothing(t *testing.T) {
	t.Parallel()
	table := report.Table{Columns: []report.Column{{Name: "Name"}}}
	cells := []string{strings.Repeat("計", 70) + "\x1b[2J\u202e"}
	for range 12 {
		table.Columns = append(table.Columns, report.Column{Name: "Cost", Figure: true})
		cells = append(cells, "1,234,567.89")
	}
	table.Add(cells...)
	var out bytes.Buffer
	must(t, report.Write(&out, report.Result{Page: []report.Block{table}},
		report.Style{Format: report.Terminal, Width: 80}))
	for line := range strings.Lines(out.String()) {
		if text.StringWidth(strings.TrimSpace(line)) > 80 || strings.ContainsAny(line, "\x1b\u202e") {
			t.Errorf("bad line %q", line)
		}
	}
	if strings.Count(out.String(), "1,234,567.89") != 12 || strings.Count(out.String(), "計")%70 != 0 {
		t.Errorf("cells were cut:\n%s", &out)
	}
}
