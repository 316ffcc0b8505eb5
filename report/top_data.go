package report

import (
	"slices"
	"strconv"

	"spend/analyze"
	"spend/internal/bill"
)

// restValue stands in a CSV's key column for all rows below the limit.
const restValue = "(everything else)"

// comparisonJSON names the periods of an answer. Those of the earlier one are null when there is none.
type comparisonJSON struct {
	Month bill.Month  `json:"month"`
	Vs    *bill.Month `json:"vs"`
	analyze.Heading
	Complete       bool         `json:"complete"`
	Period         *bill.Period `json:"period"`
	PreviousPeriod *bill.Period `json:"previous_period"`
}

func comparisonValue(c analyze.Comparison) comparisonJSON {
	v := comparisonJSON{Month: c.Month, Heading: c.Heading, Complete: c.Complete}
	if c.Period.Len() > 0 {
		v.Period = &c.Period
	}
	if c.Compared {
		v.Vs, v.PreviousPeriod = new(c.Before.Last.Month()), &c.Before
	}
	return v
}

// comparisonHeader and comparisonRecord open each line of a CSV, which would otherwise not say what it is about.
var comparisonHeader = []string{"month", "from", "to", "previous_from", "previous_to", "complete", "currency", "basis"}

func comparisonRecord(c analyze.Comparison) []string {
	record := []string{
		c.Month.String(), c.Period.First.String(), c.Period.Last.String(), "", "", strconv.FormatBool(c.Complete),
		string(c.Currency), string(c.Basis),
	}
	if c.Compared {
		record[3], record[4] = c.Before.First.String(), c.Before.Last.String()
	}
	return record
}

type amountsJSON struct {
	Cost     bill.Money       `json:"cost"`
	Previous *bill.Money      `json:"previous"`
	Change   *bill.Money      `json:"change"`
	Effects  *analyze.Effects `json:"effects"`
}

type rowJSON struct {
	Key   analyze.Key `json:"key"`
	Label string      `json:"label"`
	amountsJSON
	Flagged bool            `json:"flagged"`
	Reason  string          `json:"reason"`
	Driver  *analyze.Driver `json:"driver"`
}

type topJSON struct {
	comparisonJSON
	By []bill.Dimension `json:"by"`
	amountsJSON
	MonthlySaving *bill.Money     `json:"monthly_saving"`
	Events        []analyze.Event `json:"events"`
	Remainder     *bill.Money     `json:"remainder"`
	Rows          []rowJSON       `json:"rows"`
	Rest          *rowJSON        `json:"rest"`
}

func topValue(m analyze.Movers) topJSON {
	value := func(row analyze.Row) rowJSON {
		v := rowJSON{row.Key, row.Label, amountsJSON{Cost: row.Cost}, row.Flagged, Reason(row), row.Driver}
		if m.Compared {
			v.Previous, v.Change, v.Effects = &row.Previous, &row.Change, &row.Effects
		}
		return v
	}
	top := topJSON{
		comparisonJSON: comparisonValue(m.Comparison), By: m.By, amountsJSON: value(m.Total).amountsJSON,
		MonthlySaving: m.MonthlySaving, Events: append([]analyze.Event{}, m.Events...), Rows: []rowJSON{},
	}
	if m.Compared {
		top.Remainder = new(m.Remainder())
	}
	for _, row := range m.Rows {
		top.Rows = append(top.Rows, value(row))
	}
	if m.Rest != nil {
		top.Rest = new(value(*m.Rest))
	}
	return top
}

// topRecords has no total, so that a column can be summed.
func topRecords(m analyze.Movers) [][]string {
	by := analyze.KeyDimensions(m.By)
	header := slices.Concat(comparisonHeader, dimensionHeader(by), []string{"cost", "previous", "change", "flagged"})
	for _, share := range m.Total.Effects.List() {
		header = append(header, string(share.Effect))
	}
	records := [][]string{header}
	for _, row := range withRest(m) {
		compared := func(amount bill.Money) string {
			if !m.Compared {
				return ""
			}
			return datum(amount)
		}
		record := slices.Concat(comparisonRecord(m.Comparison), keyRecord(row.Key, by),
			[]string{datum(row.Cost), compared(row.Previous), compared(row.Change), strconv.FormatBool(row.Flagged)})
		for _, share := range row.Effects.List() {
			record = append(record, compared(share.Amount))
		}
		records = append(records, record)
	}
	return records
}

func dimensionHeader(by []bill.Dimension) (names []string) {
	for _, d := range by {
		names = append(names, string(d))
	}
	return names
}

func keyRecord(key analyze.Key, by []bill.Dimension) []string {
	record := make([]string, len(by))
	for i, d := range by {
		record[i] = key.Part(d).Value
	}
	if key == nil {
		record[0] = restValue
	}
	return record
}
