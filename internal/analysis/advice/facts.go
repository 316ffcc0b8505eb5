package advice

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"spend/analyze"
	"spend/internal/analysis/attribution"
	"spend/internal/analysis/commitments"
	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/internal/words"
)

const (
	// monthsBack is how many earlier months tell a trend from a one-off.
	monthsBack = 3
	// week is the fewest days that show a pattern.
	week = 7
	// cheaper is the part of the month's daily cost below which its last week shows a change, and not noise.
	cheaper = 0.9
)

// facts is all that the rules may look at.
type facts struct {
	analyze.Frame
	// days lists the month's settled days that have data.
	days   []bill.Day
	ledger *attribution.Ledger
	// charges holds each resource's usage in this month and the months before it.
	charges map[string]usage
	// itemized holds each resource's charges in the ledger, which keep its pipelines apart.
	itemized map[string]usage
	// gaps holds each resource's gaps in the ledger.
	gaps    map[string][]*attribution.Untraced
	stretch map[attribution.Meter]float64
	history

	// known lists the days that have data, of this month and the months before it.
	known []bill.Day
	// assets holds what the waste rules read, by kind, and assetAt by kind and resource.
	assets  map[string][]*asset
	assetAt map[[2]string]*asset
	held    commitments.Holdings
}

func frameBill(ctx context.Context, e analyze.Engine, q analyze.Question) (*facts, error) {
	frame, err := analyze.Resolve(ctx, e, q)
	if err != nil {
		return nil, err
	}
	f := &facts{Frame: frame, charges: map[string]usage{}, itemized: map[string]usage{},
		gaps:    map[string][]*attribution.Untraced{},
		stretch: map[attribution.Meter]float64{}}
	f.days = f.daysOf(f.Month)
	return f, nil
}

// readPlatform reads the data platform's charges, and what its pipelines caused.
func (f *facts) readPlatform(ctx context.Context, e analyze.Engine) (err error) {
	if f.ledger, err = attribution.Read(ctx, e, f.Scope); err != nil {
		return err
	}
	for _, c := range f.ledger.Charges {
		f.itemized[c.Resource] = append(f.itemized[c.Resource], c)
	}
	for _, gap := range f.ledger.Gaps {
		f.gaps[gap.Resource] = append(f.gaps[gap.Resource], gap)
	}
	charges, err := attribution.Charges(ctx, e,
		f.Scope.During(bill.Period{First: (f.Month - monthsBack).First(), Last: f.Period.Last}), true)
	for _, c := range charges {
		c.Family = familyOf(c.Line)
		if c.Usage { // a line's days share it, and all get the same
			f.charges[c.Resource] = append(f.charges[c.Resource], c)
		}
	}
	return err
}

func familyOf(l *attribution.Line) tariff.Family {
	switch {
	case strings.HasSuffix(strings.ToLower(l.Meter), "data stored"):
		return dataStored
	case isCluster(l.Resource) && l.Family != explorer:
		return machines
	}
	return l.Family
}

func isCluster(resource string) bool {
	return strings.Contains(resource, "/microsoft.kusto/clusters/") || strings.Contains(resource, "/kustopools/")
}

// daysOf lists a month's settled days that have data.
func (f *facts) daysOf(month bill.Month) (days []bill.Day) {
	settled, missing := f.Ledger.Settled(month), f.Ledger.Missing(month)
	for day := settled.First; day <= settled.Last; day++ {
		if !missing.Has(day.Number()) {
			days = append(days, day)
		}
	}
	return days
}

// byDay reports whether a month's lines say on which days they arose.
func (f *facts) byDay(month bill.Month) bool {
	c, loaded := f.Ledger.Coverage(month)
	return loaded && !c.Monthly
}

// showsPattern reports whether the month has enough days to call anything steady.
func (f *facts) showsPattern() bool { return f.byDay(f.Month) && len(f.days) >= week }

// lastWeek gives the last seven days that have data, of a month that shows a pattern.
func (f *facts) lastWeek() bill.Period {
	return bill.Period{First: f.days[len(f.days)-week], Last: f.Period.Last}
}

// usual gives a day's quantity: the lesser median of the month and its last week, so that neither a burst nor
// the time before a fix counts. The month must show a pattern.
func (f *facts) usual(u usage) float64 {
	return min(median(u.quantities(f.days)), median(u.quantities(f.days[len(f.days)-week:])))
}

// avoidable gives a month's on-demand cost, at its last week's pace where that is lower. The month must show a pattern.
func (f *facts) avoidable(u usage) bill.Money {
	u = u.where(uncommitted)
	month, lately := f.monthly(u.cost(f.Period)), times(u.cost(f.lastWeek()), float64(f.Month.Period().Len())/week)
	if lately.Float() < cheaper*month.Float() {
		return lately
	}
	return month
}

// monthly carries a cost from the month's known days to all of them.
func (f *facts) monthly(cost bill.Money) bill.Money {
	return cost.Mul(decimal.NewFromInt(int64(f.Month.Period().Len()))).Div(decimal.NewFromInt(int64(len(f.days))))
}

// logged gives the first to the last day on which a resource's owner has run history.
func (f *facts) logged(resource string) bill.Period {
	days := slices.Collect(maps.Keys(f.ledger.Logged[attribution.Owner(resource)]))
	if len(days) == 0 {
		return bill.Period{First: 1}
	}
	return bill.Period{First: slices.Min(days), Last: slices.Max(days)}
}

// fromRuns carries a cost from the days with run history to the whole month.
func (f *facts) fromRuns(m attribution.Meter, cost bill.Money) bill.Money {
	return f.monthly(times(cost, f.stretchOf(m)))
}

// stretchOf says how far a meter's bill goes beyond the days with run history. It takes the lesser of days and cost,
// so that neither a burst on a logged day nor one on another day passes for the rule.
func (f *facts) stretchOf(m attribution.Meter) float64 {
	if _, known := f.stretch[m]; !known {
		u, logged := f.usage(Spend{Resource: m.Resource, Families: only(m.Family), Runtime: m.Runtime}),
			f.logged(m.Resource)
		f.stretch[m] = 1
		if seen := u.cost(logged).Float(); seen > 0 && f.byDay(f.Month) {
			f.stretch[m] = max(1,
				min(u.cost(f.Period).Float()/seen, float64(len(u.daily(f.Period)))/float64(len(u.daily(logged)))))
		}
	}
	return f.stretch[m]
}

// historyCaveat is a sentence to add to an assumption when run history covers only part of the bill.
func (f *facts) historyCaveat(s Spend) string {
	for _, share := range f.ledger.Shares {
		if s.has(share.Meter) && f.stretchOf(share.Meter) > 1 {
			return fmt.Sprintf(" Run history covers only %s, and the other days are taken to be alike.",
				f.logged(s.Resource))
		}
	}
	return ""
}

// dollars gives a threshold in the bill's currency.
func (f *facts) dollars(n float64) float64 { return n * f.Currency.Dollar() }

// rate gives a meter's price on a resource's bill. Where the bill lacks the meter, it is the price of one that the
// bill has, in the proportion of their list prices, which keeps the currency and any discount.
func (f *facts) rate(resource string, want, has tariff.Meter) float64 {
	billed := func(m tariff.Meter) float64 {
		u := f.charges[resource].where(func(c attribution.Charge) bool { return c.Tariff() == m && uncommitted(c) })
		return ratio(u.cost(f.Period).Float(), u.quantity(f.Period))
	}
	if own := billed(want); own > 0 {
		return own
	}
	list := tariff.ListPrices()
	return billed(has) * ratio(list[want].Float(), list[has].Float())
}

// warnOfLimits says what kept rules from applying.
func (f *facts) warnOfLimits() {
	switch {
	case !f.byDay(f.Month):
		f.Warn("%s holds monthly totals and no days, so the rules that look for a daily pattern were not applied",
			f.Month.Name())
	case len(f.days) < week && len(f.charges) > 0:
		f.Warn("%s has only %s of data, too few for most rules: ask for an earlier month", f.Month.Name(),
			words.Count(len(f.days), "day"))
	}
	var blind []string
	for _, resource := range f.resources() {
		owner := attribution.Owner(resource)
		if f.logged(owner).Len() == 0 &&
			f.cost(Spend{Resource: resource, Families: attribution.RunFamilies()}).Float() >= f.dollars(leastSpend) {
			blind = append(blind, bill.ResourceName(owner))
		}
	}
	blind = slices.Compact(blind)
	if len(blind) > 0 {
		f.Warn("%s has no run history for %s, so changes to pipelines there cannot be priced: ingest the activity runs",
			f.Month.Name(), some(blind))
	}
}

func (f *facts) resources() []string { return slices.Sorted(maps.Keys(f.charges)) }

// times gives a part or multiple of an amount.
func times(m bill.Money, factor float64) bill.Money {
	return m.Mul(decimal.NewFromFloat(factor)).Round(12)
}

// ratio is zero where there is nothing to divide by.
func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}
