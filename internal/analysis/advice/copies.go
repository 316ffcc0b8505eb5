package advice

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strings"

	"spend/internal/analysis/attribution"
	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/internal/words"
)

// most is the share of runs that stands for "as a rule".
const most = 0.8

var storeRole = regexp.MustCompile(`(source|sink)$`)

// storeKind makes AzureSqlSource and AzureSqlSink the same.
func storeKind(name string) string { return storeRole.ReplaceAllString(strings.ToLower(name), "") }

func copySeconds(a *attribution.Activity) float64 { return cmp.Or(a.CopySeconds, a.Seconds) }

func billedMinutes(seconds float64) float64 { return max(1, math.Ceil(seconds/60)) }

func atFloor(a *attribution.Activity) bool { return float64(a.Short) >= most*float64(a.Runs) }

func tableSwap() rule {
	return rule{
		name: "table-swap", title: "Replace the second of two copies with a table swap",
		assumption: "The second copy reads what the first wrote. The staging and target tables are in one database, and a stored procedure swaps or merges them in no more time than the copy took.",
		risk:       "A swap needs the right grants and no dependent objects, and the database does the work.",
		families:   append(movement(), tariff.ExternalActivity),
		find: eachStep(tariff.Copy, func(f *facts, s *step) *Case {
			moved := s.Runs - s.Failed - s.Empty
			source, sink, staged := storeKind(s.Source), storeKind(s.Sink), storeKind(s.chain.afterSink)
			inDatabase := tariff.IsDatabase(source) && source == sink && source == staged
			unnamed := source+sink == "" && s.Rows.Count > 0
			meter, found := s.meter(movement()...)
			// In a managed VNet the procedure would keep a node up, at far more than the copy costs.
			chained := s.chain.runs > 0 && float64(s.chain.runs) >= most*float64(moved) && (inDatabase || unnamed)
			fetch := fetchOf(s)
			if !chained && fetch == nil || !found || meter.Runtime == tariff.ManagedVNet {
				return nil
			}
			hourly := f.rate(s.Owner, meter.Meter, meter.Meter)
			if meter.Family == tariff.CloudMovement {
				hourly *= cmp.Or(s.DIUs, tariff.MinDIUs)
			}
			procedure := f.rate(s.Owner, tariff.Meter{Family: tariff.ExternalActivity, Runtime: meter.Runtime},
				meter.Meter)
			evidence := fmt.Sprintf("%s ran %s, just after %s", s.label(),
				words.Count(s.Runs, "time"), s.chain.after)
			if s.Rows.Count > 0 {
				evidence += " and with as many rows"
			}
			switch {
			case fetch != nil:
				evidence = fmt.Sprintf(
					"%s ran %s, to replace a whole table with the file that %s had saved from an API, "+
						"which could go straight into a staging table.", s.label(), words.Count(s.Runs, "time"),
					fetch.Name)
			case inDatabase:
				evidence += ", from database to database."
			default:
				evidence += "; the history does not name the stores."
			}
			return &Case{Evidence: evidence, Saving: new(times(f.spent(s, movement()...), 1-ratio(procedure, hourly)))}
		}),
	}
}

// fetchOf gives the copy that saves an API's answer as the file with which a step replaces a table. Their rows need
// not match: a nested answer is one row until it is flattened. A copy that appends would lose rows in a swap.
func fetchOf(s *step) *attribution.Activity {
	if !tariff.IsFile(s.Source) || !tariff.IsDatabase(s.Sink) || float64(s.Replacing) < most*float64(s.Runs) {
		return nil
	}
	for _, a := range s.pipeline.Activities {
		if tariff.IsAPI(a.Source) && storeKind(a.Sink) == storeKind(s.Source) && a.First.Before(s.First) &&
			math.Abs(ratio(float64(s.Runs), float64(a.Runs))-1) <= 1-most {
			return a
		}
	}
	return nil
}

func schedule() rule {
	return rule{
		name: "schedule", title: "Run frequent pipelines half as often, or on events",
		assumption: "Half as many runs, whose copies still take under a minute.",
		risk:       "The data is up to twice as old.",
		families:   movementAndRuns(),
		find: eachPipeline(func(f *facts, p *attribution.Pipeline, steps []*step) *Case {
			var cost bill.Money
			var copies, empty int
			for _, s := range steps {
				if s.Class == tariff.Copy {
					if !s.still(atFloor) || s.slowed() {
						return nil
					}
					copies, empty = copies+s.Runs, empty+s.Empty
				}
				cost = cost.Add(f.spent(s, movementAndRuns()...))
			}
			// A pipeline that a loop calls also has short intervals, but only in bursts.
			regular := p.Interval >= 50 && float64(p.Runs)*p.Interval >= steps[0].Last.Sub(steps[0].First).Seconds()/5
			const minute, jitter = 60, 1.05
			often := p.Interval <= 30*minute*jitter || p.Interval <= 60*minute*jitter && 2*empty >= copies
			if copies == 0 || !regular || !often {
				return nil
			}
			evidence := fmt.Sprintf("%s ran %s, every %s, and its copies take under the minute that each is billed",
				p.Name, words.Count(p.Runs, "time"), duration(p.Interval))
			if empty > 0 {
				evidence += fmt.Sprintf("; %s of them found nothing to copy", percent(float64(empty)/float64(copies)))
			}
			return &Case{Evidence: evidence + ".", Saving: new(times(cost, 0.5))}
		}),
	}
}

// slowed reports whether an activity ran clearly less often in the month's last week than before it.
func (s *step) slowed() bool {
	pace := func(a *attribution.Activity) float64 { return ratio(float64(a.Runs), a.Last.Sub(a.First).Hours()) }
	return s.lately != nil && pace(s.lately) < 0.7*pace(s.Activity)
}

func tinyCopies() rule {
	return rule{
		name: "tiny-copies", title: "Merge a loop's tiny copies into one",
		assumption: "One copy, by wildcard or query, does a whole loop's work in the sum of its transfer times.",
		risk:       "A failure repeats the whole copy, and tables of different shapes cannot share one.",
		families:   movementAndRuns(),
		find: eachStep(tariff.Copy, func(f *facts, s *step) *Case {
			if !s.still(func(a *attribution.Activity) bool {
				return perRun(a) >= 3 && atFloor(a) && copySeconds(a)-a.QueueSeconds <= 30
			}) {
				return nil
			}
			n := perRun(s.Activity)
			merged := billedMinutes(s.QueueSeconds + n*max(0, copySeconds(s.Activity)-s.QueueSeconds))
			return &Case{
				Evidence: fmt.Sprintf(
					"%s runs %s times in each pipeline run, takes %s and is billed a whole minute each time.",
					s.label(), number(n), duration(copySeconds(s.Activity))),
				Saving: new(times(f.spent(s, movement()...), 1-merged/n).
					Add(times(f.spent(s, tariff.Orchestration), 1-1/n))),
			}
		}),
	}
}

func excessDIUs() rule {
	// Microsoft's migration guide moves 4 MB a second with each DIU, so this is a quarter of what the least can do.
	const slow = 4e6
	return rule{
		name: "excess-dius", title: "Cap small copies at 4 DIUs",
		assumption: "The copy takes no longer at 4 DIUs, since it moves too little to need more.",
		risk:       "Nothing is saved if its time grows in step: try one run first.",
		families:   only(tariff.CloudMovement),
		find: eachStep(tariff.Copy, func(f *facts, s *step) *Case {
			if !s.still(func(a *attribution.Activity) bool {
				return a.DIUs > tariff.MinDIUs && a.Bytes.Count > 0 &&
					a.Bytes.High <= slow*(copySeconds(a)-a.QueueSeconds)
			}) {
				return nil
			}
			return &Case{
				Evidence: fmt.Sprintf("%s uses %s DIUs to move up to %s in %s.", s.label(), number(s.DIUs),
					size(s.Bytes.High), duration(copySeconds(s.Activity))),
				Saving: new(times(f.spent(s, tariff.CloudMovement), 1-tariff.MinDIUs/s.DIUs)),
			}
		}),
	}
}

func fullReload() rule {
	const manyRows, manyBytes = 10_000, 100e6
	same := func(r attribution.Range, least float64) bool { return r.Low >= least && r.Low >= 0.95*r.High }
	return rule{
		name: "full-reload", title: "Copy only what changed", atMost: true,
		assumption: "Each run reloads the same data, and its changes alone would copy within a minute.",
		risk:       "It needs a watermark or change tracking, and deleted rows need handling. A feed of constant size looks the same.",
		families:   movement(),
		find: eachStep(tariff.Copy, func(f *facts, s *step) *Case {
			if s.Runs-s.Failed < week || !s.still(func(a *attribution.Activity) bool {
				return copySeconds(a) > 60 && (same(a.Rows, manyRows) || a.Rows.Count == 0 && same(a.Bytes, manyBytes))
			}) {
				return nil
			}
			amount := number(s.Rows.Low) + " to " + number(s.Rows.High) + " rows"
			if s.Rows.Low == s.Rows.High {
				amount = number(s.Rows.Low) + " rows"
			}
			if s.Rows.Count == 0 {
				amount = size(s.Bytes.High)
			}
			return &Case{
				Evidence: fmt.Sprintf("%s ran %s, and copies much the same every time: %s in %s.", s.label(),
					words.Count(s.Runs, "time"), amount, duration(copySeconds(s.Activity))),
				Saving: new(times(f.spent(s, movement()...), 1-1/billedMinutes(copySeconds(s.Activity)))),
			}
		}),
	}
}
