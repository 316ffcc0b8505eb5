package bill

import (
	"slices"

	"github.com/shopspring/decimal"
)

// Coverage says what is loaded for one month on one basis. Analysis judges from it whether a figure is whole.
type Coverage struct {
	Basis Basis `json:"basis"`
	Month Month `json:"month"`
	// Covered holds the days that the winning runs speak for, with or without charges.
	Covered Days `json:"covered"`
	// Unsettled holds the covered days for which usage was still arriving.
	Unsettled Days `json:"unsettled"`
	// Latest is set when nothing later than this month is loaded.
	Latest bool `json:"latest"`
	// Monthly is set when some lines stand for the whole month, because they came so or were thinned.
	Monthly bool `json:"monthly"`
	Thinned bool `json:"thinned"`
	// Summary is set when some lines come from a download that lacks subscriptions or resources.
	Summary bool `json:"summary"`
	// AsOf is the day of the newest winning run.
	AsOf      Day        `json:"as_of"`
	Subtotals []Subtotal `json:"subtotals"`
	Runs      []Share    `json:"runs"`
}

// Subtotal is a month's cost for one subscription in one currency.
type Subtotal struct {
	Currency     Currency        `json:"currency"`
	Subscription string          `json:"subscription"`
	Name         string          `json:"name"`
	Cost         decimal.Decimal `json:"cost"`
	Lines        int             `json:"lines"`
	Covered      Days            `json:"covered"`
	// Charged holds the days that have lines.
	Charged Days `json:"charged"`
}

// Share is one run's part in a month.
type Share struct {
	Run      string `json:"run"`
	Location string `json:"location"`
	// Scope is the ID of what the export covers, when a manifest says so.
	Scope string `json:"scope"`
	// Schedule is the manifest's time frame for a scheduled run, such as MonthToDate; else empty.
	Schedule string `json:"schedule"`
	AsOf     Day    `json:"as_of"`
	// Counted holds the days on which some of its lines count; Lost, those on which some gave way to the runs in
	// LostTo.
	Counted Days     `json:"counted"`
	Lost    Days     `json:"lost"`
	LostTo  []string `json:"lost_to"`
}

// Restatement is a change to the total of a month that had closed.
type Restatement struct {
	Basis    Basis    `json:"basis"`
	Month    Month    `json:"month"`
	Currency Currency `json:"currency"`
	// On is the day on which the change was loaded.
	On     Day             `json:"on"`
	Before decimal.Decimal `json:"before"`
	After  decimal.Decimal `json:"after"`
	// Meters lists the meters that moved most, largest change first.
	Meters []MeterChange `json:"meters"`
	// Runs are the IDs of the runs that brought the change.
	Runs []string `json:"runs"`
}

// MeterChange is one meter's part in a restatement.
type MeterChange struct {
	Service string          `json:"service"`
	Meter   string          `json:"meter"`
	Change  decimal.Decimal `json:"change"`
}

// Cost returns the month's total in one currency.
func (c Coverage) Cost(currency Currency) Money {
	var cost decimal.Decimal
	for _, s := range c.Subtotals {
		if s.Currency == currency {
			cost = cost.Add(s.Cost)
		}
	}
	return Money{cost}
}

// State is how far a month's figures can be relied on.
type State string

// The states, in the order that a month goes through them.
const (
	// Open months have days that are unsettled or still to come.
	Open State = "open"
	// Provisional months are whole, but Azure adds late charges until the 5th of the next.
	Provisional State = "provisional"
	Settled     State = "settled"
)

// State returns the month's state as of today.
func (c Coverage) State(today Day) State {
	fifth := c.Month.Last() + 5
	switch {
	case !c.Closed() || today <= c.Month.Last():
		return Open
	case today < fifth, slices.ContainsFunc(c.Runs, func(r Share) bool {
		return r.Counted != 0 && r.Scope != "" && r.AsOf < fifth
	}):
		return Provisional
	}
	return Settled
}

// Currencies lists the month's currencies in order.
func (c Coverage) Currencies() []Currency {
	var currencies []Currency
	for _, s := range c.Subtotals {
		currencies = append(currencies, s.Currency)
	}
	slices.Sort(currencies)
	return slices.Compact(currencies)
}

// Closed reports whether the runs behind the month were made after its usage had arrived.
func (c Coverage) Closed() bool {
	return c.Unsettled == 0 && (!c.Latest || c.Covered.Has(c.Month.Last().Number()))
}

// Lines returns the month's number of lines in one currency.
func (c Coverage) Lines(currency Currency) int {
	lines := 0
	for _, s := range c.Subtotals {
		if s.Currency == currency {
			lines += s.Lines
		}
	}
	return lines
}
