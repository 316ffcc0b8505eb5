package attribution

import (
	"cmp"
	"context"
	"database/sql"

	"github.com/shopspring/decimal"

	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/queries"
)

// LastRunMonth gives the last month in which a run of the period started, or zero.
func LastRunMonth(ctx context.Context, engine Engine, period bill.Period) (bill.Month, error) {
	if !HasRuns(engine, period) {
		return 0, nil
	}
	months, err := queries.Collect(ctx, engine, "platform/last_run.sql", period,
		func(rows *sql.Rows, m *bill.Month) error { return rows.Scan(m) })
	return cmp.Or(months...), err
}

// Listed prices a period's runs at list prices, for want of a bill. It counts no idle time, and has no charges.
// untimed counts the runs that do not say what kind of activity they are, and so are priced only as runs.
func Listed(ctx context.Context, engine Engine, period bill.Period, by Grouping) (l *Ledger, untimed int, err error) {
	all, err := readWork(ctx, engine, period, by)
	if err != nil {
		return nil, 0, err
	}
	l = &Ledger{Period: period, Names: map[Job]string{}, owners: map[Job]string{}}
	d, prices := newDivision(l, nil), tariff.ListPrices()
	for i := range all {
		w := &all[i]
		l.Names[w.Job], l.owners[w.Job] = cmp.Or(w.name, l.Names[w.Job]), w.Owner
		if !w.firing && !w.byHand() && w.pool == "" && classOf(w.billedAs, w.Type, w.withDIUs) == "" {
			untimed += w.runs
		}
		for _, c := range w.claims() {
			// A copy that reports nothing is taken to run in the cloud.
			if c.proof == untyped || c.proof == timed && c.family == tariff.SelfHostedMovement {
				continue
			}
			meter := Meter{w.Owner, c.listedMeter()}
			amount := Amount{prices[meter.Meter].Mul(decimal.NewFromFloat(c.quantity)).Round(12), c.quantity}
			if w.byHand() {
				d.leave(accountKey{day: w.day}, meter, Sessions, amount)
			} else {
				d.share(Use{w.Step, w.group, meter, ByEstimate, ByEstimate, w.failed, true}, amount)
			}
		}
	}
	return l, untimed, nil
}

func (c claim) listedMeter() tariff.Meter {
	switch c.family {
	case tariff.SparkVCore:
		return tariff.Meter{Family: c.family}
	case tariff.DataFlowVCore:
		return tariff.Meter{Family: c.family, Tier: cmp.Or(tariff.Tier(c.tier), tariff.General)}
	case tariff.SelfHostedMovement:
		return tariff.Meter{Family: c.family, Runtime: tariff.SelfHosted}
	default:
		return tariff.Meter{Family: c.family, Runtime: cmp.Or(c.runtime, tariff.Azure)}
	}
}
