// Package document writes a month's review as the report that a client reads: Markdown with charts, one page, and
// a workbook.
package document

import (
	"cmp"
	"embed"
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"spend/analyze/review"
	"spend/internal/bill"
	"spend/report"
	"spend/report/internal/chart"
)

//go:embed page.html page.css explorer.js template.md
var files embed.FS

// Design is what the author adds to a review. All of it may be left out.
type Design struct {
	Client          string
	Firm            Firm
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

// Chart is a file that the Markdown links to, or the firm's logo in its own format. SVG is nil if it does not.
type Chart struct {
	// Path starts from the Markdown's folder, and has forward slashes.
	Path string
	SVG  []byte
}

// The charts' names.
const changeChart, monthsChart, daysChart, logoImage = "change", "months", "days", "logo"

// figure is a chart with its words.
type figure struct {
	name, description, caption string
	chart                      chart.Chart
	// small is set for a chart that has one layout, and format for an image that is no chart.
	small  bool
	format string
	// The rest is set once it is drawn.
	path         string
	wide, narrow []byte
}

// Render draws the charts and fills in the template.
func Render(r *review.Review, design Design) (d Document, err error) {
	c := compose(r, design)
	var drawn []figure
	for _, s := range c.sections() {
		for _, f := range s.figures() {
			if err := f.draw(r.Month); err != nil {
				return d, fmt.Errorf("draw the chart of %s: %w", f.name, err)
			}
			drawn = append(drawn, *f)
		}
	}
	if logo := design.Firm.logo(); logo != nil {
		logo.path = imagePath(r.Month, logo.name, logo.format)
		c.Logo, drawn = logo.link(), append(drawn, *logo)
	}
	if d.Markdown, err = c.fill(design); err != nil {
		return d, err
	}
	for _, path := range imagePaths(r.Month) {
		file := Chart{Path: path}
		for _, f := range drawn {
			if f.path == path && strings.Contains(string(d.Markdown), f.path) {
				file.SVG = f.wide
			}
		}
		d.Charts = append(d.Charts, file)
	}
	if d.Workbook, err = workbook(r, design); err != nil {
		return d, fmt.Errorf("write the workbook: %w", err)
	}
	d.HTML, err = page(r, design, d.Markdown, drawn)
	return d, err
}

func (f *figure) draw(month bill.Month) (err error) {
	f.path = imagePath(month, f.name, "svg")
	if f.wide, err = f.chart.SVG(chart.Wide); err == nil && !f.small {
		f.narrow, err = f.chart.SVG(chart.Narrow)
	}
	return err
}

func (f *figure) link() string { return fmt.Sprintf("![%s](%s)", report.Escape(f.description), f.path) }

func (f *figure) dataURL(image []byte) string {
	return "data:" + mediaTypes[cmp.Or(f.format, "svg")] + ";base64," + base64.StdEncoding.EncodeToString(image)
}

func imagePath(month bill.Month, name, format string) string {
	return fmt.Sprintf("charts/%s-%s.%s", month, name, format)
}

// imagePaths lists every image that a month's report can have.
func imagePaths(month bill.Month) (paths []string) {
	for _, name := range []string{changeChart, monthsChart, daysChart} {
		paths = append(paths, imagePath(month, name, "svg"))
	}
	for i := range mostEvents {
		paths = append(paths, imagePath(month, eventChart(i+1), "svg"))
	}
	for _, format := range slices.Sorted(maps.Keys(mediaTypes)) {
		paths = append(paths, imagePath(month, logoImage, format))
	}
	return paths
}

// Text fills in the template without charts, which would need files beside it.
func Text(r *review.Review, design Design) ([]byte, error) { return compose(r, design).fill(design) }

// Result gives the report for a terminal, and its figures as CSV and JSON.
func Result(r *review.Review, design Design) report.Result {
	page := []report.Block{report.Title(title(r, design)), report.Note(about(r, design))}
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
