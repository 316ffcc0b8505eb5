package estimate

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"

	"spend/analyze"
	"spend/internal/analysis/attribution"
	"spend/internal/bill"
	"spend/internal/factory"
	"spend/internal/tariff"
	"spend/queries"
)

// typical is an activity's mean run in one month.
type typical struct {
	month                              bill.Month
	resource, pipeline, activity, kind string
	runs, pipelineRuns                 float64
	// seconds is its length. exact is its billed time, and rounded the same if whole minutes are billed.
	seconds, exact, rounded float64
	// size is its DIUs or vCores; zero if not reported.
	size float64
}

// history lists typical runs, the nearest month first and within a month the busiest.
type history []typical

func readHistory(ctx context.Context, e analyze.Engine, month bill.Month) (history, error) {
	always := bill.Period{Last: bill.Date(9999, 12, 31)}
	if !attribution.HasRuns(e, always) {
		return nil, nil
	}
	h, err := queries.Collect(ctx, e, "platform/typical_runs.sql", always, func(rows *sql.Rows, t *typical) error {
		return rows.Scan(&t.month, &t.resource, &t.pipeline, &t.activity, &t.kind, &t.runs, &t.pipelineRuns, &t.seconds,
			&t.exact, &t.rounded, &t.size)
	})
	slices.SortStableFunc(h, func(a, b typical) int { return distance(a.month, month) - distance(b.month, month) })
	return h, err
}

// logbook holds typical runs by lower-case pipeline and activity, the best evidence first.
type logbook struct {
	runs map[[2]string][]typical
	// proposed is set for the design that is priced, and not for the one that it is compared with.
	proposed bool
}

// of keeps to a factory's own runs, if the history has any.
func (h history) of(factory string) logbook {
	own := func(t typical) bool {
		return factory != "" && strings.EqualFold(bill.ResourceName(t.resource), factory)
	}
	known, book := slices.ContainsFunc(h, own), map[[2]string][]typical{}
	for _, t := range h {
		if key := [2]string{t.pipeline, t.activity}; !known || own(t) || t.resource == "" {
			book[key] = append(book[key], t)
		}
	}
	return logbook{runs: book}
}

// find gives an activity's runs. Those of another class say nothing: a copy may have become a stored procedure.
func (b logbook) find(p *factory.Pipeline, a *factory.Activity) (typical, bool) {
	key := func(p *factory.Pipeline, a *factory.Activity) [2]string {
		return [2]string{strings.ToLower(p.Name), strings.ToLower(a.Name)}
	}
	runs := b.runs[key(p, a)]
	if a.Twin != nil { // both designs take the runs under the earlier name, or failing that the later
		if theirs := b.runs[key(a.Twin.Pipeline, a.Twin)]; len(runs) == 0 || b.proposed && len(theirs) > 0 {
			runs = theirs
		}
	}
	for _, t := range runs {
		if class, _ := tariff.ClassOf(t.kind); t.kind == "" || class == a.Class() {
			return t, true
		}
	}
	return typical{}, false
}

// turns gives how often a branch ran for each run of the loop or condition around it; zero if no history says.
func (b logbook) turns(p *factory.Pipeline, a *factory.Activity, branch factory.Branch) (turns float64) {
	outer, logged := b.find(p, a)
	for _, inner := range branch.Activities {
		t, ok := b.find(p, inner)
		per := cmp.Or(outer.runs, t.pipelineRuns)
		if ok && per > 0 && (!logged || t.month == outer.month && t.resource == outer.resource) {
			turns = max(turns, t.runs/per)
		}
	}
	return turns
}

// source names the runs for an assumption.
func (t typical) source() string {
	if t.resource == "" {
		return "the runs of " + t.month.Name()
	}
	return "the runs of " + bill.ResourceName(t.resource) + " in " + t.month.Name()
}
