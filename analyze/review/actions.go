package review

import (
	"context"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"spend/analyze"
	"spend/internal/analysis/advice"
	"spend/internal/bill"
)

const mostActions = 5

// Suggestion is what a final report keeps of an action, so that the next can say what came of it.
type Suggestion struct {
	ID       string `json:"id"`
	Title    string `json:"action"`
	Resource string `json:"resource_name"`
	// Cost is what Spend came to in a whole month.
	Cost  bill.Money   `json:"monthly_cost"`
	Spend advice.Spend `json:"spend"`
}

// FollowUp is what came of the actions in the last final report.
type FollowUp struct {
	Month    bill.Month `json:"month"`
	Outcomes []Outcome  `json:"actions"`
}

// Outcome is the daily cost of an action's spend, then and now. Months differ in length, and days do not.
type Outcome struct {
	Suggestion
	Before bill.Money `json:"daily_cost_then"`
	// Now is nil when the month cannot tell.
	Now *bill.Money `json:"daily_cost_now"`
}

func (g gatherer) actions(context.Context) error {
	if g.idle() {
		return nil
	}
	a, err := g.advice()
	g.passOn(a.Warnings)
	for _, action := range a.Actions {
		// With no saving to tell them apart, one rule on many resources would fill the list.
		repeat := action.Saving == nil && slices.ContainsFunc(g.Actions, func(above advice.Action) bool {
			return above.Rule == action.Rule
		})
		if !repeat && len(g.Actions) < mostActions {
			g.Actions = append(g.Actions, action)
		}
	}
	for _, action := range g.Actions {
		if !action.Housekeeping {
			g.Figures.Actions = append(g.Figures.Actions,
				Suggestion{action.ID, action.Title, action.ResourceName, action.Cost, action.Spend})
		}
	}
	return err
}

func (g gatherer) followUp(ctx context.Context) error {
	const fewestDays = 7 // with fewer, a weekend would pass for a saving
	finals := g.sent(g.Month - 1)
	if len(finals) == 0 || len(finals[len(finals)-1].Actions) == 0 || g.knownDays() < fewestDays {
		return nil
	}
	last := finals[len(finals)-1]
	if last.Basis != g.Basis {
		g.Warn("the actions of %s are not followed up: that report was of %s cost", last.Month.Name(), last.Basis)
		return nil
	}
	if slices.ContainsFunc(g.Corrections, func(c Correction) bool { return c.MayBeOurs && c.Now.Month == last.Month }) {
		g.Warn("the actions of %s are not followed up: its prices or rules may have changed", last.Month.Name())
		return nil
	}
	var spends []advice.Spend
	for _, s := range last.Actions {
		spends = append(spends, s.Spend)
	}
	costs, err := advice.Measure(ctx, g.engine, g.question, spends)
	if err != nil {
		return err
	}
	daily := func(cost bill.Money, month bill.Month) bill.Money {
		return g.round(cost.Div(decimal.NewFromInt(int64(month.Period().Len()))))
	}
	g.FollowUp = &FollowUp{Month: last.Month}
	for i, s := range last.Actions {
		o := Outcome{Suggestion: s, Before: daily(s.Cost, last.Month)}
		if costs[i] != nil && !g.lacksAny(s.Spend) {
			o.Now = new(daily(*costs[i], g.Month))
		}
		g.FollowUp.Outcomes = append(g.FollowUp.Outcomes, o)
	}
	return nil
}

func (g gatherer) lacksAny(s advice.Spend) bool {
	if len(s.Resources) == 0 {
		return g.lacks(s.Resource)
	}
	return slices.ContainsFunc(s.Resources, g.lacks)
}

// lacks reports whether the month is short of a resource's lines, which would pass for a saving.
// Days that the whole bill is missing are allowed for.
func (g gatherer) lacks(resource string) bool {
	owns := func(subscription string) bool { return strings.HasPrefix(resource, "/subscriptions/"+subscription+"/") }
	coverage, _ := g.coverage(g.Basis, g.Month)
	return !slices.ContainsFunc(coverage.Subtotals, func(s bill.Subtotal) bool {
		return s.Currency == g.Currency && owns(s.Subscription)
	}) ||
		coverage.Summary || slices.ContainsFunc(g.Gaps, func(gap Gap) bool {
		return gap.Month == g.Month &&
			(owns(gap.Subscription) || gap.Subscription == "" && gap.Kind != analyze.MissingDays)
	})
}

func (g gatherer) knownDays() int { return g.Period.Len() - g.whole.Ledger.Missing(g.Month).Len() }
