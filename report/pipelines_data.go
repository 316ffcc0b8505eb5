package report

import (
	"slices"
	"strconv"

	"spend/analyze/platform"
	"spend/internal/bill"
	"spend/internal/tariff"
)

// unattributedValue stands in a CSV's pipeline column for cost that has none.
const unattributedValue = "(unattributed)"

type pipelineJSON struct {
	Resource     string          `json:"resource"`
	Pipeline     string          `json:"pipeline"`
	Activity     *string         `json:"activity,omitempty"`
	Type         *string         `json:"type,omitempty"`
	Caller       *string         `json:"caller,omitempty"`
	Trigger      *string         `json:"trigger,omitempty"`
	Table        *string         `json:"table,omitempty"`
	Cost         bill.Money      `json:"cost"`
	Method       platform.Method `json:"method"`
	Estimated    bill.Money      `json:"estimated"`
	Previous     *bill.Money     `json:"previous"`
	Change       *bill.Money     `json:"change"`
	Runs         *platform.Runs  `json:"runs"`
	PreviousRuns *platform.Runs  `json:"previous_runs"`
}

type remainderJSON struct {
	Resource string          `json:"resource"`
	Cost     bill.Money      `json:"cost"`
	Reason   platform.Reason `json:"reason"`
	Families []tariff.Family `json:"families"`
	Days     int             `json:"days"`
	Why      string          `json:"why"`
	Fix      string          `json:"fix"`
}

type pipelinesJSON struct {
	comparisonJSON
	By             string          `json:"by"`
	Billed         bill.Money      `json:"billed"`
	PreviousBilled *bill.Money     `json:"previous_billed"`
	Unattributed   bill.Money      `json:"unattributed"`
	Rows           []pipelineJSON  `json:"rows"`
	Rest           bill.Money      `json:"rest"`
	Remainder      []remainderJSON `json:"remainder"`
	ListPrices     bool            `json:"list_prices"`
}

func pipelinesValue(a platform.Attribution) pipelinesJSON {
	v := pipelinesJSON{
		comparisonValue(a.Comparison), "pipeline", a.Billed, previousBilled(a), a.Unattributed, []pipelineJSON{},
		a.Rest, []remainderJSON{}, a.Listed,
	}
	if a.ByActivity {
		v.By = "activity"
	} else if a.Group != "" {
		v.By = string(a.Group)
	}
	for _, r := range a.Rows {
		row := pipelineJSON{
			r.Resource, r.Pipeline, nil, nil, nil, nil, nil, r.Cost, r.Method, r.Estimated, r.Previous,
			r.Change(), r.Runs,
			r.PreviousRuns,
		}
		if a.ByActivity {
			row.Activity, row.Type = &r.Activity, &r.Type
		}
		switch a.Group {
		case platform.ByCaller:
			row.Caller = &r.Group
		case platform.ByTrigger:
			row.Trigger = &r.Group
		case platform.ByTable:
			row.Table = &r.Group
		}
		v.Rows = append(v.Rows, row)
	}
	for _, r := range a.Remainder {
		why, fix := remainderWords(r)
		v.Remainder = append(v.Remainder, remainderJSON{r.Resource, r.Cost, r.Reason, r.Families, r.Days, why, fix})
	}
	return v
}

// pipelinesRecords has lines for the remainder and no total, so that the cost column sums to what was billed.
func pipelinesRecords(a platform.Attribution) [][]string {
	header := slices.Concat(comparisonHeader, []string{
		"resource", "pipeline", "activity", "type", "cost", "method", "reason", "estimated", "previous", "change",
	})
	for _, prefix := range []string{"", "previous_"} {
		header = append(header, prefix+"runs", prefix+"failed", prefix+"typical_seconds", prefix+"cost_per_run",
			prefix+"failed_cost")
	}
	if a.Group != "" {
		header = append(header, string(a.Group))
	}
	records := [][]string{header}
	add := func(cells ...string) {
		record := append(comparisonRecord(a.Comparison), cells...)
		records = append(records, append(record, make([]string, len(header)-len(record))...))
	}
	for _, r := range a.Rows {
		cells := []string{
			r.Resource, r.Pipeline, r.Activity, r.Type, datum(r.Cost), string(r.Method), "", datum(r.Estimated), "", "",
		}
		if r.Previous != nil {
			cells[8], cells[9] = datum(*r.Previous), datum(*r.Change())
		}
		cells = slices.Concat(cells, runsRecord(r.Runs), runsRecord(r.PreviousRuns))
		if a.Group != "" {
			cells = append(cells, r.Group)
		}
		add(cells...)
	}
	if a.Others > 0 {
		add("", restValue, "", "", datum(a.Rest))
	}
	for _, r := range a.Remainder {
		add(r.Resource, unattributedValue, "", "", datum(r.Cost), "", string(r.Reason))
	}
	return records
}

func runsRecord(r *platform.Runs) []string {
	if r == nil {
		return make([]string, 5)
	}
	return []string{
		strconv.Itoa(r.Count), strconv.Itoa(r.Failed), strconv.FormatFloat(r.Seconds, 'f', -1, 64), datum(r.Each),
		datum(r.FailedCost),
	}
}
