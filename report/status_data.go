package report

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"spend/analyze"
	"spend/internal/bill"
)

type statusJSON struct {
	Months       []stockJSON       `json:"months"`
	Restatements []restatementJSON `json:"restatements"`
	History      []activityJSON    `json:"history"`
	Forgotten    []string          `json:"forgotten"`
	Damaged      []bill.Damage     `json:"damaged"`
}

// stockJSON is a month on one basis in one currency. Sets of days are spelled as in "1-9, 12".
type stockJSON struct {
	Month     bill.Month    `json:"month"`
	Basis     bill.Basis    `json:"basis"`
	Currency  bill.Currency `json:"currency"`
	State     bill.State    `json:"state"`
	Thinned   bool          `json:"thinned"`
	Covered   string        `json:"covered"`
	Missing   string        `json:"missing"`
	Unsettled string        `json:"unsettled"`
	AsOf      *bill.Day     `json:"as_of"`
	Lines     int           `json:"lines"`
	Cost      *bill.Money   `json:"cost"`
	Runs      []shareJSON   `json:"runs"`
}

type shareJSON struct {
	Run      string   `json:"run"`
	Location string   `json:"location"`
	Scope    string   `json:"scope"`
	AsOf     bill.Day `json:"as_of"`
	Counted  string   `json:"counted"`
	Lost     string   `json:"lost"`
	LostTo   []string `json:"lost_to"`
}

type restatementJSON struct {
	Month    bill.Month        `json:"month"`
	Basis    bill.Basis        `json:"basis"`
	Currency bill.Currency     `json:"currency"`
	On       bill.Day          `json:"on"`
	Before   bill.Money        `json:"before"`
	After    bill.Money        `json:"after"`
	Meters   []meterChangeJSON `json:"meters"`
}

type meterChangeJSON struct {
	Service string     `json:"service"`
	Meter   string     `json:"meter"`
	Change  bill.Money `json:"change"`
}

type activityJSON struct {
	Month bill.Month `json:"month"`
	Runs  int        `json:"activity_runs"`
}

// statusValue lists the runs that no longer count only when all runs are asked for.
func statusValue(inv analyze.Inventory, allRuns bool) statusJSON {
	v := statusJSON{
		[]stockJSON{}, restatementValues(inv.Restatements), []activityJSON{}, append([]string{}, inv.Forgotten...),
		append([]bill.Damage{}, inv.Damaged...),
	}
	for _, m := range inv.Months {
		stock := stockJSON{
			Month: m.Month, Basis: m.Basis, State: cmp.Or(m.State, "not-loaded"), Thinned: m.Thinned,
			Covered: m.Covered.String(), Missing: m.Missing.String(), Unsettled: m.Unsettled.String(),
			Runs: []shareJSON{},
		}
		for _, s := range m.Runs {
			if allRuns || s.Counted != 0 {
				stock.Runs = append(stock.Runs, shareJSON{
					s.Run, s.Location, s.Scope, s.AsOf, s.Counted.String(), s.Lost.String(),
					append([]string{}, s.LostTo...),
				})
			}
		}
		if m.State == "" {
			v.Months = append(v.Months, stock)
		}
		for _, currency := range m.Currencies() {
			stock.Currency = currency
			stock.AsOf = &m.AsOf
			stock.Lines = m.Lines(currency)
			stock.Cost = new(m.Cost(currency))
			v.Months = append(v.Months, stock)
		}
	}
	for _, month := range slices.Sorted(maps.Keys(inv.Activity)) {
		v.History = append(v.History, activityJSON{month, inv.Activity[month]})
	}
	return v
}

func restatementValues(restatements []bill.Restatement) []restatementJSON {
	values := []restatementJSON{}
	for _, r := range restatements {
		v := restatementJSON{
			r.Month, r.Basis, r.Currency, r.On, bill.MoneyOf(r.Before), bill.MoneyOf(r.After), []meterChangeJSON{},
		}
		for _, m := range r.Meters {
			v.Meters = append(v.Meters, meterChangeJSON{m.Service, m.Meter, bill.MoneyOf(m.Change)})
		}
		values = append(values, v)
	}
	return values
}

func statusRecords(inv analyze.Inventory) [][]string {
	records := [][]string{
		{
			"month", "basis", "currency", "state", "thinned", "covered", "missing", "unsettled", "as_of", "lines",
			"cost", "runs",
		},
	}
	for _, m := range statusValue(inv, false).Months {
		var asOf, cost string
		if m.Cost != nil {
			asOf, cost = m.AsOf.String(), datum(*m.Cost)
		}
		var runs []string
		for _, s := range m.Runs {
			runs = append(runs, s.Run)
		}
		records = append(records, []string{
			m.Month.String(), string(m.Basis), string(m.Currency), string(m.State), strconv.FormatBool(m.Thinned),
			m.Covered, m.Missing, m.Unsettled, asOf, strconv.Itoa(m.Lines), cost, strings.Join(runs, " "),
		})
	}
	return records
}

func runRecords(inv analyze.Inventory) [][]string {
	records := [][]string{{"month", "basis", "run", "as_of", "counted", "lost", "lost_to", "scope", "location"}}
	for _, m := range inv.Months {
		for _, s := range m.Runs {
			records = append(records, []string{
				m.Month.String(), string(m.Basis), s.Run, s.AsOf.String(), s.Counted.String(), s.Lost.String(),
				strings.Join(s.LostTo, " "), s.Scope, s.Location,
			})
		}
	}
	return records
}
