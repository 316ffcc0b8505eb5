package tariff

import (
	"maps"
	"slices"
	"strings"
)

// ActivityTypes lists the activity types of Data Factory and Synapse, as their definitions spell them.
func ActivityTypes() []string {
	return strings.Fields(`Copy Lookup GetMetadata Delete Script Validation ExecuteDataFlow ExecuteWranglingDataflow
		SqlServerStoredProcedure SqlPoolStoredProcedure WebActivity WebHook AzureFunctionActivity Custom
		DatabricksNotebook DatabricksJob DatabricksSparkJar DatabricksSparkPython SynapseNotebook SparkJob
		HDInsightHive HDInsightPig HDInsightMapReduce HDInsightSpark HDInsightStreaming DataLakeAnalyticsU-SQL
		AzureDataExplorerCommand AzureMLExecutePipeline AzureMLBatchExecution AzureMLUpdateResource ExecuteSSISPackage
		ForEach Until IfCondition Switch ExecutePipeline Wait SetVariable AppendVariable Filter Fail`)
}

// Meters lists the meters that have a list price, in order of name.
func Meters() []Meter {
	return slices.SortedFunc(maps.Keys(ListPrices()), func(a, b Meter) int {
		return strings.Compare(a.String(), b.String())
	})
}

// String names a meter by its family, and by its runtime or tier unless that is the usual one:
// "orchestration/self-hosted".
func (m Meter) String() string {
	switch {
	case m.Tier != "" && m.Tier != General:
		return string(m.Family) + "/" + string(m.Tier)
	case m.Runtime != "" && m.Runtime != Azure && m.Family != SelfHostedMovement:
		return string(m.Family) + "/" + string(m.Runtime)
	}
	return string(m.Family)
}

// Unit names what the meter's quantity counts.
func (m Meter) Unit() string { return m.Family.Unit(m.Runtime) }

// AtOnce gives how many activities of a class one managed VNet node serves at a time.
func (c Class) AtOnce() int64 {
	if c == External {
		return 800
	}
	return 50
}
