package demo

import (
	"fmt"
	"path"
	"strings"
	"time"

	"spend/internal/bill"
	"spend/internal/tariff"
)

const (
	bytesPerRow = 180
	// migrationRate is bytes a second at 256 DIUs.
	migrationRate = 1 << 30
	// A data flow waits for its cluster and works a while before its sink starts.
	flowStartup = 150 * time.Second
	flowWork    = 30 * time.Second
)

// history makes a month's activity runs as a Log Analytics download. Synapse's table has no inputs or outputs.
func (s service) history(month bill.Month) ([]file, error) {
	headings := strings.Fields(
		"_ResourceId PipelineName PipelineRunId ActivityName ActivityRunId ActivityType Status Start End")
	if !s.synapse {
		headings = append(headings, "Input", "Output")
	}
	t, id := newTable(headings), strings.ToLower(s.id())
	for day := month.First(); day <= min(month.Last(), s.logged.Last); day++ {
		for _, p := range s.pipelines {
			for r := range p.runs(day) {
				status := "Succeeded"
				if r.failed {
					status = "Failed"
				}
				input, output := r.details()
				row := []string{
					id, p.name, r.pipelineRun.guid(), r.name, r.id.guid(), r.kind, status,
					r.start.Format(time.RFC3339), r.start.Add(r.length).Format(time.RFC3339), input, output,
				}
				t.add(row[:len(headings)]...)
			}
		}
	}
	content, err := t.finish()
	return []file{{path.Join(runsFolder, s.name, month.String()+".csv.gz"), content}}, err
}

// details gives the parts of a run's input and output that bear on its cost.
func (r run) details() (input, output string) {
	class, _ := tariff.ClassOf(r.kind)
	billing := func(meterType, unit string) string {
		return fmt.Sprintf(`"billingReference":{"billableDuration":[{"meterType":"%s","duration":%v,"unit":"%s"}]}`,
			meterType, float64(r.billed(class))/float64(time.Hour), unit)
	}
	switch class {
	case tariff.Copy:
		input = `{"source":{"type":"` + r.source.format + `Source"},"sink":{"type":"` + r.sink.format + `Sink"}}`
		length := int64(r.length / time.Second)
		moved := fmt.Sprintf(`"dataRead":%d,"rowsCopied":%d,"copyDuration":%d`, r.rows*bytesPerRow, r.rows, length)
		if r.source.format == "Binary" {
			moved = fmt.Sprintf(`"dataRead":%d,"copyDuration":%d`, length*migrationRate, length)
		}
		if r.runtime == tariff.SelfHosted {
			return input, fmt.Sprintf(`{%s,%s}`, moved, billing("SelfhostedIR", "Hours"))
		}
		return input, fmt.Sprintf(`{%s,"usedDataIntegrationUnits":%d,%s}`, moved, r.units,
			billing("AzureIR", "DIUHours"))
	case tariff.DataFlow:
		partitions := 1
		if bill.DayOf(r.start) >= tuningDay {
			partitions = 8
		}
		sink := fmt.Sprintf(
			`{"rowsWritten":%d,"sinkProcessingTime":%d,"stages":[{"streams":{"ledger":{"totalPartitions":%d}}}]}`,
			r.rows, (r.length - flowStartup - flowWork).Milliseconds(), partitions)
		return fmt.Sprintf(`{"compute":{"computeType":"General","coreCount":%d}}`, r.units),
			fmt.Sprintf(`{"runStatus":{"computeAcquisitionDuration":%d,"metrics":{"ledger":%s}},%s}`,
				flowStartup.Milliseconds(), sink, billing("Data Flow", "coreHour"))
	case tariff.Control:
		return "{}", "{}"
	default:
		return "{}", "{" + billing("AzureIR", "Hours") + "}"
	}
}
