package advice_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"spend/analyze"
	"spend/internal/analysis/advice"
	follow "spend/internal/analysis/savings"
	"spend/internal/bill"
	"spend/internal/testkit"
)

const (
	ingestion = "Analytics Logs Data Ingestion"
	july      = 31 * 24
)

// Machines that only another rule is about run for 20 hours, or have a size of their own, so that no floor is held.
func wastes() []waste {
	nothing := all()
	hot := func(name string, writes float64) thing {
		return all(blob(name, "Hot LRS Data Stored", 50000, 0.0208),
			blob(name, "Hot LRS Write Operations", writes, 0.055))
	}
	cool := func(name string) thing { return blob(name, "Cool LRS Data Stored", 10000, 0.0115) }
	retrieval := func(name string, gigabytes float64) thing {
		return blob(name, "Cool Data Retrieval", gigabytes, 0.01)
	}
	return []waste{{
		rule: "reserve-machines", found: []string{"vm-app-1", "vm-app-2", "vm-test"},
		// Three run now, but only two all along. The test machine could be reserved too.
		saving: 0.35 * july * (2*0.4 + 1),
		before: all(machine("vm-app-1", "D8s v5", 24, 0.4), machine("vm-app-2", "D8s v5", 24, 0.4),
			machine("vm-app-3", "D8s v5", 24, 0.4).from("2021-07-01")),
		after: all(all(machine("vm-app-1", "D8s v5", 24, 0.26), machine("vm-app-2", "D8s v5", 24, 0.26)).
			covered("ri-new"),
			machine("vm-app-3", "D8s v5", 24, 0.4)),
		lookAlikes: all(machine("vm-day-1", "E4s v5", 12, 1), machine("vm-day-2", "E4s v5", 12, 1),
			machine("vm-spot", "E2s v5 Spot", 24, 1), machine("vm-gone", "E8s v5", 24, 1).until("2021-07-20"),
			machine("vm-new", "E16s v5", 24, 1).from("2021-07-01"), machine("vmss-web", "E20s v5", 110, 1).scaleSet(),
			machine("0a1b2c", "E32s v5", 24, 1).in("databricks-rg-lake-x1")),
	}, {
		rule: "test-always-on", found: []string{"vm-test"}, saving: july * 108.0 / 168,
		before: machine("vm-test", "D32s v5", 24, 1).tagged("Environment", "Test"),
		after:  machine("vm-test", "D32s v5", 12, 1).tagged("Environment", "Test").weekdays(),
		lookAlikes: all(machine("vm-office", "D2s v5", 10, 1).weekdays().in("rg-test"),
			machine("vm-live", "D48s v5 Spot", 24, 1).tagged("env", "prod").in("rg-test"),
			machine("vm-build", "D48s v5 Spot", 24, 1).in("rg-devops-latest"),
			machine("vm-paid", "D64s v5", 24, 1).covered("ri-old").in("rg-test"),
			machine("aks-pool-1-vmss", "D96s v5", 48, 1).scaleSet().in("MC_rg-test_aks_eastus"),
			machine("vm-node", "D48s v5 Spot", 24, 1).tagged("Vendor", "Databricks").in("rg-test")),
	}, {
		rule: "old-generation", found: []string{"vm-v2"}, saving: 31 * 20 * (0.584 - 0.452),
		before: machineOf("vm-v2", "Dv2/DSv2 Series", "D4 v2/DS4 v2", 20, 0.584),
		after:  machine("vm-v2", "D8ds v5", 20, 0.452),
		lookAlikes: all(machine("vm-v3", "D8 v3/D8s v3", 20, 0.384), machine("vm-memory", "D13 v2/DS13 v2", 20, 0.741),
			machine("vm-held", "D3 v2/DS3 v2", 20, 0.2).covered("ri-old"), machine("vm-f", "F8s v2", 20, 0.338)),
	}, {
		rule: "windows-licence", found: []string{"vm-win"}, saving: 31 * 20 * 4 * 0.046,
		before:     machineOf("vm-win", "Dsv5 Series Windows", "D4s v5", 20, 0.376),
		after:      machine("vm-win", "D4s v5", 20, 0.192),
		lookAlikes: machineOf("vm-brief", "Dsv5 Series Windows", "D4s v5", 20, 0.376).from("2021-07-27"),
	}, {
		rule: "sql-licence", found: []string{"sql-paid"}, saving: 31 * 96 * 0.1,
		before: sqlInstance("sql-paid", 0.1), after: sqlInstance("sql-paid", 0), lookAlikes: sqlInstance("sql-own", 0),
	}, {
		rule: "left-disks", found: []string{"vm-old_datadisk_0", "vm-old_osdisk_1_ab"}, saving: 2 * 135.17,
		before: all(machine("vm-old", "B2s", 20, 0.04).until("2021-06-10"), disk("vm-old_OsDisk_1_ab"),
			disk("vm-old_DataDisk_0")),
		after: nothing,
		lookAlikes: all(disk("vm-paid_OsDisk_1_cd"), disk("vm-old_OsDisk_1_ab-ASRReplica"), disk("shared-data"),
			disk("vm-gone_OsDisk_1_ef"), disk("vm-books_OsDisk_1_01"),
			machine("vm-books", "B2s", 6, 0.04).when(func(day bill.Day) bool { return day.Number() == 2 })),
	}, {
		rule: "left-addresses", found: []string{"vm-old-ip"}, saving: july * 0.005,
		before: address("vm-old-ip"), after: nothing, lookAlikes: all(address("vm-paid-ip"), address("pip-bastion")),
	}, {
		rule: "old-snapshots", found: []string{"snap-2020"}, saving: 45, before: snapshot("snap-2020"), after: nothing,
		lookAlikes: all(snapshot("snap-june").from("2021-06-01"), snapshot("point").in("AzureBackupRG_eastus_1")),
	}, {
		rule: "log-tier", found: []string{"log-big"}, before: logs("log-big", ingestion, 150).noisy(),
		saving: 31 * 150 * (2.3 - 1.96),
		after: logs("log-big", ingestion, 150).noisy().with(func(l *testkit.Line) {
			l.Service, l.Meter, l.Unit = "Azure Monitor", "100 GB Commitment Tier Capacity Reservation", "1/Day"
			l.Quantity, l.Price = fmt.Sprint(max(1, testkit.Money(l.Quantity).Float()/100)), "196"
		}),
		lookAlikes: all(logs("log-a", ingestion, 60), logs("log-b", ingestion, 60),
			logs("log-a", ingestion, 3000).from("2021-07-29"), logs("log-basic", "Basic Logs Data Ingestion", 300)),
	}, {
		rule: "blobs-to-cool", found: []string{"starchive"}, saving: 50000*(0.0208-0.0115) - 31*5*(0.1-0.055),
		before: hot("starchive", 5),
		// Each month 5% of the data is read back, which the hot tier's bill could not show.
		after: all(blob("starchive", "Cool LRS Data Stored", 50000, 0.0115), retrieval("starchive", 2500/31.0).noisy(),
			blob("starchive", "Cool LRS Write Operations", 5, 0.1)),
		lookAlikes: all(hot("stbusy", 200), hot("stfiles", 5).with(func(l *testkit.Line) {
			l.Subcategory = "Files v2"
		})),
	}, {
		rule: "blobs-to-hot", found: []string{"stread"}, saving: 31*2000*0.01 - 10000*(0.0208-0.0115),
		before: all(cool("stread"), retrieval("stread", 2000).noisy()),
		after:  blob("stread", "Hot LRS Data Stored", 10000, 0.0208),
		lookAlikes: all(cool("strestored"), retrieval("strestored", 90000).from("2021-07-20").until("2021-07-20"),
			blob("stwrites", "Cool LRS Write Operations", 600, 0.1)),
	}, {
		rule: "idle-gateways", found: []string{"fw-idle"}, saving: july * 1.25, before: firewall("fw-idle", 0.001),
		after:      nothing,
		lookAlikes: all(firewall("fw-hub", 3), firewall("fw-dr", 0), firewall("fw-new", 0).from("2021-07-15")),
	}}
}

func isWaste(rule string) bool {
	return slices.ContainsFunc(wastes(), func(w waste) bool { return w.rule == rule })
}

func within(got, want, share float64) bool { return math.Abs(got-want) <= share*math.Abs(want) }

func TestWaste(t *testing.T) {
	t.Parallel()
	var lines []testkit.Line
	var rules []string
	for _, w := range wastes() {
		lines, rules = append(lines, w.lines()...), append(rules, w.rule)
	}
	runs := testkit.Closed(lines)
	for i := range runs {
		runs[i].Type = "AmortizedCost"
	}
	s := testkit.StoreOf(t, runs...)
	got := advise(t, s, ask(advised), rules...)
	action := func(t *testing.T, a advice.Advice, rule string) advice.Action {
		t.Helper()
		at := slices.IndexFunc(a.Actions, func(a advice.Action) bool { return a.Rule == rule })
		if at < 0 {
			t.Fatalf("no advice from %s", rule)
		}
		return a.Actions[at]
	}

	for _, w := range wastes() {
		t.Run(w.rule+" finds the waste and no look-alike", func(t *testing.T) {
			a := action(t, got, w.rule)
			var names []string
			for _, id := range a.Resources {
				names = append(names, bill.ResourceName(id))
			}
			slices.Sort(names)
			tolerance := 0.001
			if w.rule == "log-tier" || w.rule == "blobs-to-hot" {
				tolerance = 0.02 // their volume is noisy
			}
			if !slices.Equal(names, w.found) || !within(a.Saving.Float(), w.saving, tolerance) {
				t.Errorf("got %s on %v, want %.2f on %v", a.Saving, names, w.saving, w.found)
			}
			if !strings.HasSuffix(a.Evidence, ".") || strings.Contains(a.Evidence, "%!") {
				t.Errorf("the evidence is %q", a.Evidence)
			}
		})
	}

	t.Run("the total counts the test machine once", func(t *testing.T) {
		sum := -0.35 * july
		for _, a := range got.Actions {
			sum += a.Saving.Float()
		}
		limited := got
		limited.Limit(1)
		if !within(limited.Total.Float(), sum, 1e-6) || len(limited.Actions) != 1 || limited.More != len(rules)-1 {
			t.Errorf("got %s and %d more, want %.2f", limited.Total, limited.More, sum)
		}
	})

	q := ask(advised)
	q.Dismissed = []bill.Dismissal{{Rule: "reserve-machines", About: "VM-T*", Reason: "It is to be switched off"}}
	open := advise(t, s, q, rules...)
	t.Run("a dismissal takes out only its rule's advice on its resources", func(t *testing.T) {
		if len(open.Dismissed) != 1 || open.Dismissed[0].ResourceName != "vm-test" ||
			!within(action(t, open, "reserve-machines").Saving.Float(), 0.35*july*0.8, 1e-6) {
			t.Errorf("dismissed: %+v", open.Dismissed)
		}
		action(t, open, "test-always-on")
	})

	t.Run("a rule finds the same on its own", func(t *testing.T) {
		for _, rule := range []string{"reserve-machines", "left-addresses"} {
			if alone := advise(t, s, ask(advised), rule); alone.Total.Cmp(*action(t, got, rule).Saving) != 0 {
				t.Errorf("%s alone saves %s", rule, alone.Total)
			}
		}
	})

	t.Run("a filter that hides traffic makes no firewall idle", func(t *testing.T) {
		q := ask(advised)
		q.Where = []bill.Filter{{Dimension: "meter", Value: "Standard Deployment"}}
		if a := advise(t, s, q, "idle-gateways"); len(a.Actions) > 0 || len(a.Warnings) == 0 {
			t.Errorf("got %+v", a)
		}
	})

	t.Run("the next report measures an action's spend", func(t *testing.T) {
		costs, err := advice.Measure(t.Context(), s, ask("2021-08"),
			[]advice.Spend{action(t, got, "left-disks").Spend, action(t, got, "test-always-on").Spend})
		if err != nil || cents(costs[0]) != "0.00" || cents(costs[1]) != "264.00" { // 22 weekdays of 12 hours
			t.Errorf("got %v, %v", costs, err)
		}
	})

	t.Run("each price is within 10% of what the fix then saves, as published", func(t *testing.T) {
		q := analyze.Question{Today: testkit.Day("2021-10-01")}
		for _, w := range wastes() {
			q.Changes = append(q.Changes, bill.Change{Name: w.rule, Date: testkit.Day(fixedOn),
				Where: []bill.Filter{{Dimension: bill.ResourceGroup, Value: "rg-" + w.group()}}})
		}
		record, err := follow.Follow(t.Context(), s, q)
		if err != nil {
			t.Fatal(err)
		}
		table := "| Rule | Predicted | Measured | Off by |\n|---|--:|--:|--:|\n"
		for _, measured := range record.Savings {
			if !measured.Is(follow.Holding) {
				t.Fatalf("got %+v", measured)
			}
			said, saved := action(t, open, measured.Name).Saving.Float(), measured.Monthly.Float()
			if !within(said, saved, 0.1) {
				t.Errorf("%s predicted %.2f and saved %.2f", measured.Name, said, saved)
			}
			table += fmt.Sprintf("| `%s` | %.2f | %.2f | %.1f%% |\n", measured.Name, said, saved,
				100*math.Abs(said/saved-1))
		}
		if page, err := os.ReadFile("../../../docs/methods.md"); err != nil || !strings.Contains(string(page), table) {
			t.Errorf("docs/methods.md should hold this table (%v):\n%s", err, table)
		}
	})
}
