package bill

import "time"

// ActivityRun is one finished run of a Data Factory or Synapse activity. It holds only what costing needs,
// because a run's inputs and outputs can hold secrets. A nil number was not reported.
type ActivityRun struct {
	// ID is Azure's, or for a log that has none, made from the run's names and times.
	ID     string
	MadeID bool
	// Resource is the lower-case ID or name of the factory or workspace; empty when the record does not say.
	Resource                        string
	Pipeline, PipelineRun, Activity string
	// Type is the activity's type, such as Copy; empty when the record does not say.
	Type       string
	Status     RunStatus
	Start, End time.Time
	// Runtime is a value of the runtime dimension; empty when the record does not prove one.
	Runtime string
	// Billed is the hours, DIU-hours or vCore-hours that Azure reported for the run.
	Billed *float64
	// BilledAs is the billing class that Azure reported with them, as package tariff spells it.
	BilledAs string
	// Tier is a data flow's compute type, as package tariff spells it; empty when the record does not say.
	Tier string
	// StagedHours is the self-hosted leg of a copy that also billed DIU-hours.
	StagedHours *float64
	// Source and Sink are a copy's kinds of store, such as AzureSqlSource.
	Source, Sink                string
	DIUs, Rows, Bytes           *float64
	CopySeconds, QueueSeconds   *float64
	Cores, StartupSeconds       *float64
	SinkSeconds, SinkPartitions *float64 // of a data flow's slowest sink
	// Pool is the lower-case name of a notebook's Spark pool.
	Pool string
}

// RunStatus is how an activity run ended.
type RunStatus string

// The final states.
const (
	Succeeded RunStatus = "succeeded"
	Failed    RunStatus = "failed"
	Cancelled RunStatus = "cancelled"
)
