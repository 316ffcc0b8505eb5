package ingest

import (
	"cmp"
	"context"
	"slices"

	"spend/ingest/internal/winner"
	"spend/internal/bill"
	"spend/internal/store"
)

// abandonedAfter is how many days an export may fall behind the others before it stops holding its month open.
const abandonedAfter = 35

// entry is one run's segment of a month.
type entry struct {
	run *store.Run
	*store.Segment
	winner.Verdict
}

// months works out each month's coverage, by basis and then oldest first.
func (b *books) months(ctx context.Context, verdicts map[*store.Segment]winner.Verdict) ([]store.Month, error) {
	var entries []entry
	lastCovered, lastMade := map[bill.Basis]bill.Day{}, map[bill.Basis]bill.Day{}
	for run, s := range b.segments() {
		if len(s.Files) > 0 {
			entries = append(entries, entry{run, s, verdicts[s]})
			lastCovered[s.Basis] = max(lastCovered[s.Basis], run.Period.Last)
			lastMade[s.Basis] = max(lastMade[s.Basis], bill.DayOf(run.AsOf))
		}
	}
	order := func(a, b entry) int { return cmp.Or(cmp.Compare(a.Basis, b.Basis), cmp.Compare(a.Month, b.Month)) }
	slices.SortStableFunc(entries, order)
	var months []store.Month
	for len(entries) > 0 {
		n := 1
		for n < len(entries) && order(entries[0], entries[n]) == 0 {
			n++
		}
		basis := entries[0].Basis
		if m := cover(entries[:n], lastCovered[basis], lastMade[basis]); len(m.Files) > 0 {
			if err := b.total(ctx, &m, entries[:n]); err != nil {
				return nil, err
			}
			months = append(months, m)
		}
		entries = entries[n:]
	}
	return months, nil
}

// cover describes one month from its entries, oldest run first.
func cover(entries []entry, lastCovered, lastMade bill.Day) store.Month {
	month := entries[0].Month
	m := store.Month{
		Coverage: bill.Coverage{Basis: entries[0].Basis, Month: month, Latest: lastCovered <= month.Last()},
	}
	var abandoned bill.Days
	for _, e := range entries {
		share := e.share()
		m.Runs = append(m.Runs, share)
		if share.Counted == 0 {
			continue
		}
		m.Files = append(m.Files, e.Counted()...)
		m.Covered |= e.run.Covers(e.Basis, month) | share.Counted
		// Lines dated after all that any run covers are the first of their days, not the whole.
		m.Unsettled |= share.Counted & bill.Period{First: lastCovered + 1, Last: month.Last()}.In(month)
		m.AsOf = max(m.AsOf, share.AsOf)
		m.Monthly = m.Monthly || e.run.Monthly || e.Thinned
		m.Thinned = m.Thinned || e.Thinned
		m.Summary = m.Summary || e.run.Summary
		if unsettled := unsettledDays(e.run, lastCovered).In(month) & e.Held; lastMade-share.AsOf > abandonedAfter {
			abandoned |= unsettled
		} else {
			m.Unsettled |= unsettled
		}
	}
	// An abandoned export still holds the month open if no other run reaches past it.
	if abandoned != 0 && abandoned.Span(month).Last >= m.Covered.Span(month).Last {
		m.Unsettled |= abandoned
	}
	return m
}

// unsettledDays returns the days for which usage was still arriving when a run was made.
func unsettledDays(run *store.Run, lastCovered bill.Day) bill.Period {
	last := run.Period.Last
	switch {
	case !run.Submitted.IsZero():
		return bill.Period{First: bill.DayOf(run.Submitted) - 1, Last: last}
	case fromHub(run) && run.Period.Has(bill.DayOf(run.Modified)-1): // a hub writes its files as the export arrives
		return bill.Period{First: bill.DayOf(run.Modified) - 1, Last: last}
	case (last == lastCovered || run.Monthly) && last != last.Month().Last():
		return bill.Period{First: last, Last: last}
	}
	return bill.Period{First: last + 1, Last: last}
}

func (e entry) share() bill.Share {
	share := bill.Share{Run: e.run.ID, Location: e.run.Location, Schedule: e.run.Schedule, AsOf: bill.DayOf(e.run.AsOf)}
	if hasScope(e.run) {
		share.Scope = e.run.Scope
	}
	for _, h := range e.Holdings {
		share.Counted, share.Lost = share.Counted|h.Live, share.Lost|h.Days&^h.Live
	}
	for _, taker := range e.Takers {
		share.LostTo = append(share.LostTo, taker.ID)
	}
	slices.Sort(share.LostTo)
	return share
}

// total fills in the month's subtotals, summing its files only if they have changed.
func (b *books) total(ctx context.Context, m *store.Month, entries []entry) (err error) {
	if known := find(b.writer.Months(), *m); slices.Equal(known.Files, m.Files) {
		m.Subtotals = slices.Clone(known.Subtotals)
	} else if b.damaged(m.Files) {
		m.Subtotals, m.Files = slices.Clone(known.Subtotals), append(m.Files, store.Pending)
	} else if m.Subtotals, err = b.writer.Subtotals(ctx, m.Files); err != nil {
		return err
	}
	covered := map[string]bill.Days{}
	for _, e := range entries {
		days := e.run.Covers(m.Basis, m.Month)
		for _, h := range e.Holdings {
			if h.Live != 0 {
				covered[h.Subscription] |= days | h.Live
			}
		}
	}
	for i, s := range m.Subtotals {
		m.Subtotals[i].Covered = covered[s.Subscription]
	}
	return nil
}

// find returns the entry of months with the same basis and month as like, or the zero Month.
func find(months []store.Month, like store.Month) store.Month {
	at := slices.IndexFunc(months, func(m store.Month) bool { return m.Basis == like.Basis && m.Month == like.Month })
	if at >= 0 {
		return months[at]
	}
	return store.Month{}
}
