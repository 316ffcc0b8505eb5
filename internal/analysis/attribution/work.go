package attribution

import (
	"cmp"
	"context"
	"database/sql"
	"strings"

	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/queries"
)

// work is the like runs of one activity on one day, or a pipeline's trigger firings.
type work struct {
	day bill.Day
	// Step's Owner is as the history spells it, until place has found it on the bill.
	Step
	name                   string // the pipeline as it is spelt
	group                  string
	billedAs               tariff.Class
	runtime                tariff.Runtime
	tier, pool             string
	reported, withDIUs     bool
	failed, firing         bool
	runs                   int
	seconds                float64
	billed, staged         float64
	billedMinutes, measure float64 // measure is the DIUs or cores, if known
}

func readWork(ctx context.Context, engine queries.Runner, period bill.Period, by Grouping) ([]work, error) {
	data := struct {
		Period bill.Period
		By     string
	}{period, string(by)}
	return queries.Collect(ctx, engine, "platform/work.sql", data, func(rows *sql.Rows, w *work) error {
		err := rows.Scan(&w.day, &w.Owner, &w.Pipeline, &w.Activity, &w.Type, &w.billedAs, &w.runtime, &w.tier, &w.pool,
			&w.reported, &w.withDIUs, &w.failed, &w.firing, &w.group, &w.runs, &w.seconds, &w.billed, &w.staged,
			&w.billedMinutes,
			&w.measure, &w.name)
		if w.firing {
			w.Activity = Firing
		}
		return err
	})
}

// classOf prefers what Azure reported to what the type suggests. It is empty when the history says neither.
func classOf(billedAs tariff.Class, activityType string, withDIUs bool) tariff.Class {
	switch {
	case billedAs != "":
		return billedAs
	case activityType != "":
		class, _ := tariff.ClassOf(activityType)
		return class
	case withDIUs:
		return tariff.Copy
	}
	return ""
}

// proof is how well the history shows what some work used. Better proof is served first.
type proof int

const (
	counted  proof = iota // Azure reported the quantity, or it is a number of runs
	possible              // trigger firings: a pipeline that another one calls has none
	derived               // worked out from a copy's DIUs and minutes
	timed                 // only the duration is known
	untyped               // not even the kind of activity is known
)

// claim is some work's call on a family of meters.
type claim struct {
	*work
	family tariff.Family
	// variant is the runtime, tier or pool; empty when the history does not say.
	variant  string
	proof    proof
	quantity float64
}

// byHand reports whether the work is Spark applications that no loaded activity started.
func (w *work) byHand() bool {
	return w.Pipeline == "" && strings.EqualFold(w.Type, bill.SparkApplication)
}

// claims lists the meters that the work may have used.
func (w *work) claims() []claim {
	if w.firing {
		return []claim{{w, tariff.Orchestration, "", possible, float64(w.runs)}}
	}
	if w.byHand() {
		return []claim{w.estimate(tariff.SparkVCore, w.pool, timed)}
	}
	all := []claim{{w, tariff.Orchestration, string(w.runtime), counted, float64(w.runs)}}
	class := classOf(w.billedAs, w.Type, w.withDIUs)
	if tariff.UsesSpark(w.Type) || class == "" && w.pool != "" {
		all, class = append(all, w.estimate(tariff.SparkVCore, w.pool, timed)), cmp.Or(class, tariff.External)
	}
	variant := string(w.runtime)
	if class == tariff.DataFlow {
		variant = w.tier
	}
	switch family := class.Family(w.runtime); {
	case class == tariff.Control:
	case class == "":
		for _, f := range timedFamilies() {
			all = append(all, w.estimate(f, "", untyped))
		}
	case w.reported:
		all = append(all, claim{w, family, variant, counted, w.billed})
		if w.staged > 0 {
			all = append(all, claim{w, tariff.SelfHostedMovement, string(tariff.SelfHosted), counted, w.staged})
		}
	case class == tariff.Copy && w.withDIUs:
		all = append(all, w.estimate(family, variant, derived))
	case class == tariff.Copy:
		all = append(all, w.estimate(tariff.CloudMovement, "", timed), w.estimate(tariff.SelfHostedMovement, "", timed))
	default:
		all = append(all, w.estimate(family, variant, timed))
	}
	return all
}

// estimate claims what the billing rules would charge for the work's time, at the least size where none is known.
func (w *work) estimate(family tariff.Family, variant string, p proof) claim {
	hours := w.billedMinutes / 60
	if family == tariff.DataFlowVCore || family == tariff.SparkVCore {
		hours = w.seconds / 3600
	}
	return claim{w, family, variant, p, hours * w.size(family)}
}

func (w *work) size(family tariff.Family) float64 {
	switch family {
	case tariff.CloudMovement:
		return cmp.Or(w.measure, tariff.MinDIUs)
	case tariff.DataFlowVCore:
		return cmp.Or(w.measure, tariff.MinDataFlowCores)
	case tariff.SparkVCore:
		return cmp.Or(w.measure, tariff.MinSparkCores)
	default:
		return 1
	}
}

// timedFamilies lists the families that bill an activity's time.
func timedFamilies() []tariff.Family {
	return tariff.Families(func(t tariff.Traits) bool { return t.BillsTime })
}
