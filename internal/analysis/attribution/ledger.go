// Package attribution divides a period's data platform charges among the pipelines and activities that caused them.
// Shares and gaps always add up to the bill.
package attribution

import (
	"context"

	"spend/internal/bill"
	"spend/internal/engine"
	"spend/internal/tariff"
	"spend/queries"
)

// Engine is what the ledger reads.
type Engine interface {
	queries.Runner
	Coverage() []bill.Coverage
}

// HasRuns reports whether the engine holds run history for the period.
func HasRuns(e Engine, period bill.Period) bool {
	history, ok := e.(engine.RunHistory)
	return ok && history.HasActivityRuns(period)
}

// Job is a pipeline of a factory or workspace, in lower case.
type Job struct{ Owner, Pipeline string }

// Step is an activity of a pipeline, in lower case. Its Activity is empty for cost that only the bill gave the
// pipeline.
type Step struct {
	Job
	Activity, Type string
}

// Firing is the Activity that stands for a pipeline's trigger firings.
const Firing = "(trigger firing)"

// Method says how a cost came to a pipeline.
type Method string

// The methods, from the surest.
const (
	ByBill     Method = "bill"
	ByRuns     Method = "runs"
	ByEstimate Method = "estimate"
)

// Meter is a meter of one resource. The resource is a pool for Spark, and otherwise the owner.
type Meter struct {
	Resource string
	tariff.Meter
}

// Use is what a share's costs have in common.
type Use struct {
	Step
	// Group is the caller, trigger or table as the history spells it, if the ledger was read by one.
	Group string
	Meter
	// Method brought the cost to the pipeline, and Split on to the activity.
	Method, Split Method
	Failed        bool
	// Seen is set for the days on which the history has runs of the pipeline.
	Seen bool
}

// Amount is a cost with its quantity in single units.
type Amount struct {
	Cost     bill.Money
	Quantity float64
}

// Add returns a + b.
func (a Amount) Add(b Amount) Amount { return Amount{a.Cost.Add(b.Cost), a.Quantity + b.Quantity} }

// Portion is an activity's part of a meter.
type Portion struct {
	Use
	Amount
}

// Reason says why a cost has no pipeline.
type Reason string

// The reasons.
const (
	NoHistory    Reason = "no-history"     // no run of the owner is loaded for the day
	Unexplained  Reason = "unexplained"    // the day's runs used less than was billed
	FactoryLines Reason = "factory-lines"  // the day has no runs, and the bill names pipelines on other lines
	Sessions     Reason = "spark-sessions" // Spark applications that no loaded pipeline run started
	Triggers     Reason = "triggers"
	Overhead     Reason = "overhead" // meters that no run causes
	NotUsage     Reason = "purchases-and-refunds"
)

// Untraced is cost that no pipeline is known to have caused.
type Untraced struct {
	Meter
	Reason Reason
	Amount
	// Days lists the days on which it arose, in order.
	Days []bill.Day
}

// Excess is how far the runs' own quantities went beyond the bill's. It is attributed to nobody.
type Excess struct {
	Owner  string
	Family tariff.Family
	// Billed is the bill's quantity on all days.
	Quantity, Billed float64
}

// Ledger is one period's charges, divided. Every list is in the same order for the same input.
type Ledger struct {
	Period bill.Period
	// Charges holds the lines that the scope's filters keep. Shares and Gaps are parts of those.
	Charges []Charge
	Shares  []*Portion
	Gaps    []*Untraced
	Excess  []*Excess
	// Strays counts the activity runs that were left out.
	Strays map[Stray]int
	// Logged holds the days on which each owner has run history.
	Logged map[string]map[bill.Day]bool
	// Names spells the pipelines that have run history as it does.
	Names map[Job]string

	owners map[Job]string
}

// Source is a period's whole bill and run history, from which any number of ledgers can be drawn.
type Source struct {
	engine Engine
	// whole and work are empty without run history.
	whole  []Charge
	work   []work
	strays map[Stray]int
	owners map[Job]string
}

// Open reads the run history of a scope's period and matches it with the bill. The scope's filters play no part.
func Open(ctx context.Context, engine Engine, scope queries.Scope) (*Source, error) {
	return open(ctx, engine, scope, "")
}

func open(ctx context.Context, engine Engine, scope queries.Scope, by Grouping) (*Source, error) {
	s := &Source{engine: engine, strays: map[Stray]int{}, owners: map[Job]string{}}
	if scope.Period.Len() == 0 || !HasRuns(engine, scope.Period) {
		return s, nil
	}
	var err error
	scope.Where, scope.MeterIDs = nil, nil
	if s.whole, err = Charges(ctx, engine, scope, false); err != nil {
		return nil, err
	}
	all, err := readWork(ctx, engine, scope.Period, by)
	s.work = s.place(all)
	return s, err
}

// Divide divides the charges of a scope with the source's period, basis and currency. Runs are matched against the
// whole bill and the filters applied afterwards, so that no filter moves cost from one pipeline to another.
func (s *Source) Divide(ctx context.Context, scope queries.Scope) (*Ledger, error) {
	l := &Ledger{Period: scope.Period, Charges: s.whole, Strays: s.strays, Logged: map[string]map[bill.Day]bool{},
		Names: map[Job]string{}, owners: s.owners}
	if scope.Period.Len() > 0 && (s.whole == nil || len(scope.Where) > 0 || scope.MeterIDs != nil) {
		var err error
		if l.Charges, err = Charges(ctx, s.engine, scope, false); err != nil {
			return nil, err
		}
	}
	monthly := map[bill.Month]bool{}
	for _, c := range s.engine.Coverage() {
		monthly[c.Month] = monthly[c.Month] || c.Basis == scope.Basis && c.Monthly
	}
	newDivision(l, monthly).divide(s.whole, s.work)
	return l, nil
}

// Read divides the charges of one scope.
func Read(ctx context.Context, engine Engine, scope queries.Scope) (*Ledger, error) {
	return ReadBy(ctx, engine, scope, "")
}

// Grouping is something that runs have in common, across pipelines.
type Grouping string

// The groupings. A caller is the pipeline that a trigger or a person started.
const (
	ByCaller  Grouping = "caller"
	ByTrigger Grouping = "trigger"
	ByTable   Grouping = "table"
)

// ReadBy is Read, with the shares of each group kept apart.
func ReadBy(ctx context.Context, engine Engine, scope queries.Scope, by Grouping) (*Ledger, error) {
	source, err := open(ctx, engine, scope, by)
	if err != nil {
		return nil, err
	}
	return source.Divide(ctx, scope)
}

// Billed returns the cost of all the charges.
func (l *Ledger) Billed() (cost bill.Money) {
	for _, c := range l.Charges {
		cost = cost.Add(c.Cost)
	}
	return cost
}

// CausedByRuns reports whether activity runs are what a family bills.
func CausedByRuns(family tariff.Family) bool { return family.Traits().CausedByRuns() }

// RunFamilies lists the families that bill activity runs.
func RunFamilies() []tariff.Family { return tariff.Families(tariff.Traits.CausedByRuns) }
