package platform

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/shopspring/decimal"

	"spend/analyze"
	"spend/analyze/platform/internal/ledger"
	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/queries"
)

// side is one period of a comparison.
type side struct {
	*ledger.Ledger
	// tallies has steps without an activity when the rows are pipelines.
	tallies    map[ledger.Step]*tally
	pots       map[pot]potCost
	byActivity bool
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

func readSide(ctx context.Context, e analyze.Engine, scope queries.Scope, byActivity bool) (*side, error) {
	l, err := ledger.Read(ctx, e, scope)
	if err != nil {
		return nil, err
	}
	profile, err := l.Profile(ctx, e)
	if err != nil {
		return nil, err
	}
	s := newSide(l, byActivity)
	for step, t := range s.tallies {
		if p := profile.ByJob[step.Job]; p != nil && !byActivity {
			t.ran(p.Runs, p.Failed, p.Seconds)
		} else if a := profile.ByStep[step]; a != nil {
			t.activity, t.kind = a.Name, a.TypeName
			t.ran(a.Runs, a.Failed, a.Seconds)
		}
	}
	return s, nil
}

func newSide(l *ledger.Ledger, byActivity bool) *side {
	s := &side{Ledger: l, byActivity: byActivity, tallies: map[ledger.Step]*tally{}, pots: map[pot]potCost{}}
	for _, share := range l.Shares {
		step, method := ledger.Step{Job: share.Job}, share.Method
		if byActivity {
			step, method = share.Step, share.Split
		}
		t := s.tallies[step]
		if t == nil {
			t = &tally{byMethod: map[Method]bill.Money{}, byFamily: map[tariff.Family]bill.Money{}, activity: step.Activity, kind: step.Type}
			s.tallies[step] = t
		}
		t.add(share, method)
	}
	for _, c := range l.Charges {
		s.update(pot{ledger.Owner(c.Resource), c.Family}, func(p *potCost) { p.billed = p.billed.Add(c.Cost) })
	}
	for _, g := range l.Gaps {
		s.update(pot{ledger.Owner(g.Resource), g.Family}, func(p *potCost) {
			if g.Reason == ledger.NoHistory {
				p.blind = p.blind.Add(g.Cost)
			}
			if g.Reason == ledger.NoHistory || g.Reason == ledger.Unexplained || g.Reason == ledger.FactoryLines {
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

func (t *tally) add(share *ledger.Share, method Method) {
	t.cost = t.cost.Add(share.Cost)
	t.byMethod[method], t.byFamily[share.Family] = t.byMethod[method].Add(share.Cost), t.byFamily[share.Family].Add(share.Cost)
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

func (s *side) attributed() (cost bill.Money) {
	for _, t := range s.tallies {
		cost = cost.Add(t.cost)
	}
	return cost
}

func (s *side) unattributed() (cost bill.Money) {
	for _, g := range s.Gaps {
		cost = cost.Add(g.Cost)
	}
	return cost
}

// compare gives a row to all that ran now, and to what is known to have stopped.
func compare(before, now *side, compared bool) []Row {
	steps := slices.AppendSeq(slices.Collect(maps.Keys(now.tallies)), maps.Keys(before.tallies))
	slices.SortFunc(steps, func(a, b ledger.Step) int {
		return cmp.Or(cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Pipeline, b.Pipeline), cmp.Compare(a.Activity, b.Activity), cmp.Compare(a.Type, b.Type))
	})
	var rows []Row
	for _, step := range slices.Compact(steps) {
		is, was := now.tallies[step], before.tallies[step]
		latest := cmp.Or(is, was)
		row := Row{Resource: step.Owner, Pipeline: cmp.Or(now.Names[step.Job], before.Names[step.Job], step.Pipeline),
			Activity: latest.activity, Type: latest.kind, Method: latest.method()}
		if is != nil {
			row.Cost, row.Estimated, row.Runs = is.cost, is.byMethod[ByEstimate], is.runs
		}
		if compared && before.knows(step, now) && now.knows(step, before) {
			row.Previous = &cmp.Or(was, &tally{}).cost
		}
		if was != nil {
			row.PreviousRuns = was.runs
		}
		if is != nil || row.Previous != nil {
			rows = append(rows, row)
		}
	}
	return rows
}

// knows reports whether the side has a step's whole cost. Run history that begins or ends part of the way through, or
// that lacks one pipeline, would otherwise pass for a rise or a saving.
func (s *side) knows(step ledger.Step, other *side) bool {
	here, there := cmp.Or(s.tallies[step], &tally{}), cmp.Or(other.tallies[step], &tally{})
	var unseen, hidden bill.Money
	for _, family := range ledger.RunFamilies() {
		mine, theirs := here.byFamily[family], there.byFamily[family]
		p := s.pots[pot{step.Owner, family}]
		if p.blind.Sign() > 0 && p.billed.Sign() > 0 {
			// The step's likely part of the blind days: as large as it is of the days that are known.
			part := max(ratio(mine, p.billed.Sub(p.blind)), ratio(theirs, other.pots[pot{step.Owner, family}].billed))
			unseen = unseen.Add(p.blind.Mul(decimal.NewFromFloat(part)))
		}
		if grown := p.left.Sub(other.pots[pot{step.Owner, family}].left); !theirs.IsZero() && grown.Sign() > 0 {
			hidden = hidden.Add(grown)
		}
	}
	if unseen.Float() > max(here.cost.Float(), there.cost.Float())/100 {
		return false
	}
	if step.Activity != "" && s.unsplit(step.Job) || step.Activity == "" && s.unsplit(step.Job) != other.unsplit(step.Job) {
		return false
	}
	fall := there.cost.Sub(here.cost).Float()
	return fall <= there.cost.Float()/10 || hidden.Float() < fall/2
}

// unsplit reports whether rows are activities, and the bill gave the pipeline cost on days without run history.
func (s *side) unsplit(job ledger.Job) bool {
	t := s.tallies[ledger.Step{Job: job}]
	return s.byActivity && t != nil && t.seen.Cmp(t.cost) != 0
}

func ratio(part, all bill.Money) float64 {
	if all.Sign() <= 0 {
		return 0
	}
	return part.Float() / all.Float()
}
