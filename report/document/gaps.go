package document

import (
	"fmt"
	"slices"
	"strings"

	"spend/analyze"
	"spend/analyze/review"
	"spend/internal/bill"
)

// caveats holds the gaps that make the figures unreliable. The lesser ones wait for the note on the data.
func (w writer) caveats() *section {
	if !w.Doubtful() && len(w.Unpriced) == 0 {
		return nil
	}
	s := &section{title: "Incomplete data", callout: true}
	if len(w.Unpriced) == 0 &&
		!slices.ContainsFunc(w.Gaps, func(g review.Gap) bool { return !g.Minor && !w.newcomer(g) }) {
		s.title = "Not like for like"
	}
	s.say("%s", strings.Join(nonEmpty(append(w.gaps(false), w.unpriced())...), " "))
	return s
}

func (w writer) unpriced() string {
	if len(w.Unpriced) == 0 {
		return ""
	}
	return fmt.Sprintf(
		"Azure gives no retail price for %s, which this report counts as nothing, so the total is too low.",
		bill.NameUnpriced(w.Unpriced))
}

func (w writer) newcomer(g review.Gap) bool {
	return g.Kind == analyze.AbsentSubscription && g.Month != w.Month
}

func (w writer) gaps(minor bool) (sentences []string) {
	const most = 5
	for _, g := range w.Gaps {
		if g.Minor == minor {
			sentences = append(sentences, w.gap(g))
		}
	}
	if more := len(sentences) - most; more > 1 {
		return append(sentences[:most], fmt.Sprintf("There are %d more gaps of these kinds.", more))
	}
	return sentences
}

func (w writer) gap(g review.Gap) string {
	dates := g.Days.String() + " " + g.Month.Name()
	switch {
	case w.newcomer(g):
		return fmt.Sprintf(
			"Subscription %s (%s) has no data for %s: either it is new, or its earlier export is missing.",
			g.Owner.Name, w.money(g.Owner.Cost), days(w.Before))
	case g.Kind == analyze.AbsentSubscription:
		return fmt.Sprintf("Subscription %s cost %s %s and is missing from %s: that is no saving unless it was closed.",
			g.Owner.Name, w.money(g.Owner.Previous), in(w.Before), days(w.Period))
	case g.Subscription != "":
		return fmt.Sprintf("Subscription %s is missing data for %s, so its cost is too low.", g.Owner.Name, dates)
	case g.Kind == analyze.EarlyDays:
		return fmt.Sprintf(
			"The data for %s was exported before all usage had arrived, so that month's cost may be too low.", dates)
	case g.Kind == analyze.SilentDays:
		return fmt.Sprintf("There are no charges at all for %s, which is no saving unless everything was switched off.",
			dates)
	}
	return fmt.Sprintf("Data is missing for %s, so that month's cost is too low.", dates)
}
