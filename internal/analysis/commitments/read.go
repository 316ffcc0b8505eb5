package commitments

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"
	"strings"

	"spend/analyze"
	"spend/internal/analysis/usage"
	"spend/internal/bill"
	"spend/queries"
)

// book is the lines of a month's commitments, from the first day loaded, on both bases.
type book struct {
	analyze.Frame
	ledgers  map[bill.Basis]analyze.Ledger
	orders   []*order
	onDemand []*line
	// refunded holds the day of each order's latest refund.
	refunded map[string]bill.Day
	// narrowed is set when filters keep only part of a commitment. blind says why unused cost may be absent.
	narrowed bool
	blind    string
	// unsettled is set when Period ends with days whose usage is still arriving.
	unsettled bool
}

// order is the lines of one purchase. A reservation that is split stays one order.
type order struct {
	key, id, name string
	kind          Kind
	lines         []*line
}

type line struct {
	usage.Series
	basis bill.Basis
	// ownPrice and listPrice are in the pricing currency, and 0 where the export gives none.
	ownPrice, listPrice bill.Money
	term                int
	days                []charge
}

type charge struct {
	day      bill.Day
	cost     bill.Money
	quantity float64
}

// wholeDimensions are those by which a filter keeps all of a commitment's lines or none.
var wholeDimensions = []bill.Dimension{"commitment", "commitment_name", "product_order", "billing_account",
	"billing_profile", bill.Client}

func readBook(ctx context.Context, e analyze.Engine, q analyze.Question) (*book, error) {
	b := &book{ledgers: map[bill.Basis]analyze.Ledger{}, refunded: map[string]bill.Day{}}
	for _, basis := range []bill.Basis{bill.Actual, bill.Amortized} {
		if ledger, err := analyze.OpenLedger(e.Coverage(), analyze.Question{Basis: basis, Today: q.Today}); err == nil {
			b.ledgers[basis] = ledger
		}
	}
	if err := b.frame(ctx, e, q); err != nil || b.Period.Len() == 0 {
		return b, err
	}
	whole := b.Scope
	whole.Where = slices.DeleteFunc(slices.Clone(whole.Where), func(c queries.Condition) bool {
		return !slices.Contains(wholeDimensions, c.Dimension)
	})
	b.narrowed = len(whole.Where) < len(b.Scope.Where)
	b.blind = b.whyBlind()
	loaded := b.Period
	if c, _ := b.Ledger.Coverage(b.Month); c.Unsettled != 0 {
		loaded.Last = max(loaded.Last, c.Covered.Span(b.Month).Last)
	}
	if err := b.read(ctx, e, selection{Scope: b.Scope.During(loaded), OnDemand: true}, true); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(b.orders, func(o *order) bool {
		return o.ran(b.Basis, b.Period).Len() == 0 && o.ran(b.Basis, loaded).Len() > 0
	}) {
		b.Warn("a commitment has lines only after %s, so days whose usage is still arriving are counted", b.Period.Last)
		b.Period, b.unsettled = loaded, true
	}
	if c, _ := b.ledgers[bill.Actual].Coverage(b.Month); b.Basis == bill.Amortized && len(c.Subtotals) > 0 {
		whole.Basis = bill.Actual
		if err := b.read(ctx, e, selection{Scope: whole}, !b.narrowed); err != nil {
			return nil, err
		}
	}
	return b, b.readEarlier(ctx, e, whole)
}

// frame prefers amortized cost, the only one that shows what went unused.
func (b *book) frame(ctx context.Context, e analyze.Engine, q analyze.Question) (err error) {
	asked, err := analyze.OpenLedger(e.Coverage(), q)
	if err != nil {
		return err
	}
	q.Month = cmp.Or(q.Month, asked.Latest())
	amortized := b.ledgers[bill.Amortized]
	if c, loaded := amortized.Coverage(q.Month); loaded && amortized.Settled(q.Month).Len() > 0 &&
		(q.Currency == "" || slices.Contains(c.Currencies(), q.Currency)) {
		spread := q
		spread.Basis = bill.Amortized
		if b.Frame, err = analyze.Resolve(ctx, e, spread); !errors.Is(err, analyze.ErrNoMatch) {
			return err
		}
	}
	b.Frame, err = analyze.Resolve(ctx, e, q)
	return err
}

func (b *book) whyBlind() string {
	c, _ := b.Ledger.Coverage(b.Month)
	switch {
	case b.Basis == bill.Actual:
		return "actual cost cannot show what went unused, so utilization and saving are unknown: " +
			"ingest an export of amortized cost for " + b.Month.Name()
	case b.narrowed:
		return "unused cost belongs to no resource or subscription, so under these filters utilization and saving " +
			"are unknown"
	case len(c.Runs) > 0 && !slices.ContainsFunc(c.Runs, func(run bill.Share) bool {
		return !strings.HasPrefix(strings.ToLower(run.Scope), "/subscriptions/")
	}):
		return "an export of a subscription leaves out unused cost, so utilization and saving are unknown: " +
			"export amortized cost for the billing account or profile"
	}
	return ""
}

// readEarlier adds the months before, which hold the purchases, and the prices of what is now wholly covered.
func (b *book) readEarlier(ctx context.Context, e analyze.Engine, scope queries.Scope) error {
	const longestTerm = 60 // months
	var unpriced []string
	for _, o := range b.orders {
		for _, l := range o.lines {
			if l.Used() && l.ownPrice.IsZero() && !slices.Contains(unpriced, l.MeterID) {
				unpriced = append(unpriced, l.MeterID)
			}
		}
	}
	for _, scope.Basis = range []bill.Basis{bill.Actual, bill.Amortized} {
		months := b.ledgers[scope.Basis].Months()
		if len(b.orders) == 0 || len(months) == 0 || months[0].Month >= b.Month {
			continue
		}
		scope.Period = bill.Period{First: max(months[0].Month, b.Month-longestTerm).First(), Last: b.Month.First() - 1}
		if err := b.read(ctx, e, selection{Scope: scope, Meters: unpriced}, false); err != nil {
			return err
		}
	}
	return nil
}

// selection is what queries/savings/commitments.sql needs.
type selection struct {
	Scope    queries.Scope
	OnDemand bool
	Meters   []string
}

// read adds lines to their orders. Those of an order that is not in the book yet are kept only with opens.
func (b *book) read(ctx context.Context, e analyze.Engine, s selection, opens bool) error {
	chosen := usage.Selection{File: "savings/commitments.sql", Data: s, First: s.Scope.Period.First}
	return usage.Read(ctx, e, chosen, func(series *usage.Series) error {
		l := &line{Series: *series, basis: s.Scope.Basis}
		// A detail that the export lacks is empty, and stays 0.
		part := strings.Split(series.Part, "|")
		l.ownPrice, _ = bill.ParseMoney(part[1])
		l.listPrice, _ = bill.ParseMoney(part[2])
		l.term, _ = strconv.Atoi(part[4])
		if !l.Committed() && !l.Unused() {
			b.onDemand = append(b.onDemand, l)
		} else if o := b.orderOf(l, opens); o != nil {
			o.lines, o.name = append(o.lines, l), cmp.Or(o.name, l.CommitmentName)
		}
		return series.EachDay(func(day bill.Day, cost bill.Money, quantity float64) {
			l.days = append(l.days, charge{day, cost, quantity})
			if l.ChargeType == "Refund" {
				key, _ := l.order()
				b.refunded[key] = max(b.refunded[key], day)
			}
		})
	})
}

func (l *line) order() (key string, kind Kind) {
	kind = Reservation
	if l.PricingModel == "SavingsPlan" || strings.Contains(l.ChargeType, "SavingsPlan") ||
		strings.Contains(l.Holder, "/savingsplanorders/") {
		kind = SavingsPlan
	}
	return cmp.Or(bill.CommitmentOrder(l.Holder), l.Holder, string(kind)), kind
}

func (b *book) orderOf(l *line, opens bool) *order {
	key, kind := l.order()
	for _, o := range b.orders {
		if o.key == key {
			if len(l.Holder) > len(o.id) {
				o.id = l.Holder // a purchase names only the order
			}
			return o
		}
	}
	if !opens || l.ChargeType == "Refund" {
		return nil
	}
	b.orders = append(b.orders, &order{key: key, id: l.Holder, kind: kind})
	return b.orders[len(b.orders)-1]
}

func (b *book) byDay(month bill.Month) bool {
	c, loaded := b.Ledger.Coverage(month)
	return loaded && !c.Monthly
}

func (l *line) total(p bill.Period) (cost bill.Money, quantity float64) {
	for _, c := range l.days {
		if p.Has(c.day) {
			cost, quantity = cost.Add(c.cost), quantity+c.quantity
		}
	}
	return cost, quantity
}

// span gives the first to the last day with a line, within a period. It may be empty.
func (l *line) span(within bill.Period) bill.Period {
	span := bill.Period{First: within.Last + 1, Last: within.First - 1}
	for _, c := range l.days {
		if within.Has(c.day) {
			span = bill.Period{First: min(span.First, c.day), Last: max(span.Last, c.day)}
		}
	}
	return span
}

// ran gives the first to the last day on which the order covered something or went unused. It may be empty.
func (o *order) ran(basis bill.Basis, within bill.Period) bill.Period {
	all := bill.Period{First: within.Last + 1, Last: within.First - 1}
	for _, l := range o.lines {
		if l.basis == basis && (l.Used() || l.Unused()) {
			span := l.span(within)
			all = bill.Period{First: min(all.First, span.First), Last: max(all.Last, span.Last)}
		}
	}
	return all
}

// Any reports whether a scope has a line of a commitment, which takes far less time than Read.
func Any(ctx context.Context, e queries.Runner, scope queries.Scope) (bool, error) {
	found, err := queries.Collect(ctx, e, "savings/any_commitment.sql", scope,
		func(rows *sql.Rows, one *int) error { return rows.Scan(one) })
	return len(found) > 0, err
}
