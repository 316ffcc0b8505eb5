package document

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"text/template"

	"spend/analyze/review"
	"spend/internal/words"
	"spend/report"
)

// content is what a template sees, so its exported names are a promise. All its text is ready for Markdown.
type content struct {
	Title, Client, About, Headline                string
	Month, Period, Currency, Basis, State, AsOf   string
	Cost, PreviousPeriod, Previous, Change, Share string
	Meters                                        []meter

	// Logo is empty where charts are not drawn.
	Firm, Logo string

	// Paid and Happened are the parts of Summary. Ahead and Budgets are those of Budget.
	Paid, Happened, Ahead, Decisions, Budgets                                        *section
	EventCharts, Events, Savings                                                     *section
	Corrections, Summary, Caveats, Bridge, Drivers, Trend, Budget, Actions, FollowUp *section
	Notes, Services, Platform, Owners, Commitments, Daily, Data                      *section
}

// meter is a row of the table of drivers.
type meter struct{ Name, Cost, Previous, Change, Why string }

// sections lists them in the order of the built-in template, without the empty ones.
func (c content) sections() (all []*section) {
	for _, s := range []*section{
		c.Corrections, c.Paid, c.Caveats, c.Happened, c.Ahead, c.Decisions, c.Events, c.EventCharts, c.Notes, c.Budgets,
		c.Owners, c.Commitments, c.Platform, c.Actions, c.FollowUp, c.Savings,
		c.Services, c.Trend, c.Daily, c.Bridge, c.Drivers, c.Data,
	} {
		if s != nil {
			all = append(all, s)
		}
	}
	return all
}

func compose(r *review.Review, design Design) content {
	w := writer{r, design.Firm}
	c := content{
		Title: report.Escape(title(r, design)), Client: report.Escape(design.Client),
		About: report.Escape(about(r, design)),
		Month: r.Month.String(), Period: w.period(), Currency: report.Escape(string(r.Currency)),
		Basis: string(r.Basis),
		State: string(r.State), AsOf: longDate(r.AsOf),
		Corrections: w.corrections(), Summary: w.summary(), Caveats: w.caveats(), Data: w.data(),
		Firm: report.Escape(design.Firm.Name), Paid: w.paid(),
	}
	if notes := strings.Trim(design.Notes.Text, "\n"); strings.TrimSpace(notes) != "" {
		c.Notes = &section{title: "Notes", verbatim: notes}
	}
	if r.Period.Len() == 0 {
		return c
	}
	c.Headline, c.Cost = w.headline(), w.money(r.Total.Cost)
	if r.Compared {
		c.PreviousPeriod, c.Previous = r.Before.String(), w.money(r.Total.Previous)
		c.Change, c.Share = w.signed(r.Total.Change()), report.Growth(r.Total.Cost, r.Total.Previous)
	}
	for _, row := range r.Movers.Rows {
		m := meter{Name: report.Escape(brief(row.Label)), Cost: w.money(row.Cost), Why: report.Escape(w.story(row))}
		if r.Compared {
			m.Previous, m.Change = w.money(row.Previous), w.signed(row.Change)
		}
		c.Meters = append(c.Meters, m)
	}
	c.Events, c.Bridge, c.Drivers, c.Trend, c.Daily = w.events(), w.bridge(), w.drivers(), w.trend(), w.daily()
	c.Services, c.Owners, c.Commitments, c.Budget = w.services(), w.owners(), w.commitments(), w.budget()
	c.Platform, c.Actions, c.FollowUp = w.platform(), w.actions(), w.followUp()
	c.Savings, c.EventCharts, c.Budgets = w.savings(), w.eventCharts(), w.partBudgets()
	c.Happened, c.Ahead, c.Decisions = w.happened(), w.ahead(), w.decisions()
	return c
}

// Template returns the built-in template, as a start for one's own.
func Template() string {
	text, _ := files.ReadFile("template.md") // it is embedded
	return string(text)
}

var (
	blankLines   = regexp.MustCompile(`\n{3,}`)
	unknownField = regexp.MustCompile(`can't evaluate field (\w+) in type document\.content`)
)

func (c content) fill(design Design) ([]byte, error) {
	if leavesCodeOpen(design.Notes.Text) {
		return nil, fmt.Errorf(
			"the notes in %s open a code block and never close it, which would swallow the rest of the report",
			design.Notes.Name)
	}
	source := design.Template
	if source.Name == "" {
		source = Source{"template.md", Template()}
	}
	t, err := template.New(source.Name).Parse(source.Text)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := t.Execute(&out, c); err != nil {
		return nil, withSuggestion(err)
	}
	text := bytes.TrimSpace(blankLines.ReplaceAll(out.Bytes(), []byte("\n\n")))
	if len(text) == 0 {
		return nil, fmt.Errorf(
			"the template %s writes nothing: start from the built-in one, which spend report --print-template shows",
			source.Name)
	}
	return append(text, '\n'), nil
}

func withSuggestion(err error) error {
	match := unknownField.FindStringSubmatch(err.Error())
	if match == nil {
		return err
	}
	var names []string
	for field := range reflect.TypeFor[content]().Fields() {
		names = append(names, field.Name)
	}
	where, _, _ := strings.Cut(err.Error(), ": executing ")
	if near := words.Nearest(match[1], names); near != "" {
		return fmt.Errorf("%s: a report has no .%s: did you mean .%s?", where, match[1], near)
	}
	return fmt.Errorf("%s: a report has no .%s: it has .%s", where, match[1], strings.Join(names, ", ."))
}
