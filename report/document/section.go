package document

import (
	"fmt"
	"strings"

	"spend/analyze/review"
	"spend/internal/bill"
	"spend/report"
)

// section is a part of the report. One with nothing to say is nil, and prints as nothing.
type section struct {
	title, lead string
	figure      *figure
	// gallery is small charts, which are all that the section has.
	gallery []*figure
	body    []report.Block
	// minor puts it under a heading of the third level.
	minor bool
	// callout sets the section apart, as a quotation.
	callout bool
	// verbatim is the author's own Markdown.
	verbatim string
}

func (s *section) add(blocks ...report.Block) { s.body = append(s.body, blocks...) }

func (s *section) say(format string, args ...any) {
	s.add(report.Paragraph(brief(fmt.Sprintf(format, args...))))
}

func (s *section) blocks() (all []report.Block) {
	if text := brief(s.lead) + s.verbatim; text != "" {
		all = append(all, report.Paragraph(text))
	}
	return append(all, s.body...)
}

// String gives the section under its own heading.
func (s *section) String() string {
	switch {
	case s == nil || s.title == "" || s.Body() == "":
		return s.Body()
	case s.callout:
		return "> **" + report.Escape(s.title) + ".** " + strings.TrimPrefix(s.Body(), "> ")
	case s.minor:
		return "### " + report.Escape(s.title) + "\n\n" + s.Body()
	}
	return "## " + report.Escape(s.title) + "\n\n" + s.Body()
}

// Body gives the section without its heading.
func (s *section) Body() string {
	if s == nil {
		return ""
	}
	if s.verbatim != "" {
		return s.verbatim
	}
	var body strings.Builder
	_ = report.Write(&body, report.Result{Page: s.body}, report.Style{Format: report.Markdown}) // a builder cannot fail
	parts := nonEmpty(report.Escape(brief(s.lead)), s.Chart(), strings.TrimSpace(body.String()))
	text := strings.Join(parts, "\n\n")
	if s.callout {
		return "> " + strings.ReplaceAll(text, "\n\n", "\n>\n> ")
	}
	return text
}

// Minor gives the section as a part of another, such as the appendix.
func (s *section) Minor() *section {
	if s == nil {
		return nil
	}
	part := *s
	part.minor = true
	return &part
}

// Chart gives the section's charts with their captions, where charts are drawn.
func (s *section) Chart() string {
	var all []string
	for _, f := range s.figures() {
		if f.path != "" {
			all = append(all, f.link()+"\n*"+report.Escape(f.caption)+"*")
		}
	}
	return strings.Join(all, "\n\n")
}

func (s *section) figures() []*figure {
	switch {
	case s == nil:
		return nil
	case s.figure != nil:
		return []*figure{s.figure}
	}
	return s.gallery
}

// writer words the sections of a review.
type writer struct {
	*review.Review
	firm Firm
}

func (w writer) money(m bill.Money) string  { return w.Currency.Format(m) }
func (w writer) signed(m bill.Money) string { return report.Signed(w.money(m)) }

// period names the days that the figures are for.
func (w writer) period() string {
	if w.Period.Len() == 0 {
		return w.Month.Name()
	}
	return w.Period.String()
}

// days names a month, or some of its days, for a sentence.
func days(p bill.Period) string {
	switch month := p.First.Month(); {
	case p.WholeMonths() || p.First != month.First():
		return p.String()
	case p.Len() == 1:
		return "the first day of " + month.Name()
	default:
		return fmt.Sprintf("the first %d days of %s", p.Len(), month.Name())
	}
}

func in(p bill.Period) string { return "in " + days(p) }

func longDate(d bill.Day) string { return d.Time().Format("2 January 2006") }

// bySign picks the word for an amount that is negative, or else the other.
func bySign(m bill.Money, negative, otherwise string) string {
	if m.Sign() < 0 {
		return negative
	}
	return otherwise
}

// when gives the words only if a condition holds.
func when(holds bool, words string) string {
	if holds {
		return words
	}
	return ""
}

// aside puts a remark in brackets, if there is one.
func aside(remark string) string {
	return when(remark != "", " ("+remark+")")
}

// share is a part's percentage, where that means something: credits can make a whole smaller than its parts.
func share(part, whole bill.Money) string {
	if part.Sign() < 0 || part.Cmp(whole) > 0 {
		return ""
	}
	return report.Percent(part, whole)
}

func nonEmpty(texts ...string) (kept []string) {
	for _, text := range texts {
		if text != "" {
			kept = append(kept, text)
		}
	}
	return kept
}

// table starts a table with a column of names, and then columns of figures.
func table(name string, figures ...string) report.Table {
	t := report.Table{Columns: []report.Column{{Name: name}}}
	for _, figure := range figures {
		t.Columns = append(t.Columns, report.Column{Name: figure, Figure: true})
	}
	return t
}

// comparison sets lines beside the earlier period, or beside their total when there is none.
func (w writer) comparison(name string, b review.Breakdown) report.Table {
	if !w.Compared {
		return w.shares(name, b)
	}
	return filled(table(name, w.Before.String(), w.period(), "Change", "%"), b, func(l review.Line) []string {
		return []string{
			brief(l.Name), w.money(l.Previous), w.money(l.Cost), w.signed(l.Change()),
			report.Growth(l.Cost, l.Previous),
		}
	})
}

func (w writer) shares(name string, b review.Breakdown) report.Table {
	return filled(table(name, w.period(), "Share"), b, func(l review.Line) []string {
		return []string{brief(l.Name), w.money(l.Cost), share(l.Cost, b.Total.Cost)}
	})
}

func filled(t report.Table, b review.Breakdown, cells func(review.Line) []string) report.Table {
	for _, line := range b.Lines {
		t.Add(cells(line)...)
	}
	t.Total = cells(b.Total)
	return t
}
