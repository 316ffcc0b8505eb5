package commitments_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spend/analyze"
	"spend/internal/analysis/commitments"
	"spend/internal/bill"
	"spend/internal/testkit"
)

// entry is a line on each day from first to last. Its amortized cost is a day's; an order is also its name.
type entry struct {
	first, last, order, charge, frequency, size string
	hours, actual, amortized, ownPrice          float64
}

func export(basis bill.Basis, entries []entry) []byte {
	text := "Date,SubscriptionId,ResourceId,ResourceGroup,MeterCategory,MeterSubCategory,MeterName,MeterId,UnitOfMeasure," +
		"Quantity,CostInBillingCurrency,BillingCurrencyCode,UnitPrice,ChargeType,PricingModel,benefitId,benefitName,Term,Frequency\n"
	for _, e := range entries {
		cost, model, id := e.actual, "OnDemand", ""
		if basis == bill.Amortized {
			cost = e.amortized
		}
		if e.order != "" {
			model, id = "Reservation", "/providers/Microsoft.Capacity/reservationOrders/"+e.order+"/reservations/"
			if e.charge != "Purchase" {
				id += "1"
			}
		}
		if basis == bill.Actual && e.charge == "UnusedReservation" ||
			basis == bill.Amortized && e.charge == "Purchase" {
			continue
		}
		for day := testkit.Day(e.first); day <= testkit.Day(e.last); day++ {
			text += fmt.Sprintf(
				"%s,%s,/vm/%s,rg,Virtual Machines,Dsv5 Series,%[3]s,%[3]s,1 Hour,%v,%v,USD,%v,%s,%s,%s,%s,12,%s\n",
				day, testkit.SubscriptionA, e.size, e.hours, cost, e.ownPrice, e.charge, model, id, e.order,
				e.frequency)
		}
	}
	return []byte(text)
}

func spelt[T any](value *T) string {
	if value == nil {
		return "?"
	}
	return fmt.Sprint(*value)
}

func TestRead(t *testing.T) {
	t.Parallel()
	const first, last, named = "2022-03-01", "2022-04-30", "VM_RI_06-21-2021_18-56"
	entries := []entry{
		{first, last, "", "Usage", "", "free", 24, 12, 12, 0.5},
		{first, last, "", "Usage", "", "free Spot", 24, 3, 3, 0},
		{first, first, "upfront", "Purchase", "OneTime", "a", 1, 4204.8, 0, 0},
		{first, last, "upfront", "Usage", "", "a", 72, 0, 8.64, 0.2},
		{first, last, "upfront", "UnusedReservation", "", "a", 24, 0, 2.88, 0},
		// Its hours have no price of their own, but the same meter was paid for in March.
		{first, "2022-03-14", "", "Usage", "", "b", 24, 6, 6, 0},
		{"2022-03-15", last, "monthly", "Usage", "", "b", 24, 0, 4, 0},
		{"2022-04-15", "2022-04-15", "monthly", "Purchase", "Recurring", "b", 1, 121, 0, 0},
		{first, "2022-04-23", named, "Usage", "", "c", 24, 0, 3, 0.25},
		{"2022-04-24", last, named, "UnusedReservation", "", "c", 24, 0, 3, 0},
		{first, "2022-04-10", "refunded", "Usage", "", "d", 24, 0, 1, 0.1},
		{first, "2022-03-31", "unpriced", "Usage", "", "e", 24, 0, 1, 0},
		{"2022-03-21", "2022-03-21", "unpriced", "Purchase", "Recurring", "e", 1, 30, 0, 0},
	}
	dir := t.TempDir()
	read := func(month string, where ...bill.Filter) commitments.Holdings {
		t.Helper()
		h, err := commitments.Read(t.Context(), testkit.Open(t, filepath.Join(dir, "store")),
			analyze.Question{Month: testkit.Month(month), Where: where, Today: testkit.Day("2022-07-01")})
		if err != nil {
			t.Fatal(err)
		}
		return h
	}
	load := func(basis bill.Basis, name string) {
		// A line in May closes April.
		may := entry{"2022-05-01", "2022-05-09", "", "Usage", "", "free", 24, 12, 12, 0.5}
		testkit.WriteFile(t, filepath.Join(dir, name), export(basis, append(entries, may)))
		testkit.Load(t, filepath.Join(dir, "store"), filepath.Join(dir, name))
	}

	load(bill.Actual, "actual.csv")
	if h := read("2022-04"); h.Utilization != nil || h.Saving != nil || h.Coverage == nil ||
		!strings.Contains(strings.Join(h.Warnings, " "), "amortized") {
		t.Errorf("actual cost alone gives %+v", h)
	}

	load(bill.Amortized, "amortized.csv")
	h := read("2022-04")
	var got []string
	for _, c := range h.Commitments {
		got = append(got, fmt.Sprintf("%s cost %s unused %s saved %s ends %s %t paying %s then %s", c.Name,
			spelt(c.Cost),
			spelt(c.Unused), spelt(c.Saving), spelt(c.Ends), c.Estimated, spelt(c.Instalment),
			spelt(c.MonthlyOnDemand)))
	}
	if want := []string{
		"upfront cost 345.6 unused 86.4 saved 86.4 ends 2023-02-28 false paying ? then 432",
		"monthly cost 120 unused 0 saved 60 ends 2023-03-14 true paying 121 then 180",
		// Its machine has stopped, so nothing will go on demand.
		named + " cost 90 unused 21 saved 48 ends 2022-06-20 true paying ? then 0",
		"refunded cost 10 unused 0 saved 14 ends 2022-04-10 true paying ? then 72",
	}; !slices.Equal(got, want) {
		t.Fatalf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	// 458.2 of 565.6 was used, and 774 of 774 + 360 is covered.
	if got := spelt(h.Utilization) + " " + spelt(h.Coverage); got != "0.810113 0.68254" {
		t.Errorf("utilization and coverage are %s", got)
	}
	idle := h.Commitments[2]
	if idle.Fall == nil || idle.Fall.From != 1 || idle.Fall.To != 0 || h.Commitments[0].Fall != nil {
		t.Errorf("the falls are %v and %v", idle.Fall, h.Commitments[0].Fall)
	}
	if idle.EndsSoon(testkit.Day("2022-04-20")) || !idle.EndsSoon(testkit.Day("2022-04-21")) {
		t.Error("the notice is not 60 days")
	}
	if discount, same := h.Discount("Dsv5 Series"); !same || fmt.Sprintf("%.4f", discount) != "0.4080" {
		t.Errorf("458.2 for 774 is a discount of %v", discount)
	}

	march := read("2022-03")
	if c := march.Commitments[len(march.Commitments)-1]; c.Name != "unpriced" || c.Saving != nil || c.Ends != nil ||
		march.Saving != nil || march.Coverage != nil {
		t.Errorf("with no price and no start, got %+v", c)
	}
	if h := read("2022-04", bill.Filter{Dimension: "meter", Value: "b"}); h.Utilization != nil || len(h.Warnings) == 0 {
		t.Errorf("a filter that drops unused cost gives %+v", h)
	}
}

func readApril(t *testing.T, basis bill.Basis, entries ...entry) commitments.Commitment {
	t.Helper()
	dir := t.TempDir()
	entries = append(entries, entry{"2022-03-01", "2022-05-09", "", "Usage", "", "free", 24, 12, 12, 0.5})
	testkit.Load(t, dir, testkit.WriteFile(t, filepath.Join(t.TempDir(), string(basis)+".csv"), export(basis, entries)))
	h, err := commitments.Read(t.Context(), testkit.Open(t, dir),
		analyze.Question{Month: testkit.Month("2022-04"), Today: testkit.Day("2022-07-01")})
	if err != nil || len(h.Commitments) != 1 {
		t.Fatalf("got %+v, %v", h.Commitments, err)
	}
	return h.Commitments[0]
}

func TestARefundEndsACommitmentInActualCost(t *testing.T) {
	t.Parallel()
	c := readApril(t, bill.Actual,
		entry{"2022-03-01", "2022-03-01", "ri", "Purchase", "OneTime", "a", 1, 3650, 0, 0},
		entry{"2022-03-01", "2022-04-10", "ri", "Usage", "", "a", 24, 0, 10, 1},
		entry{"2022-04-11", "2022-04-11", "ri", "Refund", "OneTime", "a", 1, -3240, 0, 0})
	if spelt(c.Ends) != "2022-04-10" {
		t.Errorf("it ends on %s", spelt(c.Ends))
	}
}

func TestAFallGoesOnAtItsLatestPace(t *testing.T) {
	t.Parallel()
	c := readApril(t, bill.Amortized,
		entry{"2022-03-01", "2022-04-27", "ri", "Usage", "", "a", 48, 0, 20, 1},
		entry{"2022-04-28", "2022-04-30", "ri", "Usage", "", "a", 24, 0, 10, 1},
		entry{"2022-04-28", "2022-04-30", "ri", "UnusedReservation", "", "a", 24, 0, 10, 0})
	if c.Fall == nil || c.Fall.Unused.Round(0).String() != "300" {
		t.Errorf("the fall is %+v, want 10 on each of 30 days", c.Fall)
	}
}
