// Package usage reads daily cost and quantity by resource and meter, and knows what a unit of measure counts.
// Events, pipelines and advice all read through it. Each says what it reads in a selection: see queries/usage.sql.
package usage

import (
	"context"
	"database/sql"
	"errors"
	"strconv"
	"strings"

	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/queries"
)

// Selection names the lines to read.
type Selection struct {
	// File is the SQL file that chooses them, With one that defines relations for it, if any, and Data what both need.
	File, With string
	Data       any
	// First is the first day of the lines.
	First bill.Day
	// Finely keeps exchange rates apart, and gives a day's negative lines as a day of their own.
	Finely bool
}

// Series is the days of one meter. A field that the selection does not keep apart holds one of its lines' values.
type Series struct {
	// Holder is the resource, or whatever the selection folds resources into. Part is what else it keeps apart.
	Holder, Part                          string
	Subscription, Group, Region, Pipeline string
	Service, Subcategory, Meter, MeterID  string
	Family                                tariff.Family
	Runtime                               tariff.Runtime
	Unit, Layout                          string
	ChargeType, PricingModel, Frequency   string
	Commitment, CommitmentName            string
	// ExchangeRate is 0 where the export gives none.
	ExchangeRate float64

	first bill.Day
	// days is "DAY:COST:QUANTITY ...", where first is day 0.
	days string
}

// Used reports whether the series is usage, and not a purchase, a refund or a commitment that went unused.
func (s *Series) Used() bool { return s.ChargeType == "Usage" }

// Unused reports whether the series is the part of a commitment that nothing used.
func (s *Series) Unused() bool { return strings.HasPrefix(s.ChargeType, "Unused") }

// Committed reports whether the series is under a reservation or savings plan.
func (s *Series) Committed() bool {
	return s.PricingModel == "Reservation" || s.PricingModel == "SavingsPlan"
}

// Read visits each series of a selection, by holder. It holds one at a time.
func Read(ctx context.Context, engine queries.Runner, selection Selection, visit func(*Series) error) error {
	_, err := queries.Collect(ctx, engine, "usage.sql", selection, func(rows *sql.Rows, _ *struct{}) error {
		s := &Series{first: selection.First}
		if err := rows.Scan(&s.Holder, &s.Part, &s.Service, &s.Subcategory, &s.Meter, &s.Unit, &s.ChargeType,
			&s.PricingModel, &s.Subscription, &s.Group, &s.Region, &s.Pipeline, &s.MeterID, &s.Family, &s.Runtime,
			&s.Layout, &s.Frequency, &s.Commitment, &s.CommitmentName, &s.ExchangeRate, &s.days); err != nil {
			return err
		}
		return visit(s)
	})
	return err
}

// EachDay visits the days that have lines, in no order. The quantity is as billed: see Unit.Size.
func (s *Series) EachDay(visit func(day bill.Day, cost bill.Money, quantity float64)) error {
	return eachDay(s, bill.ParseMoney, visit)
}

// EachDayRoughly is EachDay for statistics, which need no decimals and read many days.
func (s *Series) EachDayRoughly(visit func(day bill.Day, cost, quantity float64)) error {
	return eachDay(s, parseFloat, visit)
}

func eachDay[Cost any](s *Series, parseCost func(string) (Cost, error), visit func(bill.Day, Cost, float64)) error {
	for text := range strings.SplitSeq(s.days, " ") {
		dayText, rest, _ := strings.Cut(text, ":")
		costText, quantityText, _ := strings.Cut(rest, ":")
		day, badDay := strconv.Atoi(dayText)
		cost, badCost := parseCost(costText)
		quantity, badQuantity := parseFloat(quantityText)
		if err := errors.Join(badDay, badCost, badQuantity); err != nil {
			return err
		}
		visit(s.first+bill.Day(day), cost, quantity)
	}
	return nil
}

func parseFloat(text string) (float64, error) { return strconv.ParseFloat(text, 64) }
