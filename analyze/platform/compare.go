package platform

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"spend/internal/analysis/attribution"
	"spend/internal/bill"
)

// compare gives a row to all that ran now, and to what is known to have stopped.
func compare(before, now *side, compared bool) []Row {
	var rows []Row
	for _, step := range steps(before, now) {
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
	label(rows, now.byActivity)
	return rows
}

func steps(before, now *side) []attribution.Step {
	all := slices.AppendSeq(slices.Collect(maps.Keys(now.tallies)), maps.Keys(before.tallies))
	slices.SortFunc(all, func(a, b attribution.Step) int {
		return cmp.Or(cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Pipeline, b.Pipeline),
			cmp.Compare(a.Activity, b.Activity), cmp.Compare(a.Type, b.Type))
	})
	return slices.Compact(all)
}

// label names a row's factory only where two have a pipeline of that name.
func label(rows []Row, byActivity bool) {
	owners := map[string]map[string]bool{}
	for _, r := range rows {
		name := strings.ToLower(r.Pipeline)
		if owners[name] == nil {
			owners[name] = map[string]bool{}
		}
		owners[name][r.Resource] = true
	}
	for i, r := range rows {
		text := r.Pipeline
		if len(owners[strings.ToLower(r.Pipeline)]) > 1 {
			text = bill.ResourceName(r.Resource) + " / " + text
		}
		if byActivity {
			text += " / " + cmp.Or(r.Activity, "(activity unknown)")
		}
		rows[i].Label = text
	}
}

// knows reports whether the side has a step's whole cost. Run history that begins or ends part of the way through, or
// that lacks one pipeline, would otherwise pass for a rise or a saving.
func (s *side) knows(step attribution.Step, other *side) bool {
	here, there := cmp.Or(s.tallies[step], &tally{}), cmp.Or(other.tallies[step], &tally{})
	var unseen, hidden bill.Money
	for _, family := range attribution.RunFamilies() {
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
	if s.unsplit(step.Job) && (s.split[step.Job] || other.split[step.Job]) {
		return false
	}
	// A fall of a tenth is no saving when half of it turns up as cost with no pipeline.
	fall := there.cost.Sub(here.cost).Float()
	return fall <= there.cost.Float()/10 || hidden.Float() < fall/2
}

// unsplit reports whether rows are activities, and the bill gave the pipeline cost on days without run history.
func (s *side) unsplit(job attribution.Job) bool {
	t := s.tallies[attribution.Step{Job: job}]
	return s.byActivity && t != nil && t.seen.Cmp(t.cost) != 0
}

func ratio(part, all bill.Money) float64 {
	if all.Sign() <= 0 {
		return 0
	}
	return part.Float() / all.Float()
}
