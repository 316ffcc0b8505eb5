package ingest

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"spend/internal/bill"
	"spend/internal/receipt"
	"spend/internal/store"
)

// checkSources keeps a source with nothing to load, which is most often a wrong path, from passing for a quiet night.
func (j *job) checkSources() {
	for _, root := range j.roots {
		useful := slices.ContainsFunc(j.receipt.Refused, func(s receipt.Skip) bool { return within(root, s.Location) })
		otherData := false
		for location, seen := range j.seen {
			if useful {
				break
			}
			if seen.Outcome != store.Stray && seen.Outcome != store.Refused && within(root, location) {
				otherData, useful = true, seen.Outcome != store.NotCosts
			}
		}
		switch {
		case useful:
		case otherData:
			j.receipt.Warnings = append(j.receipt.Warnings,
				root+" holds no cost data: export actual, amortized or FOCUS cost")
		default:
			j.refuse(root, fmt.Errorf("%s: %w", root, errOnlyStrays))
		}
	}
}

var errOnlyStrays = errors.New(
	"none of its files is a cost export or run history: check the path, or name one file to hear why it is not")

// checkPrepaid warns of usage whose cost is nowhere in the store.
func (j *job) checkPrepaid() {
	months := slices.DeleteFunc(j.prepaid, func(month bill.Month) bool {
		return find(j.writer.Months(),
			store.Month{Coverage: bill.Coverage{Basis: bill.Amortized, Month: month}}).Files != nil
	})
	if len(months) > 0 {
		j.receipt.Warnings = append(j.receipt.Warnings,
			fmt.Sprintf("usage under a reservation or savings plan has no cost in %s, "+
				"as that was bought at another time or scope: ingest an amortized or FOCUS export to see what the usage costs",
				bill.Period{First: slices.Min(months).First(), Last: slices.Max(months).Last()}))
	}
}

// checkPieces warns when one loose file replaces another, since nothing tells two copies of a bill from two pieces of
// it.
func (j *job) checkPieces() {
	loose := map[string]string{}
	for _, run := range j.runs {
		if !hasScope(run) && !fromHub(run) && rangeFolder(run.Location) == "" {
			loose[run.ID] = path.Base(run.Location)
		}
	}
	for _, r := range j.receipt.Replaced {
		at := slices.IndexFunc(r.By, func(id string) bool { return loose[id] != "" && loose[id] != loose[r.Run] })
		if at >= 0 && loose[r.Run] != "" {
			j.receipt.Warnings = append(j.receipt.Warnings,
				fmt.Sprintf("%s is taken for a newer copy of %s, and replaces it where they overlap in %s (%s): "+
					"if they are pieces of one export, forget them and load them as part_0_0001.csv and part_1_0001.csv of one folder",
					loose[r.By[at]], loose[r.Run], r.Month, r.Days))
		}
	}
}
