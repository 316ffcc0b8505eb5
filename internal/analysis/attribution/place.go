package attribution

import (
	"maps"
	"slices"
	"strings"

	"spend/internal/bill"
	"spend/internal/tariff"
)

// Stray is run history that could not be matched with one factory or workspace on the bill.
type Stray struct {
	// Resource is as the history spells it; empty when it names none.
	Resource string
	// Ambiguous is set when several on the bill could be meant, and not when none is.
	Ambiguous bool
}

// directory knows the factories and workspaces of a bill.
type directory struct {
	bills map[string]map[tariff.Family]bool
	// known holds the pipelines whose owner the bill or the history names.
	known map[Job]bool
}

// place gives each work the ID of its owner on the bill, and drops the work that has none.
func (s *Source) place(all []work) []work {
	d := directory{map[string]map[tariff.Family]bool{}, map[Job]bool{}}
	for _, c := range s.whole {
		owner := Owner(c.Resource)
		if d.bills[owner] == nil {
			d.bills[owner] = map[tariff.Family]bool{}
		}
		d.bills[owner][c.Family], d.known[Job{owner, c.Pipeline}] = true, true
	}
	uses := map[Job]map[tariff.Family]bool{}
	for i := range all {
		job := all[i].Job
		d.known[job] = true
		if uses[job] == nil {
			uses[job] = map[tariff.Family]bool{}
		}
		for _, c := range all[i].claims() {
			uses[job][c.family] = true
		}
	}
	candidates := map[Job]int{}
	for job, families := range uses {
		owners := d.owners(job, families)
		candidates[job] = len(owners)
		if len(owners) == 1 {
			s.owners[job] = owners[0]
		}
	}
	placed := all[:0]
	for _, w := range all {
		if owner, found := s.owners[w.Job]; found {
			w.Owner = owner
			placed = append(placed, w)
		} else if !w.firing && w.runs > 0 {
			s.strays[Stray{w.Owner, candidates[w.Job] > 1}] += w.runs
		}
	}
	return placed
}

// owners lists those that a pipeline's history could mean. A log may give an ID, a name or nothing.
func (d directory) owners(job Job, uses map[tariff.Family]bool) []string {
	if d.bills[job.Owner] != nil && job.Owner != "" {
		return []string{job.Owner}
	}
	owners := slices.DeleteFunc(slices.Collect(maps.Keys(d.bills)), func(id string) bool {
		return job.Owner != "" && bill.ResourceName(id) != job.Owner
	})
	narrow := func(fits func(id string) bool) {
		if slices.ContainsFunc(owners, fits) {
			owners = slices.DeleteFunc(owners, func(id string) bool { return !fits(id) })
		}
	}
	narrow(func(id string) bool { return d.known[Job{id, job.Pipeline}] })
	narrow(func(id string) bool {
		return slices.ContainsFunc(timedFamilies(), func(f tariff.Family) bool { return uses[f] && d.bills[id][f] })
	})
	if uses[tariff.SparkVCore] && !uses[tariff.CloudMovement] {
		narrow(func(id string) bool { return d.bills[id][tariff.SparkVCore] })
	}
	return owners
}

// OwnerOf returns the factory or workspace on the bill that a pipeline's history belongs to.
func (l *Ledger) OwnerOf(logged, pipeline string) (string, bool) {
	owner, found := l.owners[Job{logged, pipeline}]
	return owner, found
}

// IsFactory tells a Data Factory, which can bill by pipeline, from a Synapse workspace or a version 1 factory.
func IsFactory(owner string) bool {
	return strings.Contains(owner, "/microsoft.datafactory/factories/")
}
