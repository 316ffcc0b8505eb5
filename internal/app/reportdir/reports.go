// Package reportdir keeps a client's folder of reports: it writes each month's files, reads the notes beside them,
// and never again touches a report that was made final.
package reportdir

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"spend/analyze"
	"spend/analyze/review"
	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/internal/filelock"
	"spend/report"
	"spend/report/document"
)

// Options says how a report is made. All of it may be left out, except that Write needs Out.
type Options struct {
	// Client is the name in the report's title.
	Client string
	Firm   settings.Firm
	// Customer is its ID, if it is a part of another's bill. It follows on from no report but its own.
	Customer string
	// Budget is for all that the report covers, and Budgets for parts of it.
	Budget  *bill.Money
	Budgets []review.Budget
	// YearlyBudget is for the financial year that starts with the month YearStart.
	YearlyBudget *bill.Money
	YearStart    int
	// Invoice is the month's total before tax. Invoices, for any months, stands in for it.
	Invoice  *bill.Money
	Invoices map[bill.Month]bill.Money
	// Floor is the least excess that makes an anomaly.
	Floor *bill.Money
	// Tag is the key to split cost by; see review.Options.
	Tag string
	// Template and Notes are files. Notes defaults to YYYY-MM.notes.md in Out, if that is there.
	Template, Notes string
	// Out is the folder of reports.
	Out string
	// Store is the store's folder. It gets a copy of final figures, so that a report made anywhere knows its
	// corrections.
	Store string
	// Warnings about these options are passed on to the author.
	Warnings []string
	// Final freezes the report as written.
	Final bool
	// Waiting is told who holds the folder, if Write must wait for it.
	Waiting func(holder string)

	asFiles bool
}

// For returns the options that a client's settings give. The question has had its defaults from c.Ask.
func For(c settings.Client, q analyze.Question, billed []bill.Coverage) Options {
	o := Options{Client: c.Name, Firm: c.Firm, Template: c.Template, Out: c.Reports, Store: c.Store}
	if len(c.Teams)+len(c.Shared) == 0 {
		o.Tag = c.Tag
	}
	if c.Whole != nil {
		o.Customer = c.ID
	}
	c.Amounts, o.Warnings = c.AmountsIn(q.Currency, billed)
	o.Floor = c.Floor.Value()
	// The other amounts are about the whole bill.
	if len(q.Where) > 0 {
		return o
	}
	o.Budget, o.Invoices = c.Budget.Value(), map[bill.Month]bill.Money{}
	o.YearlyBudget, o.YearStart = c.YearlyBudget.Value(), c.YearStart()
	for month, total := range c.Invoices {
		o.Invoices[month.Month] = total.Money
	}
	for _, b := range c.Budgets {
		budget := review.Budget{Name: b.Name, Amount: b.Amount.Money}
		for _, f := range b.Where {
			budget.Where = append(budget.Where, f.Filter)
		}
		o.Budgets = append(o.Budgets, budget)
	}
	return o
}

// Written says what became of a month's report.
type Written struct {
	Month bill.Month
	// Markdown, Page and Workbook are the paths of its forms.
	Markdown, Page, Workbook string
	// Frozen is set when the report was already final, and so was left as it is.
	Frozen bool
	// Warnings are for the report's author.
	Warnings []string
}

// Write puts the question's report in o.Out. Its files are replaced together, and writers take turns.
func Write(ctx context.Context, e analyze.Engine, q analyze.Question, o Options) (w Written, err error) {
	frame, err := analyze.Resolve(ctx, e, q)
	if err != nil {
		return w, err
	}
	q.Month = frame.Month
	base := filepath.Join(o.Out, q.Month.String())
	w = Written{Month: q.Month, Markdown: base + ".md", Page: base + ".html", Workbook: base + ".xlsx"}
	if err := refuseToReplace(w.Markdown, o.Notes, o.Template); err != nil {
		return w, err
	}
	held, err := lock(ctx, o)
	if err != nil {
		return w, err
	}
	defer func() { err = errors.Join(err, held.Close()) }()
	if w.Frozen, err = exists(FinalPath(o.Out, q.Month)); w.Frozen || err != nil {
		return w, err
	}
	o.asFiles = true
	r, design, err := prepare(ctx, e, q, o)
	if err != nil {
		return w, err
	}
	if o.Final && r.State == bill.Open {
		return w,
			fmt.Errorf(
				"%s is still open, so its report cannot be final: ingest an export made after the month closed, or leave out --final",
				r.Month.Name())
	}
	if o.Final && r.State == bill.Provisional {
		r.Warn(
			"%s is provisional, and its final report says so: Azure adds late charges until the 5th of the next month",
			r.Month.Name())
	}
	w.Warnings = r.Warnings
	d, err := document.Render(r, design)
	if err != nil {
		return w, err
	}
	files := filesOf(o.Out, w, d)
	if o.Final {
		records, err := finalFiles(r.Figures, o)
		if err != nil {
			return w, err
		}
		files = append(files, records...)
	}
	return w, replace(files...)
}

// Markdown returns the question's report as one text with no charts, and the warnings for its author.
// It writes nothing; o.Out only says where the notes and final reports are.
func Markdown(
	ctx context.Context, e analyze.Engine, q analyze.Question, o Options,
) (text []byte, warnings []string, err error) {
	r, design, err := prepare(ctx, e, q, o)
	if err != nil {
		return nil, nil, err
	}
	text, err = document.Text(r, design)
	return text, r.Warnings, err
}

// Result returns the question's report for the other formats. Like Markdown, it writes nothing.
func Result(ctx context.Context, e analyze.Engine, q analyze.Question, o Options) (report.Result, error) {
	r, design, err := prepare(ctx, e, q, o)
	if err != nil {
		return report.Result{}, err
	}
	return document.Result(r, design), nil
}

func prepare(
	ctx context.Context, e analyze.Engine, q analyze.Question, o Options,
) (*review.Review, document.Design, error) {
	design := document.Design{Client: o.Client, Firm: document.Firm{Name: o.Firm.Name, Colour: o.Firm.Colour.Value}}
	finals, err := readFinals(o)
	if err != nil {
		return nil, design, err
	}
	if o.Template != "" {
		if design.Template, err = readText("template", o.Template); err != nil {
			return nil, design, err
		}
	}
	if o.Firm.Logo != "" && o.asFiles {
		if design.Firm.Logo, design.Firm.LogoFormat, err = readLogo(o.Firm.Logo); err != nil {
			return nil, design, err
		}
	}
	if o.Budget != nil {
		o.Budgets = append([]review.Budget{{Amount: *o.Budget}}, o.Budgets...)
	}
	r, err := review.Gather(ctx, e, q, review.Options{
		Budgets: o.Budgets, Invoice: o.Invoice, Invoices: o.Invoices, Floor: o.Floor, Tag: bill.TagKey(o.Tag),
		Finals: finals, Customer: o.Customer, Resources: o.asFiles, YearlyBudget: o.YearlyBudget,
		YearStart: o.YearStart,
	})
	if err != nil {
		return nil, design, err
	}
	r.Warnings = append(r.Warnings, o.Warnings...)
	design.Notes, err = readNotes(o, r.Month)
	return r, design, err
}

// patience is many times what the largest report takes.
const patience = 10 * time.Minute

// lock keeps a nightly run from writing over a report while it is being made final.
func lock(ctx context.Context, o Options) (io.Closer, error) {
	if err := os.MkdirAll(o.Out, folderMode); err != nil {
		return nil, fmt.Errorf("make the folder for reports: %w", err)
	}
	held, err := filelock.Acquire(ctx, filepath.Join(o.Out, ".lock"), patience, func() string {
		const holder = "another writer of reports"
		if o.Waiting != nil {
			o.Waiting(holder)
		}
		return holder
	})
	if err != nil {
		return nil, fmt.Errorf("lock the reports in %s: %w", o.Out, err)
	}
	return held, nil
}
