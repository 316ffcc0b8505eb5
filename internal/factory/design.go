// Package factory reads what a factory will do, before it runs, into one plain model: from a Git folder,
// an ARM export or a TOML plan.
package factory

import (
	"iter"
	"time"

	"github.com/shopspring/decimal"

	"spend/internal/bill"
	"spend/internal/tariff"
)

// Design is a set of pipelines and what starts them. No pipeline calls itself, however indirectly.
type Design struct {
	Name string
	// Factory is the name of the factory or workspace, where the files give it.
	Factory   string
	Pipelines []*Pipeline
	Triggers  []*Trigger
	Charges   []Charge
	// Prices are a plan's own. They and its charges' prices are in Currency, which is empty if any will do.
	Prices   map[tariff.Meter]bill.Money
	Currency bill.Currency
	// Assumed lists the settings that replaced what the files say.
	Assumed []string
	// Warnings name what the files refer to and do not hold, where a default can stand in for it.
	Warnings []string
	Unpriced []Unpriced
}

// Unpriced is something that can cost money, and that an estimate leaves out.
type Unpriced struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Reason says why, and what to do.
	Reason string `json:"reason"`
	// Broken is set when the fault is in the files.
	Broken bool `json:"broken"`
}

// Pipeline is a named graph of activities.
type Pipeline struct {
	Name       string
	Activities []*Activity
	// Lists gives the default length of each array parameter, by lower-case name.
	Lists map[string]int
	// Defaults gives the default of each plain parameter.
	Defaults Values
	// Twin is the same pipeline in the design that this one is compared with, under whatever name.
	Twin *Pipeline
}

// Call starts a pipeline. Lists holds the arrays that it passes, by lower-case name.
type Call struct {
	Pipeline *Pipeline
	Lists    map[string]List
	// Arguments holds all that it passes, as written: values or expressions.
	Arguments map[string]string
}

// List is an array of so many Items, or else whatever the lower-case Parameter of its pipeline holds.
type List struct {
	Items     int
	Parameter string
}

// Len gives the number of items under a pipeline's parameters, or Unknown.
func (l List) Len(parameters map[string]int) int {
	if n, ok := parameters[l.Parameter]; ok && l.Parameter != "" {
		return n
	}
	return l.Items
}

// Unknown is the length of a list that only a run would reveal.
const Unknown = -1

// Trigger starts pipelines. With neither Schedule nor Runs, its rate is unknown.
type Trigger struct {
	Name     string
	Stopped  bool
	Schedule *Schedule
	// Runs is a number of firings in the month, evenly spread.
	Runs *int
	// Backfills marks a tumbling window, which first runs every window since its start.
	Backfills bool
	Starts    []Call
}

// Activity is one step. A zero figure is one that the design does not give.
type Activity struct {
	Name, Type string
	// Pipeline is the one that it is in, and Twin the same activity in the other design. Pair sets both.
	Pipeline *Pipeline
	Twin     *Activity
	// shape is its definition, without its name or place.
	shape string
	// After lists the steps that it waits for. They stand before it in their list.
	After []*Activity
	Idle  Idle

	Runtime Runtime
	// SecondLeg is the runtime that takes a staged copy from staging to its sink.
	SecondLeg *Runtime
	// SelfHostedSource marks a data flow that also keeps a self-hosted runtime busy.
	SelfHostedSource bool

	Duration time.Duration
	// Startup is billed as well whenever the activity finds no compute running.
	Startup time.Duration
	// MaxDIUs is a copy's setting, which is a ceiling. UsedDIUs is what someone says that it really uses.
	MaxDIUs, UsedDIUs int
	Cores             int
	Tier              tariff.Tier
	// Size is the expression that sets a copy's DIUs or a data flow's cores, if one does.
	Size string
	// SparkTTL is how long a Spark instance idles, billed, after the activity.
	SparkTTL time.Duration
	Pool     string
	// From and To are a copy's ends. Replaces marks one that first empties its table.
	From, To End
	Replaces bool

	// Loop repeats the body of a ForEach or Until, or else the activity itself.
	Loop *Loop
	// Branches holds a loop's one body, or the alternatives of an If or Switch.
	Branches []Branch
	// Taken is the branch that someone says runs.
	Taken *Branch
	// Condition is the expression that chooses the branch.
	Condition string
	Call      *Call
	// Detached marks a call that does not wait for the pipeline to finish.
	Detached bool
}

// End is one end of a copy. Dataset and Service are in lower case; Type is such as AzureSqlSink.
type End struct{ Dataset, Service, Type string }

// Idle is why an activity does not run when all goes well; empty if it does.
type Idle string

// The reasons for an activity not to run.
const (
	Inactive  Idle = "inactive"
	OnFailure Idle = "on failure"
)

// Loop is a repetition.
type Loop struct {
	List
	Parallel int
}

// Branch is a named list of nested activities.
type Branch struct {
	Name       string
	Activities []*Activity
}

// Runtime is an integration runtime as one activity uses it.
type Runtime struct {
	Name string
	Kind tariff.Runtime
	// TTL is how long the compute for this kind of activity idles, billed, after its work; nil if not set.
	TTL *time.Duration
	// Reserved is the DIUs or nodes that a managed VNet keeps up during that time.
	Reserved int
}

// Charge is a cost that a plan states as a quantity, at its own price or else at a meter's.
type Charge struct {
	Name, Unit string
	Quantity   decimal.Decimal
	// Per is the time in which the quantity is used once; zero for the month.
	Per   time.Duration
	Meter tariff.Meter
	Price *bill.Money
}

// Class says how the activity's time is billed.
func (a *Activity) Class() tariff.Class {
	class, _ := tariff.ClassOf(a.Type)
	return class
}

// All yields the activities and those nested in them.
func All(activities []*Activity) iter.Seq[*Activity] {
	return func(yield func(*Activity) bool) { each(activities, yield) }
}

func each(activities []*Activity, yield func(*Activity) bool) bool {
	for _, a := range activities {
		if !yield(a) {
			return false
		}
		for _, branch := range a.Branches {
			if !each(branch.Activities, yield) {
				return false
			}
		}
	}
	return true
}
