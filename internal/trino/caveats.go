package trino

import (
	"cmp"
	"fmt"
	"slices"

	"spend/internal/bill"
	"spend/internal/words"
)

// Caveats says what would make a total over several clients mislead.
func (e *Engine) Caveats(basis bill.Basis, period bill.Period) (caveats []string) {
	var before []clientMonth
	without := clientsOf(e.months)
	for i, group := range byMonth(e.months) {
		all := e.coverage[i]
		if all.Basis != basis {
			continue
		}
		if period.In(all.Month) != 0 {
			caveats = slices.Concat(caveats, shared(group), absent(before, group), short(all, group))
		}
		before, without = group, except(without, group)
	}
	if len(without) > 0 {
		caveats = append(caveats, fmt.Sprintf("no %s cost is published for %s, so the total is too low", basis,
			named(without)))
	}
	return caveats
}

// absent names the clients that a month lacks and the one before had.
func absent(before, group []clientMonth) []string {
	gone := except(clientsOf(before), group)
	if len(gone) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s is not published for %s, though %s is, so the total falls without any saving",
		group[0].Coverage.Month.Name(), named(gone), before[0].Coverage.Month.Name())}
}

// short names the clients that lack days which others have.
func short(all bill.Coverage, group []clientMonth) (caveats []string) {
	var lacking, late []string
	for _, m := range group {
		switch lacks := all.Covered &^ m.Coverage.Covered; {
		case lacks&^all.Unsettled != 0:
			lacking = append(lacking, m.client)
		case lacks != 0:
			late = append(late, m.client)
		}
	}
	if len(lacking) > 0 {
		caveats = append(caveats, fmt.Sprintf("some days of %s are not published for %s, so the total is too low",
			all.Month.Name(), named(lacking)))
	}
	if len(late) > 0 {
		caveats = append(caveats,
			fmt.Sprintf("the latest days of %s are not yet published for %s, so they are left out for all",
				all.Month.Name(), named(late)))
	}
	return caveats
}

// shared names the pairs of clients that hold charges of one subscription for the same days.
func shared(group []clientMonth) []string {
	type holder struct {
		client string
		days   bill.Days
	}
	var warnings []string
	holders, told := map[string][]holder{}, map[[2]string]bool{}
	for _, m := range group {
		for _, s := range m.Coverage.Subtotals {
			for _, h := range holders[s.Subscription] {
				pair := [2]string{h.client, m.client}
				if s.Subscription != "" && h.client != m.client && h.days&s.Charged != 0 && !told[pair] {
					told[pair] = true
					warnings = append(warnings,
						fmt.Sprintf(
							"clients %s and %s both hold subscription %s in %s, so a total over both counts it twice",
							h.client, m.client, cmp.Or(s.Name, s.Subscription), m.Coverage.Month.Name()))
				}
			}
			holders[s.Subscription] = append(holders[s.Subscription], holder{m.client, s.Charged})
		}
	}
	return warnings
}

// clientsOf takes months that are in order of client.
func clientsOf(months []clientMonth) (clients []string) {
	for _, m := range months {
		clients = append(clients, m.client)
	}
	return slices.Compact(clients)
}

func except(clients []string, group []clientMonth) []string {
	present := clientsOf(group)
	return slices.DeleteFunc(clients, func(client string) bool { return slices.Contains(present, client) })
}

func named(clients []string) string {
	const most = 5
	switch {
	case len(clients) == 1:
		return "client " + clients[0]
	case len(clients) > most:
		clients = append(clients[:most:most], fmt.Sprint(len(clients)-most, " more"))
	}
	return "clients " + words.And(clients)
}
