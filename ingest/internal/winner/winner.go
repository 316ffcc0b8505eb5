// Package winner decides which lines count when runs overlap. The outcome depends only on the set of runs,
// never on the order in which they arrived.
package winner

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"spend/internal/bill"
	"spend/internal/store"
)

// Compare orders runs oldest first.
func Compare(a, b *store.Run) int {
	return cmp.Or(a.AsOf.Compare(b.AsOf), a.Modified.Compare(b.Modified), cmp.Compare(a.Sequence, b.Sequence),
		cmp.Compare(a.ID, b.ID))
}

// Verdict is how a segment fared.
type Verdict struct {
	// Takers are the runs that were next to take the lines that it lost.
	Takers []*store.Run
	// Held has the days, with or without lines, on which it is still the source for some of its usage.
	Held bill.Days
}

// Decide sets every holding's live days.
func Decide(runs []*store.Run) map[*store.Segment]Verdict {
	newestFirst := slices.SortedFunc(slices.Values(runs), func(a, b *store.Run) int { return Compare(b, a) })
	verdicts := map[*store.Segment]Verdict{}
	for _, basis := range []bill.Basis{bill.Actual, bill.Amortized} {
		b := board{}
		for _, run := range newestFirst {
			if !slices.Contains(run.Bases, basis) {
				continue
			}
			for i := range run.Segments {
				if segment := &run.Segments[i]; segment.Basis == basis {
					verdicts[segment] = b.judge(run, segment)
				}
			}
			b.stake(run, basis)
		}
	}
	return verdicts
}

// Superseded reports whether newer runs of the same scope cover all of a run's days.
// Such a run has no say at all, so it need not be fetched.
func Superseded(run *store.Run, runs []*store.Run) bool {
	if run.Scope == "" || len(run.Bases) == 0 {
		return false
	}
	for _, basis := range run.Bases {
		for _, month := range run.Period.Months() {
			left := run.Period.In(month)
			for _, other := range runs {
				if other.Scope == run.Scope && other.Period.Overlaps(run.Period) &&
					(run.UsageOnly || !other.UsageOnly) && Compare(other, run) > 0 {
					left &^= other.Covers(basis, month)
				}
			}
			if left != 0 {
				return false
			}
		}
	}
	return true
}

// board holds what the runs seen so far, which are the newer ones, have taken.
type board map[ground][]stake

// ground is what a run can take in a month: a whole scope, or one owner's lines.
type ground struct {
	month bill.Month
	scope string
	owner store.Owner
}

type stake struct {
	run  *store.Run
	days bill.Days
	// profiles are the billing profiles of the lines behind the stake; "" is an unknown one.
	profiles []string
}

// competes is false between two different, known billing profiles: a subscription can move mid-month.
func (s stake) competes(profile string) bool {
	return profile == "" || slices.Contains(s.profiles, "") || slices.Contains(s.profiles, profile)
}

// ownerGround leaves out account and profile, which not every layout gives.
func ownerGround(month bill.Month, o store.Owner) ground {
	return ground{
		month: month, owner: store.Owner{Subscription: o.Subscription, ResourceGroup: o.ResourceGroup, Usage: o.Usage},
	}
}

// stake records the run's claims, on the days that newer runs of its scope have left it.
func (b board) stake(run *store.Run, basis bill.Basis) {
	var profiles []string
	// lines holds each owner's days with lines, month by month.
	lines := map[store.Owner]map[bill.Month]bill.Days{}
	for _, segment := range run.Segments {
		for _, h := range segment.Holdings {
			if segment.Basis != basis {
				break
			}
			if lines[h.Owner] == nil {
				lines[h.Owner] = map[bill.Month]bill.Days{}
			}
			lines[h.Owner][segment.Month] = h.Days
			if !slices.Contains(profiles, h.Profile) {
				profiles = append(profiles, h.Profile)
			}
		}
	}
	for _, month := range run.Period.Months() {
		covered, open := run.Covers(basis, month), run.Period.In(month)
		scope := ground{month: month, scope: run.Scope}
		for _, newer := range b[scope] {
			if run.UsageOnly || !newer.run.UsageOnly {
				open &^= newer.days
			}
		}
		b[scope] = append(b[scope], stake{run, covered, profiles})
		for owner, charged := range lines {
			if g, days := ownerGround(month, owner), (covered|charged[month])&open; days != 0 {
				b[g] = append(b[g], stake{run, days, []string{owner.Profile}})
			}
		}
	}
}

// judge sets a segment's live days.
func (b board) judge(run *store.Run, segment *store.Segment) Verdict {
	var verdict Verdict
	month := segment.Month
	before := bill.Period{First: month.First(), Last: run.Period.First - 1}.In(month)
	after := bill.Period{First: run.Period.Last + 1, Last: month.Last()}.In(month)
	for i := range segment.Holdings {
		h := &segment.Holdings[i]
		left := month.Days()
		stakes := slices.Concat(b.against(run, month, h.Owner),
			b.againstStrays(run, run.Period.First, h.Days&before, h.Owner),
			b.againstStrays(run, run.Period.Last, h.Days&after, h.Owner))
		slices.SortFunc(stakes, func(a, b stake) int { return Compare(a.run, b.run) })
		for _, s := range stakes {
			if h.Days&left&s.days != 0 && !slices.Contains(verdict.Takers, s.run) {
				verdict.Takers = append(verdict.Takers, s.run)
			}
			left &^= s.days
		}
		h.Live = h.Days & left
		if h.Usage && h.Live != 0 {
			verdict.Held |= left & run.Period.In(month)
		}
	}
	return verdict
}

// against returns the stakes that beat an older run's lines of one owner.
func (b board) against(run *store.Run, month bill.Month, o store.Owner) []stake {
	var stakes []stake
	for _, s := range b[ownerGround(month, o)] {
		if s.competes(o.Profile) && !aboutOthers(run, s.run) &&
			(o.Subscription != "" || !apart(run.Scope, s.run.Scope)) {
			stakes = append(stakes, s)
		}
	}
	for _, s := range b[ground{month: month, scope: run.Scope}] {
		if o.Usage || !s.run.UsageOnly {
			stakes = append(stakes, s)
		}
	}
	for _, scope := range enclosing(o) {
		for _, s := range b[ground{month: month, scope: scope}] {
			if o.Usage && s.competes(o.Profile) {
				stakes = append(stakes, s)
			}
		}
	}
	return stakes
}

// aboutOthers reports whether two files say that they are about different invoices or subscriptions. An invoice for
// most of another's days may be that one issued again.
func aboutOthers(a, b *store.Run) bool {
	if len(a.About) == 0 || len(b.About) == 0 {
		return false
	}
	kind, _, _ := strings.Cut(a.About[0], ":")
	shared := bill.Period{First: max(a.Period.First, b.Period.First), Last: min(a.Period.Last, b.Period.Last)}
	again := strings.HasPrefix(a.About[0], store.AboutInvoice) && 2*shared.Len() > max(a.Period.Len(), b.Period.Len())
	return !again && strings.HasPrefix(b.About[0], kind+":") &&
		!slices.ContainsFunc(a.About, func(one string) bool { return slices.Contains(b.About, one) })
}

// apart reports whether two scopes are siblings, such as two invoice sections, and so share no charge.
// Management groups are named alike at every depth.
func apart(a, b string) bool {
	return a != b && strings.HasPrefix(a, "/") && path.Dir(a) == path.Dir(b) &&
		!strings.Contains(a, "/managementgroups/")
}

// againstStrays covers lines dated outside their run's period, such as late usage billed in the next month.
// They claim nothing, and go with the period's day at edge.
func (b board) againstStrays(run *store.Run, edge bill.Day, strays bill.Days, o store.Owner) []stake {
	if strays == 0 {
		return nil
	}
	var stakes []stake
	for _, s := range b.against(run, edge.Month(), o) {
		if s.days.Has(edge.Number()) {
			stakes = append(stakes, stake{s.run, strays, nil})
		}
	}
	return stakes
}

// enclosing lists the scopes that are known to contain an owner's lines.
// A line does not show its department, invoice section or management group by ID.
func enclosing(o store.Owner) []string {
	var scopes []string
	if subscription := "/subscriptions/" + o.Subscription; o.Subscription != "" {
		scopes = append(scopes, subscription, subscription+"/resourcegroups/"+o.ResourceGroup)
	}
	if account, _, _ := strings.Cut(o.Account, ":"); account != "" {
		scopes = append(scopes, accountPrefix+account)
	}
	if o.Profile != "" {
		scopes = append(scopes, profilePrefix+o.Profile)
	}
	return scopes
}

const (
	accountPrefix = "/providers/microsoft.billing/billingaccounts/"
	profilePrefix = "/billingprofiles/"
)

// Scope spells a manifest's scope so that it can be matched with lines, which give shorter IDs.
func Scope(id string) string {
	id = "/" + strings.Trim(strings.ToLower(id), "/")
	if at := strings.Index(id, profilePrefix); at >= 0 {
		return id[at:]
	}
	if account, ok := strings.CutPrefix(id, accountPrefix); ok && !strings.Contains(account, "/") {
		account, _, _ = strings.Cut(account, ":") // an MCA account's ID has a suffix that its lines lack
		return accountPrefix + account
	}
	return id
}
