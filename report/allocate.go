package report

import (
	"fmt"
	"slices"

	"spend/internal/analysis/allocation"
	"spend/internal/bill"
	"spend/internal/words"
)

// Allocation shows a month by team, and what no team has yet.
func Allocation(a allocation.Allocation) Result {
	data, shown := a.Rounded(bill.DataPlaces), a.Rounded(a.Currency.Places())
	page := []Block{heading("Teams, "+a.String(), a.Heading), TeamsTable(shown, a.Currency.Figure)}
	if sentence := PoolsSentence(shown); sentence != "" {
		page = append(page, Paragraph(sentence))
	}
	if len(shown.Largest) > 0 {
		largest := Table{Columns: slices.Concat(texts("Largest unallocated", "Resource group"), figures("Cost"))}
		for _, item := range shown.Largest {
			largest.Add(item.Name, item.Group, a.Currency.Figure(item.Cost))
		}
		page = append(page, largest)
	}
	if a.Tag != "" {
		page = append(page,
			Note(fmt.Sprintf("Teams follow the tag %q, since no rules in the settings name them.", a.Tag)))
	} else if len(a.Rows) == 0 && a.Direct.Scope.Teams.ByTag() {
		page = append(page, Note("No tag or rule names a team: add [[clients.ID.teams]] tables to the settings that spend init writes."))
	}
	records := [][]string{{"month", "currency", "basis", "team", "direct", "shared", "cost"}}
	rows := data.Rows
	if !data.Unallocated.IsZero() {
		rows = append(slices.Clone(rows),
			allocation.Row{Team: bill.Team.Blank(), Direct: data.Unallocated, Cost: data.Unallocated})
	}
	for _, row := range rows {
		records = append(records, []string{
			a.Month.String(), string(a.Currency), string(a.Basis), row.Team, datum(row.Direct), datum(row.Shared),
			datum(row.Cost),
		})
	}
	return Result{Page: page, Value: data, Records: records, Warnings: a.Warnings}
}

// TeamsTable lays out an allocation that is rounded already.
func TeamsTable(a allocation.Allocation, money func(bill.Money) string) Table {
	t := Table{Columns: slices.Concat(texts("Team"), figures("Direct", "Shared", "Cost", "Share"))}
	var shared bill.Money
	for _, row := range a.Rows {
		t.Add(row.Team, money(row.Direct), money(row.Shared), money(row.Cost), Percent(row.Cost, a.Cost))
		shared = shared.Add(row.Shared)
	}
	if !a.Unallocated.IsZero() {
		t.Add(bill.Team.Blank(), money(a.Unallocated), "", money(a.Unallocated), Percent(a.Unallocated, a.Cost))
	}
	t.Total = []string{"Total", money(a.Cost.Sub(shared)), money(shared), money(a.Cost), ""}
	return t
}

// PoolsSentence says what the shared cost is made of, or is empty if there is none.
func PoolsSentence(a allocation.Allocation) string {
	how := map[string]string{
		"proportional": "in proportion to the teams' direct cost", "even": "evenly", "weights": "by fixed weights",
	}
	var pools []string
	for _, pool := range a.Pools {
		pools = append(pools, fmt.Sprintf("%s of %s (split %s)", a.Currency.Format(pool.Cost), pool.Name,
			how[pool.Split]))
	}
	if len(pools) == 0 {
		return ""
	}
	return "The shared cost is " + words.And(pools) + "."
}
