package nightly

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"spend/analyze"
	"spend/internal/analysis/budget"
	"spend/internal/analysis/horizon"
	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/internal/digest"
	"spend/internal/store"
)

// findRestatements also finds those that an ingest by hand loaded since the last night. Several of one month are one.
func (v *visit) findRestatements(ctx context.Context, s *store.Store) error {
	all, err := s.Restatements(ctx)
	for _, r := range all {
		if !v.memory.isNews(r.Month, "restatement",
			fmt.Sprint(r.Month, " ", r.Basis, " ", r.Currency, " ", r.On, " ", r.Before, " ", r.After)) {
			continue
		}
		if !slices.Contains(v.memory.Due, r.Month) {
			v.memory.Due = append(v.memory.Due, r.Month)
		}
		found := digest.Restatement{
			Month: r.Month, Currency: r.Currency, Basis: r.Basis, Previous: bill.MoneyOf(r.Before),
			Cost: bill.MoneyOf(r.After),
		}
		if len(r.Meters) > 0 {
			found.Meter = analyze.Meter{Service: r.Meters[0].Service, Name: r.Meters[0].Meter}.Label()
		}
		v.entry.Restatements = slices.DeleteFunc(v.entry.Restatements, func(earlier digest.Restatement) bool {
			same := earlier.Month == r.Month && earlier.Basis == r.Basis && earlier.Currency == r.Currency
			if same {
				found.Previous = earlier.Previous
			}
			return same
		})
		// Less than the currency's minor unit is nothing that a report could show.
		found.Change = found.Cost.Sub(found.Previous)
		if !found.Change.Round(r.Currency.Places()).IsZero() {
			v.entry.Restatements = append(v.entry.Restatements, found)
		}
	}
	return err
}

func (v *visit) findAnomalies(ctx context.Context, s *store.Store, q analyze.Question, floor *bill.Money) error {
	found, err := analyze.Anomalies(ctx, s, q, analyze.Watch{Floor: floor})
	for _, a := range found.Anomalies {
		latest := digest.Anomaly{Anomaly: a, Currency: found.Currency, Basis: found.Basis}
		// A creep that was found in the month before as well is told with its latest figures.
		earlier := slices.IndexFunc(v.entry.Anomalies, func(told digest.Anomaly) bool {
			return told.ID == a.ID && told.Currency == found.Currency
		})
		if news := v.isNews(a, found.Currency); earlier >= 0 {
			v.entry.Anomalies[earlier] = latest
		} else if news && a.Note == nil {
			v.entry.Anomalies = append(v.entry.Anomalies, latest)
		}
	}
	return err
}

// isNews counts every day and part of an anomaly as told, since late usage can move its first day or its largest part.
// A creep is told once, however many months it goes on, and a roll-out again each time that it doubles.
func (v *visit) isNews(a analyze.Anomaly, currency bill.Currency) bool {
	const mostParts = 20 // of the largest: some of those will be among them every night
	news, grew := true, false
	for _, part := range a.Parts[:min(len(a.Parts), mostParts)] {
		if a.Kind == analyze.Creep {
			news = v.memory.isNews(a.Last.Month(), anomalyKind, fmt.Sprint(currency, " creep|", part)) && news
			continue
		}
		// Only the first days count, so that a later rise on top of a lasting one is news of its own.
		for day := a.Began; day <= a.Last && (a.Kind == analyze.Spike || day <= a.Date+2); day++ {
			fresh := v.memory.isNews(day.Month(), anomalyKind, fmt.Sprint(currency, " ", day, "|", part))
			news, grew = news && fresh, grew || fresh && day == a.Began
		}
	}
	return a.Kind == analyze.NewSpend && v.hasDoubled(a, currency) && grew || news
}

// hasDoubled counts the resources on an anomaly's largest meter, and so not the disks that follow a machine.
func (v *visit) hasDoubled(a analyze.Anomaly, currency bill.Currency) bool {
	_, meter, _ := strings.Cut(a.Parts[0], "|")
	var count uint
	for _, part := range a.Parts {
		if strings.HasSuffix(part, "|"+meter) {
			count++
		}
	}
	size := fmt.Sprint(currency, " ", a.Began, " size ", bits.Len(count), "|", meter)
	return count > 1 && v.memory.isNews(a.Date.Month(), anomalyKind, size)
}

const anomalyKind = "anomaly"

// checkBudget speaks every night while a month is heading over, and once when it has ended over.
func (v *visit) checkBudget(ctx context.Context, s *store.Store, q analyze.Question, budget settings.Budget) error {
	for _, filter := range budget.Where {
		q.Where = append(q.Where, filter.Filter)
	}
	p, err := analyze.Forecast(ctx, s, q)
	if errors.Is(err, analyze.ErrNoMatch) {
		v.entry.Warnings = append(v.entry.Warnings, fmt.Sprintf("budget %s: %v", budget.Name, err))
		return nil
	}
	if err != nil {
		return err
	}
	// The report judges the figures as it prints them.
	places := p.Currency.Places()
	standing := p.Against(budget.Amount.Money)
	standing.Verdict = p.Rounded(places).Against(budget.Amount.Round(places)).Verdict
	if standing.Verdict == analyze.DataIncomplete {
		v.note(fmt.Sprintf("the budget of %s cannot be judged for %s, since its data is incomplete",
			p.Currency.Format(standing.Amount), strings.TrimPrefix(budget.Name+" in "+p.Month.Name(), " in ")))
	}
	if standing.Verdict != analyze.OverBudget && standing.Verdict != analyze.HeadingOver {
		return nil
	}
	if !p.Complete ||
		v.memory.isNews(p.Month, "budget", fmt.Sprint(p.Month, " ", budget.Name, " ", q.Where, " ", budget.Amount)) {
		v.entry.Budgets = append(v.entry.Budgets,
			digest.Budget{Name: budget.Name, Month: monthOf(p), Standing: standing})
	}
	return nil
}

// checkYear speaks once a month while the financial year is over its budget, or heading over.
func (v *visit) checkYear(ctx context.Context, s *store.Store, q analyze.Question, amount bill.Money) error {
	o, err := horizon.Forecast(ctx, s, q, horizon.Span{YearStart: v.client.YearStart()})
	if err != nil {
		return err
	}
	year := o.Rounded(o.Currency.Places()).Year
	if year.Hold(amount); *year.Verdict != budget.Over && *year.Verdict != budget.HeadingOver {
		return nil
	}
	if v.memory.isNews(q.Month, "year", fmt.Sprint(q.Month, " ", *year.Verdict, " ", amount)) {
		v.entry.Years = append(v.entry.Years, digest.Year{Year: *year, Currency: o.Currency})
	}
	return nil
}

func monthOf(p analyze.Projection) digest.Month {
	return digest.Month{
		Month: p.Month, Currency: p.Currency, Basis: p.Basis, Settled: p.Period, Complete: p.Complete, Spent: p.Spent,
		Forecast: p.Forecast, Estimated: p.Estimated,
	}
}
