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
	// Session is its Livy ID there.
	Pool, Session string
	// Table is the lower-case name of the table that a copy fills, or else reads. Replaces says that it was emptied
	// first.
	Table              string
	Replaces, TimedOut bool

	Record RunRecord
	// A StartRecord has the Trigger that started PipelineRun, or else the Parent pipeline and its run.
	Trigger, Parent, ParentRun string
}

// RunRecord says what an ActivityRun really is. The others only add to what is known of the activities.
type RunRecord string

// The kinds of record.
const (
	ActivityRecord RunRecord = ""
	// StartRecord says what started a pipeline run.
	StartRecord RunRecord = "start"
	// SparkRecord is a Spark application. One that no activity started counts as a run, of no pipeline.
	SparkRecord RunRecord = "spark"
)

// SparkApplication is the Type of a SparkRecord.
const SparkApplication = "SparkApplication"

// RunStatus is how an activity run ended.
type RunStatus string

// The final states.
const (
	Succeeded RunStatus = "succeeded"
	Failed    RunStatus = "failed"
	Cancelled RunStatus = "cancelled"
)
