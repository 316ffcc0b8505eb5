package cli_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	kit "spend/internal/testkit"
)

func TestANightWithNothingNewRepeatsOnlyWhatStillHolds(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write := func(name, text string) string { return kit.WriteFile(t, filepath.Join(dir, name), []byte(text)) }
	read := func(name string) []byte {
		text, _ := os.ReadFile(filepath.Join(dir, name))
		return text
	}
	export := func(last string) {
		write("in/april.csv", string(kit.CSV(kit.MCA, kit.Between("2022-04-01", last, kit.Line{Quantity: "40"}))))
	}
	export("2022-04-20")
	const settings = "[clients.a]\nsources = ['in']\nstale_after_days = 90\n"
	env := map[string]string{"SPEND_CONFIG": write("spend.toml", settings+"budget = 250")}
	// A report that is written again gets its lock file back.
	night := func(today string) (digest string, reviewed bool) {
		_ = os.Remove(filepath.Join(dir, "reports/a/.lock"))
		_, stdout, stderr := spend(t, env, "nightly", "--today", today, "--format", "csv")
		return strings.ReplaceAll(stdout, today, "") + stderr, read("reports/a/.lock") != nil
	}
	first, _ := night("2022-04-23")
	if !strings.Contains(first, "heading for about $300.00, over its $250.00") { // 30 days at $10
		t.Fatal(first)
	}
	if next, reviewed := night("2022-04-24"); reviewed || next != first {
		t.Errorf("reviewed: %t. The first night:\n%sThe next:\n%s", reviewed, first, next)
	}
	for _, c := range []struct {
		change func()
		want   string
	}{
		{func() { write("reports/a/2022-04.notes.md", "Agreed with finance.") }, "Agreed with finance."},
		{func() { _ = os.Remove(filepath.Join(dir, "reports/a/2022-04.md")) }, "Agreed with finance."},
		{func() { write("spend.toml", settings+"budget = 260") }, "$260.00"},
		{func() { export("2022-04-26") }, "$230.00"}, // the days before today
	} {
		c.change()
		if _, reviewed := night("2022-04-24"); !reviewed || !bytes.Contains(read("reports/a/2022-04.md"), []byte(c.want)) {
			t.Errorf("the report lacks %q:\n%s", c.want, read("reports/a/2022-04.md"))
		}
	}
}

func TestAnIdleNightStillGivesNoticeOfACommitmentAndOfTheYear(t *testing.T) {
	t.Parallel()
	const order = "/providers/Microsoft.Capacity/reservationOrders/1/reservations/"
	covered := kit.Line{Quantity: "24", Cost: "0", PricingModel: "Reservation", Commitment: order + "2", CommitmentName: "RI"}
	paid := kit.Line{
		Resource: order, Group: kit.None, Cost: "300", ChargeType: "Purchase", Frequency: "OneTime",
		PricingModel: "Reservation", Commitment: order, CommitmentName: "RI",
	}
	p := newPractice(t, "[clients.c]\nsources = ['in']\nyearly_budget = 500\nfiscal_year_start = 4\n", "term,unitPrice",
		func(l kit.Line) string { return map[bool]string{true: "4,0.01", false: ","}[l.Commitment != ""] },
		kit.Daily("2022-04", kit.Line{Meter: "Other"}, covered), kit.On("2022-04-01", paid))
	night := func(today string) string {
		_, stdout, _ := spend(t, map[string]string{"SPEND_CONFIG": filepath.Join(p.dir, "spend.toml")},
			"nightly", "--today", today, "--format", "csv")
		return stdout
	}
	// Four months from 1 April end on 31 July, which is 60 days after 1 June. The year is over $665.
	p.want("the first night", night("2022-05-30"), "over the budget of $500.00")
	p.want("the next", strings.Contains(night("2022-05-31"), "RI ends"), "false")
	p.want("the night of notice", night("2022-06-01"), "RI ends on 2022-07-31")
}
