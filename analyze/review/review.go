// Package review gathers one month's answers into the plain value that a client report is written from.
// Its amounts are rounded to the currency's minor unit, and add up as they stand.
package review

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"spend/analyze"
	"spend/internal/analysis/advice"
	"spend/internal/analysis/allocation"
	"spend/internal/analysis/commitments"
	"spend/internal/analysis/savings"
	"spend/internal/bill"
)

// Options is what only the report's author knows. All of it may be left out.
type Options struct {
	Budgets []Budget
	// YearlyBudget is for all that the report covers, in a financial year that starts with the month YearStart.
	YearlyBudget *bill.Money
	YearStart    int
	// Invoice is the month's invoice total before tax. Invoices holds such totals for any month, and is used where it
	// can be.
	Invoice  *bill.Money
	Invoices map[bill.Month]bill.Money
	// Floor is the least excess that makes an anomaly.
	Floor *bill.Money
	// Tag is the key that says who owns a resource. It defaults to the first of the usual keys that the bill has.
	Tag string
	// Finals lists the reports that were sent.
	Finals []Final
	// Customer is the ID of the client, if it is a part of another's bill.
	Customer string
	// Resources asks for Listings.Resources and Listings.Tree.
	Resources bool
}

// Review is a month in review. A part that the data cannot fill is nil or empty.
type Review struct {
	// Heading's warnings are for the report's author. What its reader must know is in Gaps.
	analyze.Heading
	Month bill.Month
	// Period is the month's settled days, which may be none. Before is what they are compared with, if Compared.
	Period, Before bill.Period
	Compared       bool
	// OtherCurrency is set when the month before is not compared because it was billed in another currency.
	OtherCurrency bool
	State         bill.State
	AsOf          bill.Day
	Total         Line
	// OneOffs is the part of the cost that is purchases, refunds and adjustments. Refunds is the part of that
	// which was given back.
	OneOffs, Refunds bill.Money

	// Happened holds the events, which explain the whole change, and no rows.
	Happened analyze.Movers
	// Movers explains the change by meter. It leaves out Apart: the subscriptions that only one period has.
	Movers analyze.Movers
	Apart  *Line
	Causes Causes
	Gaps   []Gap

	Months, Days  []Point
	Services      Breakdown
	Subscriptions Breakdown
	Listings      Listings
	Ownership     *Ownership
	// Teams is on amortized cost where that is loaded, whatever the report's basis. So is Ownership.
	Teams       *allocation.Allocation
	Commitments *Commitments
	Holdings    *commitments.Holdings
	// Ending lists the commitments that end soon after the period, on whichever basis is loaded.
	Ending   []commitments.Commitment
	Platform *Platform
	Outlook
	// Actions holds the best few. Their amounts are estimates, and not rounded.
	Actions  []advice.Action
	FollowUp *FollowUp
	Savings  *savings.Record

	Corrections []Correction
	Provenance
	// Figures is what a final report keeps.
	Figures Final
}

// Line is something's cost in both periods.
type Line struct {
	Name           string
	Cost, Previous bill.Money
}

// Change returns cost less previous cost.
func (l Line) Change() bill.Money { return l.Cost.Sub(l.Previous) }

// gatherer asks every question about the same month, basis and currency.
type gatherer struct {
	*Review
	engine   analyze.Engine
	question analyze.Question
	options  Options
	whole    analyze.Movers
	advice   func() (advice.Advice, error)
}

// Gather reviews the question's month.
func Gather(ctx context.Context, e analyze.Engine, q analyze.Question, o Options) (*Review, error) {
	whole, err := analyze.Top(ctx, e, q, analyze.Ranking{})
	if err != nil {
		return nil, err
	}
	q.Month, q.Basis, q.Currency = whole.Month, whole.Basis, whole.Currency
	coverage, _ := whole.Ledger.Coverage(whole.Month)
	r := &Review{
		Heading: whole.Heading, Month: whole.Month, Period: whole.Period, Before: whole.Before,
		Compared: whole.Compared,
		State:    coverage.State(q.Today), AsOf: coverage.AsOf,
	}
	g := gatherer{Review: r, engine: e, question: q, options: o, whole: whole}
	if !whole.Complete {
		r.State = bill.Open
	}
	r.Total = Line{"Total", g.round(whole.Total.Cost), g.round(whole.Total.Previous)}
	steps := []func(context.Context) error{g.scopes, g.corrections, g.provenance}
	if r.Period.Len() > 0 {
		// Advice takes as long as all the rest, and needs none of it.
		ctx, cancel := context.WithCancel(ctx)
		var advising sync.WaitGroup
		defer advising.Wait()
		defer cancel()
		g.advice = sync.OnceValues(func() (advice.Advice, error) { return advice.Advise(ctx, e, q) })
		if runtime.GOMAXPROCS(0) > 1 {
			advising.Go(func() { _, _ = g.advice() }) // g.actions takes the result
		}
		steps = append(steps, g.movers, g.causes, g.services, g.resources, g.ownership, g.commitments, g.timelines,
			g.anomalies, g.forecast, g.budgets, g.platform, g.actions, g.followUp, g.savings, g.figures)
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// Partial reports whether the figures are those of only some of the month's days.
func (r *Review) Partial() bool { return r.Period != r.Month.Period() }

func (r *Review) round(m bill.Money) bill.Money { return m.Round(r.Currency.Places()) }

func (r *Review) passOn(warnings []string) {
	for _, warning := range warnings {
		r.Warn("%s", warning)
	}
}

// narrowed returns the question with those filters in place of the values that it keeps of the same dimensions.
func (g gatherer) narrowed(filters ...bill.Filter) analyze.Question {
	q := g.question
	q.Where = slices.DeleteFunc(slices.Clone(q.Where), func(own bill.Filter) bool {
		return !own.Exclude &&
			slices.ContainsFunc(filters, func(f bill.Filter) bool { return f.Dimension == own.Dimension && !f.Exclude })
	})
	q.Where = append(q.Where, filters...)
	return q
}

// idle reports whether the month has no cost at all, as when its filters keep only lines of the month before.
func (g gatherer) idle() bool {
	return !slices.ContainsFunc(g.whole.Rows, func(row analyze.Row) bool { return !row.Cost.IsZero() })
}
