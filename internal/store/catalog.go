package store

import (
	"slices"
	"strings"
	"time"

	"spend/internal/bill"
)

// Run is one delivery of cost data: a manifest with its parts, or a file.
type Run struct {
	ID       string `json:"id"`
	Location string `json:"location"`
	// Scope is the ID of what the export covers, which starts with a slash. Without a current manifest
	// it is a name that only the versions of one file share.
	Scope    string `json:"scope"`
	Schedule string `json:"schedule"`
	// UsageOnly runs cannot hold purchases, so they say nothing about them.
	UsageOnly bool `json:"usage_only"`
	// Summary runs do not say which subscription and resource group each line belongs to.
	Summary bool `json:"summary"`
	// About lists, as KIND:VALUE, the invoices of a partner's file, or the subscriptions of a download whose lines lack
	// their IDs. It is empty unless every line has one.
	About []string `json:"about"`
	// Monthly runs have rows that stand for whole months.
	Monthly bool         `json:"monthly"`
	Bases   []bill.Basis `json:"bases"`
	Period  bill.Period  `json:"period"`
	// Submitted is when Azure made the run; zero when nothing says.
	Submitted time.Time `json:"submitted"`
	// Runs are ordered by AsOf, then Modified, then Sequence, which counts the versions of one file.
	AsOf     time.Time `json:"as_of"`
	Modified time.Time `json:"modified"`
	Sequence int       `json:"sequence"`
	Segments []Segment `json:"segments"`
}

// AboutInvoice starts an invoice's entry in Run.About.
const AboutInvoice = "invoice:"

// Covers returns the days of a month for which the run speaks, with or without lines.
// Where it has no lines at all it is silent, as an empty run is. So is a file with no stated period in a month
// that it reaches only with a purchase or refund.
func (r *Run) Covers(basis bill.Basis, month bill.Month) bill.Days {
	var lines, usage, usageElsewhere bool
	for _, s := range r.Segments {
		uses := slices.ContainsFunc(s.Holdings, func(h Holding) bool { return h.Usage })
		if s.Basis == basis && s.Month == month {
			lines, usage = len(s.Holdings) > 0, uses
		} else if s.Basis == basis {
			usageElsewhere = usageElsewhere || uses
		}
	}
	if !lines || !usage && usageElsewhere && !strings.HasPrefix(r.Scope, "/") {
		return 0
	}
	return r.Period.In(month)
}

// Segment is a run's lines of one basis and month.
type Segment struct {
	Basis bill.Basis `json:"basis"`
	Month bill.Month `json:"month"`
	// Files hold the lines as they were read. They go once the run that replaced them is itself replaced.
	Files []string `json:"files"`
	// Trimmed hold the lines that count, when only some do.
	Trimmed  []string  `json:"trimmed"`
	Thinned  bool      `json:"thinned"`
	Holdings []Holding `json:"holdings"`
	// Replaced is the day on which its last line stopped counting; zero while any counts.
	Replaced bill.Day `json:"replaced"`
}

// Owner is the unit in which runs compete for days.
type Owner struct {
	Account       string `json:"account"`
	Profile       string `json:"profile"`
	Subscription  string `json:"subscription"`
	ResourceGroup string `json:"resource_group"`
	Usage         bool   `json:"usage"`
}

// Holding is the days on which a segment has lines of one owner, and those of them that count.
type Holding struct {
	Owner
	Days bill.Days `json:"days"`
	Live bill.Days `json:"live"`
}

// Live reports whether some, and whether all, of the segment's lines count.
func (s Segment) Live() (some, all bool) {
	return slices.ContainsFunc(s.Holdings, func(h Holding) bool { return h.Live != 0 }),
		!slices.ContainsFunc(s.Holdings, func(h Holding) bool { return h.Live != h.Days })
}

// Counted returns the files that hold exactly the lines that count.
func (s Segment) Counted() []string {
	if _, all := s.Live(); all {
		return s.Files
	}
	return s.Trimmed
}

// Outcome is what became of something that ingest looked at.
type Outcome string

// The outcomes. NotCosts is another of Azure's datasets, and Stray any other file.
const (
	Loaded     Outcome = "loaded"
	Superseded Outcome = "superseded"
	Empty      Outcome = "empty"
	NotCosts   Outcome = "not-costs"
	Stray      Outcome = "stray"
	History    Outcome = "history"
	Refused    Outcome = "refused"
	Forgotten  Outcome = "forgotten"
)

// Seen records one version of a run or file, so that it is not fetched again.
type Seen struct {
	Location string `json:"location"`
	Version  string `json:"version"`
	// Run is the ID of the run, if it is one.
	Run string `json:"run"`
	// Options spells the flags that it was read with.
	Options string      `json:"options"`
	Outcome Outcome     `json:"outcome"`
	Period  bill.Period `json:"period"`
	// Columns is how many bill.Columns there were when it was read; zero in format 1.
	Columns int `json:"columns"`
}

// Month is a month's coverage with the files that count in it.
type Month struct {
	bill.Coverage
	Files []string `json:"files"`
}

// Catalog is everything that a commit records.
type Catalog struct {
	Months       []Month
	Restatements []bill.Restatement
	Seen         []Seen
	Runs         []*Run
}

// files lists the data files that the catalog needs.
func (c Catalog) files() []string {
	var names []string
	for _, run := range c.Runs {
		for _, s := range run.Segments {
			names = append(append(names, s.Files...), s.Trimmed...)
		}
	}
	return names
}
