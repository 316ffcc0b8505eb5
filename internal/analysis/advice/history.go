package advice

import (
	"cmp"
	"context"
	"database/sql"
	"regexp"
	"slices"
	"time"

	"spend/analyze"
	"spend/internal/analysis/attribution"
	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/queries"
)

// history is what the runs show. It is empty without run history.
type history struct {
	steps  []*step
	byStep map[attribution.Step]*step
}

// step is an activity with what it cost.
type step struct {
	*attribution.Activity
	pipeline *attribution.Pipeline
	// lately is how it ran in the month's last week; nil if it did not.
	lately *attribution.Activity
	// pace is 1, or for an activity that has become cheaper, its last week's daily cost over the month's.
	pace float64
	// recurs is false for an activity that has stopped, hardly ran or is a migration: there is no next month to save
	// on.
	recurs bool
	shares []*attribution.Portion
	chain  chain
	spans  []span
}

// chain says how often a copy moved just the rows that another copy of the same pipeline run had moved before it.
type chain struct {
	after, afterSink string
	runs             int
}

func (f *facts) readEvidence(ctx context.Context, e analyze.Engine) error {
	profile, err := f.ledger.Profile(ctx, e)
	if err != nil || len(profile.Activities) == 0 {
		return err
	}
	f.byStep = map[attribution.Step]*step{}
	for _, a := range profile.Activities {
		s := &step{Activity: a, pipeline: profile.ByJob[a.Job], pace: 1}
		s.recurs = a.Runs >= min(3, f.logged(a.Owner).Len()) && !f.stopped(a) && !f.migrates(a)
		f.steps, f.byStep[a.Step] = append(f.steps, s), s
	}
	for _, share := range f.ledger.Shares {
		if s := f.byStep[share.Step]; s != nil {
			s.shares = append(s.shares, share)
		}
	}
	for _, read := range []func(context.Context, analyze.Engine) error{f.readLastWeek, f.readChains, f.readSpans} {
		if err := read(ctx, e); err != nil {
			return err
		}
	}
	return nil
}

// readLastWeek finds the activities that have become cheaper, and has them judged and priced as they are now.
func (f *facts) readLastWeek(ctx context.Context, e analyze.Engine) error {
	if !f.showsPattern() {
		return nil
	}
	last, err := attribution.Read(ctx, e, f.Scope.During(f.lastWeek()))
	if err != nil {
		return err
	}
	profile, err := last.Profile(ctx, e)
	if err != nil {
		return err
	}
	costs := func(l *attribution.Ledger) map[attribution.Step]float64 {
		costs := map[attribution.Step]float64{}
		for _, share := range l.Shares {
			costs[share.Step] += share.Cost.Float()
		}
		return costs
	}
	month, lately := costs(f.ledger), costs(last)
	for _, s := range f.steps {
		s.lately = profile.ByStep[s.Step]
		logged := f.logged(s.Owner)
		days := bill.Period{First: max(logged.First, last.Period.First), Last: logged.Last}.Len()
		pace := ratio(lately[s.Step]*float64(logged.Len()), month[s.Step]*float64(days))
		if s.lately != nil && days >= week && pace > 0 && pace < cheaper {
			now := *s.lately
			now.Runs = s.Runs
			now.Failed = s.Failed
			now.PipelineRuns = s.PipelineRuns
			now.Short = s.Short
			now.Empty = s.Empty
			now.First = s.First
			now.Replacing, now.Timeouts = s.Replacing, s.Timeouts
			s.Activity, s.pace = &now, pace
		}
	}
	return nil
}

// stopped reports whether an activity has been silent for longer than a long weekend and twice its usual pause.
func (f *facts) stopped(a *attribution.Activity) bool {
	first, last := bill.DayOf(a.First), bill.DayOf(a.Last)
	pause := ratio(float64(last-first), float64(cmp.Or(a.PipelineRuns, a.Runs)-1))
	return float64(f.logged(a.Owner).Last-last) > max(3, 2*pause)
}

var otherCloud = regexp.MustCompile(`(?i)amazon|google`)

// migrates reports whether a copy is new, huge, and either very wide or from another cloud.
func (f *facts) migrates(a *attribution.Activity) bool {
	const wide, huge = 64, 10e9
	if a.Class != tariff.Copy || a.Bytes.High < huge || a.DIUs < wide && !otherCloud.MatchString(a.Source) {
		return false
	}
	// It is new if the factory's days cost far less before it, as far back as the bill goes.
	first, u := bill.DayOf(a.First), f.charges[a.Owner].of(tariff.CloudMovement)
	before := slices.DeleteFunc(f.knownDays(), func(day bill.Day) bool { return day >= first })
	return len(before) >= week &&
		slices.Max(u.quantities(before)) < u.quantity(bill.Period{First: first, Last: first + 1})/4
}

// knownDays lists the days with data, in this month and the earlier ones that have days.
func (f *facts) knownDays() (days []bill.Day) {
	for month := f.Month - monthsBack; month <= f.Month; month++ {
		if f.byDay(month) {
			days = append(days, f.daysOf(month)...)
		}
	}
	return days
}

// stepOf finds the step that a row of history is about, if it is on the bill.
func (f *facts) stepOf(logged attribution.Step) *step {
	owner, found := f.ledger.OwnerOf(logged.Owner, logged.Pipeline)
	logged.Owner = owner
	if !found {
		return nil
	}
	return f.byStep[logged]
}

func (f *facts) readChains(ctx context.Context, e analyze.Engine) error {
	type row struct {
		attribution.Step
		chain
	}
	rows, err := queries.Collect(ctx, e, "platform/chained_copies.sql", f.Period, func(rows *sql.Rows, r *row) error {
		return rows.Scan(&r.Owner, &r.Pipeline, &r.Activity, &r.Type, &r.after, &r.afterSink, &r.runs)
	})
	for _, r := range rows {
		if s := f.stepOf(r.Step); s != nil && r.runs > s.chain.runs {
			s.chain = r.chain
		}
	}
	return err
}

// readSpans reads when activities were busy, which matters only on meters that bill compute while it is up.
func (f *facts) readSpans(ctx context.Context, e analyze.Engine) error {
	var pipelines []string
	for _, s := range f.steps {
		if slices.ContainsFunc(s.shares, func(share *attribution.Portion) bool {
			return share.Runtime == tariff.ManagedVNet || share.Family == tariff.SparkVCore ||
				share.Family == tariff.DataFlowVCore
		}) {
			pipelines = append(pipelines, s.Pipeline)
		}
	}
	if len(pipelines) == 0 {
		return nil
	}
	type row struct {
		attribution.Step
		span
	}
	data := struct {
		Period    bill.Period
		Pipelines []string
		Pause     int
	}{f.Period, slices.Compact(slices.Sorted(slices.Values(pipelines))), int(shortTTL / time.Second)}
	rows, err := queries.Collect(ctx, e, "platform/busy_spans.sql", data, func(rows *sql.Rows, r *row) error {
		return rows.Scan(&r.Owner, &r.Pipeline, &r.Activity, &r.Type, &r.from, &r.to)
	})
	for _, r := range rows {
		if s := f.stepOf(r.Step); s != nil {
			s.spans = append(s.spans, r.span)
		}
	}
	return err
}

// eachStep judges every recurring activity of a class, or of any class when that is empty.
func eachStep(class tariff.Class, judge func(*facts, *step) *Case) func(*facts) []Case {
	return func(f *facts) (cases []Case) {
		for _, s := range f.steps {
			if !s.recurs || len(s.shares) == 0 || class != "" && s.Class != class {
				continue
			}
			if c := judge(f, s); c != nil {
				c.resource, c.Pipeline, c.Activity = cmp.Or(c.resource, s.Owner), s.PipelineName, s.Name
				cases = append(cases, *c)
			}
		}
		return cases
	}
}

// eachPipeline judges the recurring activities of every pipeline together.
func eachPipeline(judge func(*facts, *attribution.Pipeline, []*step) *Case) func(*facts) []Case {
	return func(f *facts) (cases []Case) {
		var order []*attribution.Pipeline
		steps := map[*attribution.Pipeline][]*step{}
		for _, s := range f.steps {
			if s.recurs && len(s.shares) > 0 {
				if steps[s.pipeline] == nil {
					order = append(order, s.pipeline)
				}
				steps[s.pipeline] = append(steps[s.pipeline], s)
			}
		}
		for _, p := range order {
			if c := judge(f, p, steps[p]); c != nil {
				c.resource, c.Pipeline = p.Owner, p.Name
				cases = append(cases, *c)
			}
		}
		return cases
	}
}

// still reports whether something holds for the month and for its last week, so that a fix already made is not advised.
func (s *step) still(holds func(*attribution.Activity) bool) bool {
	return holds(s.Activity) && (s.lately == nil || holds(s.lately))
}

// byUptime reports whether a share is of compute that stays up, and so costs the same with a run less.
func byUptime(share *attribution.Portion) bool {
	return share.Runtime == tariff.ManagedVNet && share.Family != tariff.Orchestration &&
		(share.Family != tariff.CloudMovement || share.Split == attribution.ByEstimate)
}

// spent gives what the step's runs cost in a month, on those of the families that bill by the run.
func (f *facts) spent(s *step, families ...tariff.Family) bill.Money {
	return f.spentOn(s, func(share *attribution.Portion) bool {
		return slices.Contains(families, share.Family) && !byUptime(share)
	})
}

func (f *facts) spentOn(s *step, keep func(*attribution.Portion) bool) (cost bill.Money) {
	for _, share := range s.shares {
		if keep(share) {
			cost = cost.Add(f.fromRuns(share.Meter, share.Cost))
		}
	}
	return times(cost, s.pace)
}

// meter gives the step's costliest meter among the families.
func (s *step) meter(families ...tariff.Family) (meter attribution.Meter, found bool) {
	var most bill.Money
	for _, share := range s.shares {
		if slices.Contains(families, share.Family) && (!found || share.Cost.Cmp(most) > 0) {
			meter, most, found = share.Meter, share.Cost, true
		}
	}
	return meter, found
}

func (s *step) label() string { return s.Name + " in " + s.PipelineName }

// perRun is how often an activity runs in one run of its pipeline; zero when the history does not tell.
func perRun(a *attribution.Activity) float64 { return ratio(float64(a.Runs), float64(a.PipelineRuns)) }
