package nightly

import (
	"slices"
	"testing"

	"spend/analyze"
	"spend/internal/bill"
	"spend/internal/digest"
	"spend/internal/testkit"
	"spend/report"
)

func TestAFallAndASlipAreToldOnce(t *testing.T) {
	t.Parallel()
	reserved := testkit.Line{Group: "rg-erp", PricingModel: "Reservation", Commitment: "ri", CommitmentName: "RI-erp"}
	unused := reserved
	unused.ChargeType = "UnusedReservation"
	s := testkit.StoreOf(t, testkit.Run{Type: "AmortizedCost", Lines: slices.Concat(
		testkit.Between("2022-04-01", "2022-04-23", reserved), testkit.Between("2022-04-24", "2022-04-30", unused),
		testkit.Between("2022-04-01", "2022-04-10"), testkit.Between("2022-04-24", "2022-04-30"))})
	q := analyze.Question{Month: testkit.Month("2022-04"), Changes: []bill.Change{{Name: "Pause",
		Date: testkit.Day("2022-04-11"), Where: []bill.Filter{{Dimension: bill.ResourceGroup, Value: "rg-data"}}}}}
	v := &visit{memory: &memory{Told: map[string]bill.Month{}}}
	night := func() (said []string) {
		v.entry = digest.NewEntry("c", "c")
		if err := v.watchCommitments(t.Context(), s, q); err != nil {
			t.Fatal(err)
		}
		if err := v.watchSavings(t.Context(), s, q); err != nil {
			t.Fatal(err)
		}
		for _, record := range report.Digest(digest.Digest{Clients: []digest.Entry{v.entry}}).Records[1:] {
			said = append(said, record[len(record)-1])
		}
		return said
	}
	if got, want := night(), []string{
		"RI-erp was 0.0% used in the last week, down from 100.0%, which leaves about $30.00 a month unused",
		"Pause saves nothing now, down from $30.00 a month at first",
	}; !slices.Equal(got, want) || v.entry.Findings() != 2 {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := night(); v.entry.Findings() != 0 {
		t.Errorf("the second night says %q", got)
	}
}
