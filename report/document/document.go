// Package document writes a month's review as the report that a client reads: Markdown with charts, one page, and
// a workbook.
package document

import (
	"embed"
	"fmt"
	"regexp"
	"strings"

	"spend/analyze/review"
	"spend/internal/bill"
	"spend/report"
	"spend/report/internal/chart"
)

//go:embed page.html page.css template.md
var files embed.FS

// Design is what the author adds to a review. All of it may be left out.
type Design struct {
	Client          string
	Template, Notes Source
}

// Source is the text of one of the author's files.
type Source struct{ Name, Text string }

// Document is a report's files.
type Document struct {
	Markdown, HTML, Workbook []byte
	// Charts lists every chart that a report can have, so that one which it no longer shows can be removed.
	Charts []Chart
}

// Chart is a file that the Markdown links to. SVG is nil if it does not.
type Chart struct {
	// Path starts from the Markdown's folder, and has forward slashes.
	Path string
	SVG  []byte
}

// The charts' names.
const changeChart, monthsChart, daysChart = "change", "months", "days"

// figure is a chart with its words.
type figure struct {
	name, description, caption string
	chart                      chart.Chart
	// The rest is set once it is drawn.
	path         string
	wide, narrow []byte
}

// Render draws the charts and fills in the template.
func Render(r *review.Review, design Design) (d Document, err error) {
	c := compose(r, design)
	var drawn []figure
	for _, s := range c.sections() {
		if f := s.figure; f != nil {
			if err := f.draw(r.Month); err != nil {
				return d, fmt.Errorf("draw the chart of %s: %w", f.name, err)
			}
			drawn = append(drawn, *f)
		}
	}
	if d.Markdown, err = c.fill(design); err != nil {
		return d, err
	}
	for _, name := range []string{changeChart, monthsChart, daysChart} {
		file := Chart{Path: chartPath(r.Month, name)}
		for _, f := range drawn {
			if f.name == name && strings.Contains(string(d.Markdown), f.path) {
				file.SVG = f.wide
			}
		}
		d.Charts = append(d.Charts, file)
	}
	if d.Workbook, err = workbook(r, design); err != nil {
		return d, fmt.Errorf("write the workbook: %w", err)
	}
	d.HTML, err = page(title(r, design), d.Markdown, drawn)
	return d, err
}

func (f *figure) draw(month bill.Month) (err error) {
	f.path = chartPath(month, f.name)
	if f.wide, err = f.chart.SVG(chart.Wide); err == nil {
		f.narrow, err = f.chart.SVG(chart.Narrow)
	}
	return err
}

func chartPath(month bill.Month, name string) string {
	return fmt.Sprintf("charts/%s-%s.svg", month, name)
}

// Text fills in the template without charts, which would need files beside it.
func Text(r *review.Review, design Design) ([]byte, error) { return compose(r, design).fill(design) }

// Result gives the report for a terminal, and its figures as CSV and JSON.
func Result(r *review.Review, design Design) report.Result {
	page := []report.Block{report.Title(title(r, design)), report.Note(about(r))}
	for _, s := range compose(r, design).sections() {
		if blocks := s.blocks(); len(blocks) > 0 && s.title != "" {
			page = append(append(page, report.Title(s.title)), blocks...)
		} else {
			page = append(page, blocks...)
		}
	}
	return report.Result{Page: page, Records: records(r), Value: value(r, design), Warnings: r.Warnings}
}

var guid = regexp.MustCompile(`\b([[:xdigit:]]{8})(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\b`)

// brief cuts the GUIDs for which the bill has no name to as much as it takes to search for them.
func brief(text string) string { return guid.ReplaceAllString(text, "$1…") }
