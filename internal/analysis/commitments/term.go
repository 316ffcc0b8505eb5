package commitments

import (
	"regexp"
	"time"

	"github.com/shopspring/decimal"

	"spend/internal/bill"
)

const week = 7

// date finds a commitment's term, last day and instalment.
func (b *book) date(c *Commitment, o *order) {
	var bought, paid, firstPaid bill.Day
	for _, l := range o.lines {
		if l.term > 0 {
			c.TermMonths = &l.term
		}
		for _, d := range l.days {
			switch {
			case l.ChargeType != "Purchase" || d.cost.Sign() <= 0:
			case l.Frequency == "OneTime":
				bought = max(bought, d.day)
			case l.Frequency == "Recurring":
				if d.day > paid {
					paid, c.Instalment = d.day, &d.cost
				}
				if firstPaid == 0 || d.day < firstPaid {
					firstPaid = d.day
				}
			}
		}
	}
	ran := o.ran(b.Basis, bill.Period{First: 1, Last: b.Period.Last})
	if c.TermMonths != nil {
		coverage, _ := b.ledgers[bill.Actual].Coverage(bought.Month())
		start, estimated := bought, coverage.Monthly
		if start == 0 {
			start, estimated = b.likelyStart(o, firstPaid), true
		}
		// A line after the last day shows that the start is wrong, as when a renewal keeps its name.
		if ends := bill.DayOf(start.Time().AddDate(0, *c.TermMonths, 0)) - 1; start != 0 && ran.Last <= ends+1 {
			c.Ends, c.Estimated = &ends, estimated
		}
	}
	// Amortized cost has a line for each day, used or not. They stop on expiry, a refund or an exchange.
	// In actual cost, only a refund tells that from going unused.
	shown := b.blind == "" || b.refunded[o.key] >= ran.Last
	if shown && b.byDay(b.Month) && ran.Len() >= 3 && ran.Last+3 <= b.Period.Last &&
		b.loaded(b.Basis, bill.Period{First: ran.Last + 1, Last: ran.Last + 3}) &&
		(c.Ends == nil || *c.Ends > ran.Last+1) {
		c.Ends, c.Estimated = &ran.Last, true
	}
}

// defaultName finds the date in a name that Azure gave, such as VM_RI_06-21-2023_18-56.
var defaultName = regexp.MustCompile(`_(\d\d-\d\d-\d{4})_\d\d-\d\d`)

// likelyStart is the day of a first line that follows loaded days without one, or else the date in a default name.
// A monthly payment alone is no start. It is 0 if the bill gives no hint.
func (b *book) likelyStart(o *order, firstPaid bill.Day) bill.Day {
	first, basis, quiet := firstPaid, bill.Actual, bill.Day(31)
	for _, on := range []bill.Basis{bill.Actual, bill.Amortized} {
		if ran := o.ran(on, bill.Period{First: 1, Last: b.Period.Last}); ran.Len() >= 3 &&
			(first == 0 || ran.First < first || ran.First == first && quiet > week) {
			first, basis, quiet = ran.First, on, week
		}
	}
	if first != 0 && !b.narrowed && b.loaded(basis, bill.Period{First: first - quiet, Last: first - 1}) {
		return first
	}
	if match := defaultName.FindStringSubmatch(o.name); match != nil {
		if named, err := time.Parse("01-02-2006", match[1]); err == nil {
			return bill.DayOf(named)
		}
	}
	return 0
}

// loaded reports whether every day of a period has data of its own.
func (b *book) loaded(basis bill.Basis, p bill.Period) bool {
	ledger := b.ledgers[basis]
	for _, month := range p.Months() {
		c, _ := ledger.Coverage(month)
		if c.Monthly || p.In(month)&^(c.Covered&^ledger.Missing(month)) != 0 {
			return false
		}
	}
	return true
}

// Fall is a drop in utilization, from the four weeks before the last to the last.
type Fall struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
	// Unused is what would go unused in a whole month, at the latest pace.
	Unused bill.Money `json:"monthly_unused"`
}

// leastUnused is the share of a commitment whose going unused is worth telling.
const leastUnused = 0.1

// GoingUnused gives what a month wastes of a commitment that goes on, and nil if that is little or not known.
func (c Commitment) GoingUnused() *bill.Money {
	switch {
	case c.Fall != nil:
		return &c.Fall.Unused
	case c.Utilization == nil || c.MonthlyCost == nil || 1-*c.Utilization < leastUnused:
		return nil
	}
	return new(c.MonthlyCost.Mul(decimal.NewFromFloat(1 - *c.Utilization)))
}

func (b *book) fall(o *order) *Fall {
	lately := bill.Period{First: b.Period.Last - week + 1, Last: b.Period.Last}
	if b.unsettled || !b.loaded(b.Basis, bill.Period{First: lately.First - week, Last: lately.Last}) {
		return nil
	}
	use := func(p bill.Period) (*float64, *bill.Money) {
		var used, unused bill.Money
		for _, l := range o.lines {
			if cost, _ := l.total(p); l.basis == b.Basis && l.Used() {
				used = used.Add(cost)
			} else if l.basis == b.Basis && l.Unused() {
				unused = unused.Add(cost)
			}
		}
		return share(used, used.Add(unused)), &unused
	}
	from, _ := use(bill.Period{First: lately.First - 4*week, Last: lately.First - 1})
	to, unused := use(lately)
	if from == nil || to == nil || *from-*to < leastUnused {
		return nil
	}
	// A fall in the course of the week goes on as its latest days have it, each against its weekday before.
	eachDay, more, days := unused.Float()/week, 0.0, 0
	for day := lately.Last; day >= lately.First; day-- {
		_, now := use(bill.Period{First: day, Last: day})
		_, before := use(bill.Period{First: day - week, Last: day - week})
		if now.Sub(*before).Float() <= eachDay/2 {
			break
		}
		more, days = more+now.Sub(*before).Float(), days+1
	}
	if days > 1 {
		_, before := use(bill.Period{First: lately.First - week, Last: lately.First - 1})
		eachDay = max(eachDay, before.Float()/week+more/float64(days))
	}
	return &Fall{*from, *to, bill.Estimated(eachDay * float64(b.Month.Period().Len()))}
}

// notice is how many days before its end a commitment needs a decision.
const notice = 60

// EndsSoon reports whether the last day is today, or within the next 60.
func (c Commitment) EndsSoon(today bill.Day) bool {
	return c.Ends != nil && *c.Ends >= today && c.NoticeFrom() <= today
}

// NoticeFrom returns the first day on which it ends soon, or 0 if its end is not known.
func (c Commitment) NoticeFrom() bill.Day {
	if c.Ends == nil {
		return 0
	}
	return *c.Ends - notice
}
