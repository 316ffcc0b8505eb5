package horizon_test

import (
	"fmt"
	"math"
	"testing"

	"spend/analyze"
	"spend/internal/analysis/horizon"
	kit "spend/internal/testkit"
)

func reserved(order int) (covered, paid kit.Line) {
	id := fmt.Sprint("/providers/Microsoft.Capacity/reservationOrders/", order, "/reservations/")
	return kit.Line{Meter: fmt.Sprint("D", order), Quantity: "24", Cost: "0", PricingModel: "Reservation", Commitment: id + "1"},
		kit.Line{
			Resource: id, Group: kit.None, Cost: "600", ChargeType: "Purchase", Frequency: "Recurring",
			PricingModel: "Reservation", Commitment: id,
		}
}

func wantLast(t *testing.T, e analyze.Engine, today string, want float64) {
	t.Helper()
	o, err := horizon.Forecast(t.Context(), e, analyze.Question{Today: kit.Day(today)}, horizon.Span{Months: 6})
	if err != nil {
		t.Fatal(err)
	}
	if last := o.Months[5]; math.Abs(last.Forecast.Float()-want) > want/100 {
		t.Errorf("%s is forecast at %s, want %g", last.Month, last.Forecast, want)
	}
}

func TestReservationsBoughtMonthAfterMonthAreNoTrend(t *testing.T) {
	t.Parallel()
	lines := [][]kit.Line{kit.Between("2022-01-01", "2022-06-30", kit.Line{Cost: "100"})}
	for month := 2; month <= 4; month++ {
		covered, paid := reserved(month)
		lines = append(lines,
			kit.Between("2022-01-01", fmt.Sprintf("2022-%02d-09", month), kit.Line{Meter: covered.Meter, Quantity: "24", Cost: "48"}),
			kit.Between(fmt.Sprintf("2022-%02d-10", month), "2022-06-30", covered))
		for due := month; due <= 6; due++ {
			lines = append(lines, kit.On(fmt.Sprintf("2022-%02d-10", due), paid))
		}
	}
	wantLast(t, kit.Store(t, lines...), "2022-07-08", 30*100+3*600)
}

func TestAReservationThatEndedLastMonthIsPaidNoMore(t *testing.T) {
	t.Parallel()
	covered, paid := reserved(1)
	refund := paid
	refund.ChargeType, refund.Cost = "Refund", "-300"
	base := kit.Line{Cost: "100"}
	runs := kit.Closed(kit.Between("2022-04-01", "2022-06-30", base), kit.Between("2022-04-01", "2022-06-19", covered),
		kit.On("2022-04-05", paid), kit.On("2022-05-05", paid), kit.On("2022-06-05", paid), kit.On("2022-06-20", refund))
	s := kit.StoreOf(t, append(runs, kit.MonthToDate("2022-07-04", kit.Between("2022-07-01", "2022-07-02", base)))...)
	wantLast(t, s, "2022-07-04", 31*100)
}
