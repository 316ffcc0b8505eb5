package platform

import (
	"context"
	"math"

	"github.com/shopspring/decimal"

	"spend/analyze"
	"spend/internal/analysis/attribution"
	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/queries"
)

// side is one period of a comparison.
type side struct {
	*attribution.Ledger
	// tallies has steps without an activity when the rows are pipelines.
	tallies    map[attribution.Step]*tally
	pots       map[pot]potCost
	byActivity bool
	// split holds the pipelines that have a row for some activity.
	split map[attribution.Job]bool
	// untold is each owner's cost whose group the history does not tell, when rows are groups.
	untold map[string]bill.Money
}

// tally is a row's figures in one period.
type tally struct {
	// seen is the cost on the days that have run history.
	cost, seen, failed bill.Money
	byMethod           map[Method]bill.Money
	byFamily           map[tariff.Family]bill.Money
	activity, kind     string
	runs               *Runs
}

// pot is an owner's meters of one family.
type pot struct {
	owner  string
	family tariff.Family
}

// potCost has what was billed, the part that no pipeline was given, and the part of that on days when none could be.
type potCost struct{ billed, left, blind bill.Money }

// period is a ledger, summed both ways.
type period struct {
	*attribution.Ledger
	pipelines, activities *side
}

func readPeriod(ctx context.Context, e analyze.Engine, scope queries.Scope, by Grouping) (period, error) {
	l, err := attribution.ReadBy(ctx, e, scope, by)
	if err != nil {
		return period{}, err
	}
	return sum(ctx, e, l)
}

func sum(ctx context.Context, e analyze.Engine, l *attribution.Ledger) (period, error) {
	profile, err := l.Profile(ctx, e)
	if err != nil {
		return period{}, err
	}
	p := period{Ledger: l, pipelines: newSide(l, false), activities: newSide(l, true)}
	for step, t := range p.pipelines.tallies {
		if ran := profile.ByJob[step.Job]; ran != nil {
			t.ran(ran.Runs, ran.Failed, ran.Seconds)
		}
	}
	for step, t := range p.activities.tallies {
		if ran := profile.ByStep[step]; ran != nil {
			t.activity, t.kind = ran.Name, ran.TypeName
			t.ran(ran.Runs, ran.Failed, ran.Seconds)
		}
	}
	return p, nil
}

func (p period) unattributed() (cost bill.Money) {
	for _, g := range p.Gaps {
		cost = cost.Add(g.Cost)
	}
	return cost
}

func newSide(l *attribution.Ledger, byActivity bool) *side {
	s := &side{
		Ledger: l, byActivity: byActivity, tallies: map[attribution.Step]*tally{}, pots: map[pot]potCost{},
		split: map[attribution.Job]bool{},
	}
	for _, share := range l.Shares {
		step, method := attribution.Step{Job: share.Job}, share.Method
		if byActivity {
			step, method = share.Step, share.Split
		}
		t := s.tallies[step]
		if t == nil {
			t = &tally{
				byMethod: map[Method]bill.Money{}, byFamily: map[tariff.Family]bill.Money{}, activity: step.Activity,
				kind: step.Type,
			}
			s.tallies[step] = t
		}
		t.add(share, method)
		s.split[step.Job] = s.split[step.Job] || step.Activity != ""
	}
	for _, c := range l.Charges {
		s.update(pot{attribution.Owner(c.Resource), c.Family}, func(p *potCost) { p.billed = p.billed.Add(c.Cost) })
	}
	for _, g := range l.Gaps {
		s.update(pot{attribution.Owner(g.Resource), g.Family}, func(p *potCost) {
			if g.Reason == attribution.NoHistory {
				p.blind = p.blind.Add(g.Cost)
			}
			if g.Reason == attribution.NoHistory || g.Reason == attribution.Unexplained ||
				g.Reason == attribution.FactoryLines {
				p.left = p.left.Add(g.Cost)
			}
		})
	}
	return s
}

func (s *side) update(key pot, change func(*potCost)) {
	cost := s.pots[key]
	change(&cost)
	s.pots[key] = cost
}

func (t *tally) add(share *attribution.Portion, method Method) {
	t.cost = t.cost.Add(share.Cost)
	t.byMethod[method] = t.byMethod[method].Add(share.Cost)
	t.byFamily[share.Family] = t.byFamily[share.Family].Add(share.Cost)
	if share.Seen {
		t.seen = t.seen.Add(share.Cost)
	}
	if share.Failed {
		t.failed = t.failed.Add(share.Cost)
	}
}

func (t *tally) ran(count, failed int, seconds float64) {
	if count > 0 {
		t.runs = &Runs{count, failed, math.Round(seconds*1000) / 1000, t.seen.Div(whole(count)), t.failed}
	}
}

func (t *tally) method() Method {
	switch estimated := t.byMethod[ByEstimate].Abs(); {
	case !estimated.IsZero() && estimated.Mul(whole(20)).Cmp(t.cost.Abs()) >= 0:
		return ByEstimate
	case t.byMethod[ByBill].Abs().Cmp(t.byMethod[ByRuns].Abs()) > 0:
		return ByBill
	}
	return ByRuns
}

func whole(n int) decimal.Decimal { return decimal.NewFromInt(int64(n)) }

func (s *side) cost() (cost bill.Money) {
	for _, t := range s.tallies {
		cost = cost.Add(t.cost)
	}
	return cost
}
