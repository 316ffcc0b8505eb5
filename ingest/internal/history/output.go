package history

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"spend/internal/bill"
	"spend/internal/tariff"
)

// number is a figure that Azure writes bare or in quotes. Anything else, such as an expression, leaves it nil.
type number struct{ value *float64 }

func (n *number) UnmarshalJSON(text []byte) error {
	if value, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64); err == nil && value >= 0 && value < 1e18 {
		n.value = &value
	}
	return nil
}

func (n number) or(other float64) float64 { return *cmp.Or(n.value, &other) }

func (n number) seconds() *float64 {
	if n.value == nil {
		return nil
	}
	return new(*n.value / 1000)
}

type typed struct{ Type string }

// plainName keeps free text, which could be anything, out of the store.
var plainName = regexp.MustCompile(`^\w{1,60}$`)

// decode reads what it can: types wobble between activities. It reports whether the text was whole.
func decode(text string, into any) bool {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "{") {
		return true
	}
	_, broken := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), into))
	return !broken
}

func readInput(run *bill.ActivityRun, text, properties string) {
	var in struct {
		Source                   struct{ Type, SQLReaderQuery, OracleReaderQuery, Query string }
		Sink                     struct{ Type, PreCopyScript string }
		DriverSize, ExecutorSize string
		NumExecutors             number
		Conf                     sparkConf
		Compute                  struct {
			CoreCount   number
			ComputeType string
		}
		SparkPool struct{ ReferenceName string }
	}
	decode(text, &in)
	run.Source = plainName.FindString(in.Source.Type)
	run.Sink = plainName.FindString(in.Sink.Type)
	run.Cores = cmp.Or(in.Compute.CoreCount.value, in.Conf.cores(float64(tariff.SparkNodeCores(in.DriverSize)),
		float64(tariff.SparkNodeCores(in.ExecutorSize)), in.NumExecutors))
	var named struct{ Source, Destination, Table string }
	decode(properties, &named)
	emptied, read := tariff.EmptiedTable(in.Sink.PreCopyScript), ""
	if run.Sink != "" { // a Lookup reads a table of settings, which is not what the run is for
		read = tariff.QueriedTable(in.Source.SQLReaderQuery + in.Source.OracleReaderQuery + in.Source.Query)
	}
	if tariff.IsFile(run.Sink) {
		named.Destination = ""
	}
	if tariff.IsFile(run.Source) || tariff.IsAPI(run.Source) {
		named.Source = ""
	}
	run.Replaces = emptied != ""
	run.Table = cmp.Or(tableName(named.Table), tableName(named.Destination), tableName(emptied),
		tableName(named.Source), tableName(read))
	run.Pool = cmp.Or(run.Pool, plainName.FindString(in.SparkPool.ReferenceName))
	if in.Compute.ComputeType != "" {
		run.Tier = string(tariff.TierOf(in.Compute.ComputeType))
	}
}

var (
	tableNamed = regexp.MustCompile(`^[\pL\d_$#-]{1,128}(\.[\pL\d_$#-]{1,128}){0,3}$`)
	quoted     = regexp.MustCompile(`\[[^\]]*\]|"[^"]*"`)
	quotes     = strings.NewReplacer("[", "", "]", "", `"`, "", "`", "")
)

// tableName keeps only what can be a table's name: never a path, an address or a query.
func tableName(text string) string {
	text = strings.TrimSpace(text)
	bare := quoted.ReplaceAllStringFunc(text, func(name string) string { return strings.ReplaceAll(name, " ", "_") })
	if !tableNamed.MatchString(quotes.Replace(bare)) {
		return ""
	}
	return strings.ToLower(quotes.Replace(text))
}

// sparkSession is what a notebook or a Spark job reports of its application.
type sparkSession struct {
	SparkPool string
	SessionID number
}

// result is the part of an activity's output that bears on its cost.
type result struct {
	DataRead, RowsCopied, CopyDuration, UsedDataIntegrationUnits number
	ExecutionDetails                                             []struct {
		Source, Sink      typed
		DetailedDurations struct{ QueuingDuration number }
	}
	BillingReference struct {
		ActivityType     string
		BillableDuration []struct {
			MeterType string
			Duration  number
		}
	}
	RunStatus struct {
		ComputeAcquisitionDuration number
		Metrics                    map[string]sink
	}
	Result sparkSession
	Status struct{ Output struct{ Result sparkSession } }
}

type sink struct {
	RowsWritten, SinkProcessingTime number
	Stages                          []struct {
		Time    number
		Streams map[string]struct{ TotalPartitions number }
	}
}

// readOutput reports whether the output was whole.
func readOutput(run *bill.ActivityRun, text string) bool {
	var out result
	if !decode(text, &out) {
		return false
	}
	run.DIUs = out.UsedDataIntegrationUnits.value
	run.Rows = out.RowsCopied.value
	run.Bytes = out.DataRead.value
	run.CopySeconds = out.CopyDuration.value
	spark := cmp.Or(out.Status.Output.Result, out.Result)
	run.Pool = cmp.Or(plainName.FindString(spark.SparkPool), run.Pool)
	if id := spark.SessionID.value; id != nil {
		run.Session = strconv.FormatFloat(*id, 'f', -1, 64)
	}
	if legs := out.ExecutionDetails; len(legs) > 0 {
		run.QueueSeconds = legs[0].DetailedDurations.QueuingDuration.value
		run.Source = cmp.Or(run.Source, plainName.FindString(legs[0].Source.Type))
		run.Sink = cmp.Or(run.Sink, plainName.FindString(legs[len(legs)-1].Sink.Type))
	}
	readBilling(run, &out)
	run.StartupSeconds = out.RunStatus.ComputeAcquisitionDuration.seconds()
	for name, s := range out.RunStatus.Metrics {
		readSink(run, name, s)
	}
	return true
}

// billingClasses reads a billingReference's activityType, which settles the class of types that no source lists.
var billingClasses = map[string]tariff.Class{
	"datamovement": tariff.Copy, "pipelineactivity": tariff.Pipeline, "externalactivity": tariff.External,
	"executedataflow": tariff.DataFlow,
}

// readBilling adds up the billed quantity. A staged copy has a leg on each of two runtimes, in different units:
// the cloud's DIU-hours are the run's quantity, and the self-hosted hours go beside them.
func readBilling(run *bill.ActivityRun, out *result) {
	var cloud, own *float64
	for _, entry := range out.BillingReference.BillableDuration {
		if entry.Duration.value == nil {
			continue
		}
		switch meter := strings.ToLower(entry.MeterType); {
		case strings.Contains(meter, "selfhosted"):
			own = new(number{own}.or(0) + *entry.Duration.value)
			continue
		case strings.Contains(meter, "vnet"):
			run.Runtime = string(tariff.ManagedVNet)
		case meter == "azureir":
			run.Runtime = string(tariff.Azure)
		case meter == "general", strings.HasSuffix(meter, "optimized"):
			run.Tier = string(tariff.TierOf(meter))
		}
		cloud = new(number{cloud}.or(0) + *entry.Duration.value)
	}
	run.Billed, run.StagedHours = cloud, own
	if cloud == nil && own != nil {
		run.Billed, run.StagedHours, run.Runtime = own, nil, string(tariff.SelfHosted)
	}
	run.BilledAs = string(billingClasses[strings.ToLower(out.BillingReference.ActivityType)])
}

// readSink adds a data flow's sink to its rows, and keeps the slowest.
func readSink(run *bill.ActivityRun, name string, s sink) {
	if s.RowsWritten.value != nil {
		run.Rows = new(number{run.Rows}.or(0) + *s.RowsWritten.value)
	}
	seconds := s.SinkProcessingTime.or(0) / 1000
	var partitions *float64
	for _, stage := range s.Stages {
		if own := stage.Streams[name].TotalPartitions.value; own != nil {
			partitions, seconds = own, max(seconds, stage.Time.or(0)/1000)
		}
	}
	if partitions == nil && len(s.Stages) > 0 {
		for _, stream := range s.Stages[len(s.Stages)-1].Streams {
			if stream.TotalPartitions.or(0) > (number{partitions}).or(0) {
				partitions = stream.TotalPartitions.value
			}
		}
	}
	if seconds > (number{run.SinkSeconds}).or(-1) {
		run.SinkSeconds, run.SinkPartitions = &seconds, partitions
	}
}
