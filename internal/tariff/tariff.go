// Package tariff holds how Data Factory and Synapse bill pipelines: which meter an activity uses, how its time is
// rounded, and the list prices to fall back on when no bill gives a rate.
package tariff

import (
	"strings"
	"time"
)

// Family is a group of meters, spelt as the family dimension spells it.
type Family string

// The families that pipelines bill to.
const (
	Orchestration      Family = "orchestration"
	CloudMovement      Family = "cloud-data-movement"
	SelfHostedMovement Family = "self-hosted-data-movement"
	PipelineActivity   Family = "pipeline-activity"
	ExternalActivity   Family = "external-activity"
	DataFlowVCore      Family = "data-flow-vcore"
	SparkVCore         Family = "spark-vcore"
)

// Runtime is a kind of integration runtime, spelt as the runtime dimension spells it.
type Runtime string

// The kinds of runtime.
const (
	Azure       Runtime = "azure"
	ManagedVNet Runtime = "managed-vnet"
	SelfHosted  Runtime = "self-hosted"
)

// Tier is a data flow's compute type.
type Tier string

// The compute types. Synapse calls the first two Basic and Standard.
const (
	General          Tier = "general"
	MemoryOptimized  Tier = "memory-optimized"
	ComputeOptimized Tier = "compute-optimized"
)

// TierOf reads the tier from a compute type or a meter subcategory.
func TierOf(name string) Tier {
	switch name = strings.ToLower(name); {
	case strings.Contains(name, "memory"), strings.Contains(name, "standard"):
		return MemoryOptimized
	case strings.Contains(name, "compute"):
		return ComputeOptimized
	}
	return General
}

// Class says how an activity's time is billed. Every class also pays for one activity run.
type Class string

// The billing classes.
const (
	Copy     Class = "copy"
	Pipeline Class = "pipeline"
	External Class = "external"
	DataFlow Class = "data-flow"
	Control  Class = "control" // the run charge only
)

const (
	// MinDIUs is the least that a cloud copy is taken to use. Some of Microsoft's pages say 2.
	MinDIUs = 4
	// MaxDIUs is the most that a copy can use.
	MaxDIUs = 256
	// MinDataFlowCores is the smallest data flow cluster.
	MinDataFlowCores = 8
	// MinSparkCores is the smallest Spark instance: three nodes of four vCores.
	MinSparkCores = 12
	// VNetTTL is how long a managed VNet node idles after pipeline or external work, unless its runtime says otherwise.
	VNetTTL = time.Hour
)

// ClassOf gives the class of an activity type in any letter case, and whether a source confirms it.
// An unknown type counts as external: nearly all such types hand their work to another service.
func ClassOf(activityType string) (class Class, confirmed bool) {
	switch t := strings.ToLower(activityType); t {
	case "copy":
		return Copy, true
	case "lookup", "getmetadata", "delete":
		return Pipeline, true
	case "script", "validation":
		return Pipeline, false
	case "executedataflow", "executewranglingdataflow":
		return DataFlow, t == "executedataflow"
	case "foreach", "wait":
		return Control, true
	case "ifcondition", "switch", "until", "setvariable", "appendvariable", "filter", "executepipeline", "fail":
		return Control, false
	case "sqlserverstoredprocedure", "webactivity", "datalakeanalyticsu-sql":
		return External, true
	default:
		return External, strings.HasPrefix(t, "databricks") || strings.HasPrefix(t, "hdinsight")
	}
}

// UsesSpark reports whether an activity type runs on a Synapse Spark pool.
func UsesSpark(activityType string) bool {
	return strings.EqualFold(activityType, "SynapseNotebook") || strings.EqualFold(activityType, "SparkJob")
}

// Family gives the family that bills the class's time on a runtime; Control has none.
func (c Class) Family(on Runtime) Family {
	switch c {
	case Copy:
		if on == SelfHosted {
			return SelfHostedMovement
		}
		return CloudMovement
	case Pipeline:
		return PipelineActivity
	case External:
		return ExternalActivity
	case DataFlow:
		return DataFlowVCore
	default:
		return ""
	}
}

// Unit names what a family's quantity really counts, where a bill says only "1 Hour" or "1K".
func (f Family) Unit(on Runtime) string {
	switch {
	case f == Orchestration:
		return "activity runs"
	case f == CloudMovement:
		return "DIU-hours"
	case f == DataFlowVCore, f == SparkVCore:
		return "vCore-hours"
	case on == ManagedVNet:
		return "node-hours"
	}
	return "hours"
}

// BilledMinutes rounds an activity's time up to whole minutes, of which there is at least one.
// Data flows and Spark are not rounded.
func BilledMinutes(d time.Duration) int64 { return max(1, int64((d+time.Minute-1)/time.Minute)) }
