package advice

import (
	"fmt"
	"math"
	"slices"

	"spend/internal/analysis/attribution"
	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/internal/words"
)

func failingRuns() rule {
	return rule{
		name: "failing-runs", title: "Fix the activities that keep failing", atMost: true,
		assumption: "What the failed runs were billed is saved, because a retry or the next run does their work anyway.",
		risk:       "A run that succeeds in place of one that failed still costs money.",
		families:   attribution.RunFamilies(),
		find: eachStep("", func(f *facts, s *step) *Case {
			if s.Failed < 3 || 20*s.Failed < s.Runs || s.lately != nil && s.lately.Failed == 0 {
				return nil
			}
			c := &Case{resource: s.Owner,
				Evidence: fmt.Sprintf("%s failed in %s of its %s (%s), and failed runs are billed too.",
					s.label(), number(float64(s.Failed)), words.Count(s.Runs, "run"),
					percent(float64(s.Failed)/float64(s.Runs)))}
			if pool, found := s.meter(tariff.SparkVCore); found {
				c.resource = pool.Resource
			}
			c.Saving = new(f.spentOn(s, func(share *attribution.Portion) bool {
				return share.Failed && share.Resource == c.resource && !byUptime(share)
			}))
			return c
		}),
	}
}

func polling() rule {
	const loops = 5
	families := only(tariff.Orchestration, tariff.PipelineActivity, tariff.ExternalActivity)
	return rule{
		name: "polling", title: "Poll half as often",
		assumption: "The loop waits twice as long, so that it goes round half as often.",
		risk:       "The pipeline notices later that the work is done. A webhook or an event needs no loop at all.",
		families:   families,
		find: eachPipeline(func(f *facts, p *attribution.Pipeline, steps []*step) *Case {
			at := slices.IndexFunc(steps, func(s *step) bool {
				return s.Type == "wait" && s.still(func(a *attribution.Activity) bool { return perRun(a) >= loops })
			})
			if at < 0 || !slices.ContainsFunc(steps, func(s *step) bool { return s.Type == "until" }) {
				return nil
			}
			var cost bill.Money
			wait, runs := steps[at], 0
			for _, s := range steps {
				if s.Class != tariff.Copy && s.Class != tariff.DataFlow &&
					math.Abs(float64(s.Runs)/float64(wait.Runs)-1) <= 0.25 {
					cost, runs = cost.Add(f.spent(s, families...)), runs+s.Runs
				}
			}
			return &Case{Saving: new(times(cost, 0.5)),
				Evidence: fmt.Sprintf(
					"A loop in %s goes round %s times in each run and waits %s each time, which came to %s.",
					p.Name, number(perRun(wait.Activity)), duration(wait.Seconds), words.Count(runs, "activity run"))}
		}),
	}
}

func timeouts() rule {
	return rule{
		name: "timeouts", title: "Shorten the timeout of activities that hang", atMost: true,
		assumption: "They hang as often as this month, and a timeout of twice the longest good run, or 10 minutes if that is more, ends them.",
		unpriced:   "No run succeeded, so the history does not show how long a good one takes.",
		risk:       "A run that is only slow would be ended too. The cause of the hang remains.",
		families:   attribution.RunFamilies(),
		find: func(f *facts) (cases []Case) {
			for _, s := range f.steps {
				t := s.Timeouts
				if t.Count == 0 || len(s.shares) == 0 || f.stopped(s.Activity) {
					continue
				}
				each, enough := t.Seconds/float64(t.Count), max(2*t.Longest, 600)
				if each <= enough {
					continue
				}
				c := Case{resource: s.Owner, Pipeline: s.PipelineName, Activity: s.Name,
					Evidence: fmt.Sprintf("%s ran into its timeout %s, after %s", s.label(),
						words.Count(t.Count, "time"), duration(each))}
				if pool, found := s.meter(tariff.SparkVCore); found {
					c.resource = pool.Resource
				}
				// A hang is no daily habit, so its cost is not carried to the days without history.
				var failed bill.Money
				for _, share := range s.shares {
					if share.Failed && share.Resource == c.resource && share.Family != tariff.Orchestration {
						failed = failed.Add(share.Cost)
					}
				}
				if t.Longest > 0 {
					c.Evidence += "; its longest good run took " + duration(t.Longest)
					c.Saving = new(times(failed, min(1, ratio(t.Seconds, t.Failing))*(1-enough/each)))
				}
				c.Evidence += "."
				cases = append(cases, c)
			}
			return cases
		},
	}
}
