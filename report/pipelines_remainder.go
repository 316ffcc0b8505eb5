package report

import (
	"fmt"
	"slices"

	"spend/analyze/platform"
	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/internal/words"
)

// mostOwners bounds the factories and workspaces that one reason names.
const mostOwners = 4

// Unattributed explains the cost that has no pipeline, an item for each reason. Its details are where and what to do.
// Give it rounded figures.
func Unattributed(a platform.Attribution) (items Items) {
	var reasons []platform.Reason
	parts := map[platform.Reason][]platform.Remainder{}
	for _, r := range a.Remainder {
		if r.Cost.IsZero() {
			continue
		}
		parts[r.Reason] = append(parts[r.Reason], r)
		if len(parts[r.Reason]) == 1 {
			reasons = append(reasons, r.Reason)
		}
	}
	for _, reason := range reasons {
		var all platform.Remainder
		var places []string
		for _, r := range parts[reason] {
			all.Reason, all.Cost, all.IsFactory = reason, all.Cost.Add(r.Cost), all.IsFactory || r.IsFactory
			all.Families = append(all.Families, r.Families[0])
			places = append(places, remainderPlace(r, a, len(parts[reason]) > 1))
		}
		if len(places) > mostOwners+1 {
			places = append(places[:mostOwners], fmt.Sprint(len(places)-mostOwners, " more"))
		}
		why, fix := remainderWords(all)
		items = append(items, Item{
			a.Currency.Format(all.Cost) + ": " + why, []string{"In " + words.And(places) + ".", fix},
		})
	}
	return items
}

func remainderPlace(r platform.Remainder, a platform.Attribution, withCost bool) string {
	place := bill.ResourceName(r.Resource)
	if place == "" {
		place = "no resource"
	}
	var facts []string
	if withCost {
		facts = append(facts, a.Currency.Format(r.Cost))
	}
	if r.Reason == platform.NoHistory && r.Days < a.Period.Len() {
		facts = append(facts, "on "+words.Count(r.Days, "day"))
	} else if r.Reason != platform.NoHistory && r.Reason != platform.Triggers {
		facts = append(facts, map[bool]string{true: "mostly "}[len(r.Families) > 1]+string(r.Families[0]))
	}
	switch len(facts) {
	case 0:
		return place
	case 1:
		return place + " (" + facts[0] + ")"
	}
	return place + " (" + facts[0] + ", " + facts[1] + ")"
}

// remainderWords gives the reason for a remainder, and how to close it.
func remainderWords(r platform.Remainder) (why, fix string) {
	switch r.Reason {
	case platform.NoHistory:
		fix = "Load the activity runs of those days with spend ingest"
		if r.IsFactory {
			fix += ". A factory can also bill by pipeline from now on: see Manage > Factory settings in Data Factory Studio"
		}
		return "no run history is loaded", fix + "."
	case platform.Unexplained:
		fix = "Check that the history has every pipeline and every page. Debug runs are billed, and are not in it."
		if slices.Contains(r.Families, tariff.DataFlowVCore) {
			fix += " Nor is a data flow cluster's idle time."
		}
		if slices.Contains(r.Families, tariff.SparkVCore) {
			fix += " Nor are Spark sessions started by hand."
		}
		return "billed beyond what the loaded runs used", fix
	case platform.FactoryLines:
		return "left on the factory by a bill that names pipelines",
			"Azure leaves debug runs there, and data flows on a runtime with a time to live. Load activity runs with spend ingest to divide the data flows."
	case platform.Sessions:
		return "Spark applications that no loaded pipeline run started",
			"These are sessions started by hand, unless some activity runs are missing. A shorter session timeout lowers their cost."
	case platform.Triggers:
		return "billed to triggers",
			"A trigger can start several pipelines, so this stays apart. It falls when they fire less often."
	case platform.NotUsage:
		return "purchases and refunds",
			"No run causes these. Add --basis amortized to spread a reservation over the runs that used it."
	default:
		return "meters that no run causes", "These belong to the factory as a whole, so there is nothing more to load."
	}
}
