package estimate_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"spend/analyze"
	"spend/analyze/platform/estimate"
	"spend/internal/bill"
	"spend/internal/factory"
	kit "spend/internal/testkit"
)

// april has the 30 days that Microsoft's examples assume.
func april() analyze.Question { return analyze.Question{Month: kit.Month("2022-04")} }

// plan spells one pipeline. Each activity is the inside of an inline table.
func plan(when string, activities ...string) string {
	return fmt.Sprintf("[[pipeline]]\nname = 'load'\n%s\nactivity = [{%s}]\n", when, strings.Join(activities, "}, {"))
}

func read(t *testing.T, name, text string, assumptions ...string) *factory.Design {
	t.Helper()
	d, err := factory.Read(kit.WriteFile(t, filepath.Join(t.TempDir(), name), []byte(text)))
	if err != nil {
		t.Fatal(err)
	}
	d.Name = name
	for _, text := range assumptions {
		a, err := factory.ParseAssumption(text)
		if err == nil {
			err = a.Apply(d)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return d
}

func price(t *testing.T, e analyze.Engine, d *factory.Design) estimate.Estimate {
	t.Helper()
	priced, err := estimate.Price(t.Context(), e, april(), d, nil)
	if err != nil {
		t.Fatal(err)
	}
	return priced
}

func wantCost(t *testing.T, got bill.Money, want string) {
	t.Helper()
	if got.Round(6).Cmp(kit.Money(want)) != 0 {
		t.Errorf("it costs %s, want %s", got, want)
	}
}

func wantQuantity(t *testing.T, e estimate.Estimate, meter, want string) {
	t.Helper()
	got := "0"
	for _, m := range e.Meters {
		if m.Meter == meter {
			got = m.Quantity.Round(4).String()
		}
	}
	if got != want {
		t.Errorf("%s is %s, want %s", meter, got, want)
	}
}

func wantAssumed(t *testing.T, e estimate.Estimate, want string) {
	t.Helper()
	var all []string
	for _, a := range e.Assumptions {
		all = append(all, a.Sentence(len(a.About)))
	}
	if text := strings.Join(all, "\n"); !strings.Contains(text, want) {
		t.Errorf("no assumption says %q:\n%s", want, text)
	}
}

const (
	hourly    = "every = '1h'"
	daily     = "every = '1d'"
	once      = "runs = 1"
	eightADay = "at = ['09:00', '10:00', '11:00', '12:00', '13:00', '14:00', '15:00', '16:00']"
)

// The cases are the Data Factory pricing examples of Microsoft Learn. Its totals round activity runs to thousands,
// so the figures here are its quantities times its prices.
func TestMicrosoftsWorkedExamples(t *testing.T) {
	const (
		copy10     = "type = 'Copy', duration = '10m'"
		databricks = "type = 'DatabricksNotebook', duration = '10m'"
		flow       = "type = 'DataFlow', cores = 16, duration = '10m'"
		vnetCopy   = "type = 'Copy', runtime = 'managed-vnet', duration = '10m', startup = '2m'"
	)
	// Six runs with the trigger's, two Deletes over 7 minutes, and two copies.
	vnet := []string{
		"type = 'Delete', runtime = 'managed-vnet', duration = '5m'",
		"type = 'Delete', runtime = 'managed-vnet', duration = '2m'",
		vnetCopy, vnetCopy, "type = 'SetVariable'",
	}
	for name, c := range map[string]struct{ plan, runs, cost string }{
		"hourly copy":                {plan(hourly, copy10), "1440", "121.44"},
		"eight long copies a day":    {plan(eightADay, "type = 'Copy', duration = '30m'"), "480", "120.48"},
		"hourly copy and Databricks": {plan(hourly, copy10, databricks), "2160", "122.19"},
		"the same, eight a day":      {plan(eightADay, copy10, databricks), "720", "40.73"},
		"the same with a Lookup": {
			plan(hourly, "type = 'Lookup', duration = '1m'", copy10, databricks), "2880", "122.97",
		},
		"hourly flow with a TTL": {plan(hourly, flow+", ttl = '10m'"), "1440", "1050.72"},
		"eight flows a day":      {plan(eightADay, flow), "480", "175.36"},
		"daily SAP flow": {
			plan(daily, "type = 'DataFlow', runtime = 'self-hosted', cores = 8, duration = '15m'"), "60", "17.205",
		},
		"a day of debugging": {
			"charge = [{meter = 'data-flow-vcore/compute-optimized', quantity = 64}]\nprices = {'data-flow-vcore/compute-optimized' = 0.193}",
			"0", "12.352",
		},
		"SSIS": {"charge = [{name = 'SSIS', quantity = 2, price = 1.158}]", "0", "2.316"},
		"a trial copy, scaled": {
			"charge = [{meter = 'cloud-data-movement', quantity = 12.667, per = 'day'}]", "0", "95.0025",
		},
		"managed VNet, once a day":  {plan(daily, vnet...), "", "45.68"},
		"managed VNet, eight a day": {plan(eightADay, vnet...), "", "340.94"},
	} {
		t.Run(name, func(t *testing.T) {
			e := price(t, nil, read(t, "plan.toml", c.plan))
			wantCost(t, e.Cost, c.cost)
			if c.runs != "" {
				wantQuantity(t, e, "orchestration", c.runs)
			}
		})
	}
}

func TestRoundingAndIdleTime(t *testing.T) {
	const (
		vnetCopies = "type = 'Copy', runtime = 'managed-vnet', duration = '40s', items = 6, startup = '1m'"
		external   = "type = 'Web', duration = '9m 40s', items = 6, parallel = 6"
		lookup     = "type = 'Lookup', runtime = 'managed-vnet'"
		flow       = "type = 'DataFlow', duration = '5m', startup = '4m'"
	)
	for name, c := range map[string]struct{ plan, meter, quantity string }{
		// 2 x 4 DIUs x 1 minute + 4 x 8 DIUs x 2 minutes
		"each copy rounds up": {
			plan(once, "type = 'Copy', duration = '40s', items = 2",
				"type = 'Copy', duration = '80s', dius = 8, items = 4"), "cloud-data-movement", "1.2",
		},
		"parallel copies bill apart": {
			plan(once, "type = 'Copy', duration = '40s', items = 50, parallel = 50"), "cloud-data-movement", "3.3333",
		},
		"two DIUs are four": {
			plan(once, "type = 'Copy', duration = '1h', dius = 2"), "cloud-data-movement", "4",
		},
		"self-hosted has no DIUs": {
			plan(once, "type = 'Copy', runtime = 'self-hosted', duration = '40s', items = 6"),
			"self-hosted-data-movement", "0.1",
		},
		"each VNet copy queues": {plan(once, vnetCopies), "cloud-data-movement/managed-vnet", "0.8"},
		// 4 DIUs x (1 + 6 x 2/3 + 5 minutes)
		"with a TTL only the first": {
			plan(once, vnetCopies+", ttl = '5m'"), "cloud-data-movement/managed-vnet", "0.6667",
		},
		"external time adds up": {plan(once, external), "external-activity", "1"},
		"but shares a VNet node": {
			plan(once, external+", runtime = 'managed-vnet', ttl = '30m'"), "external-activity/managed-vnet", "0.6667",
		},
		"a node that never goes down": {plan("every = '10m'", lookup), "pipeline-activity/managed-vnet", "720"},
		"the 51st needs a second node": {
			plan(once, lookup+", items = 51, parallel = 51"), "pipeline-activity/managed-vnet", "2.0333",
		},
		"a flow is not rounded": {plan(once, "type = 'DataFlow', duration = '90s'"), "data-flow-vcore", "0.2"},
		// 8 vCores x 3 x (4 + 5 minutes), and 8 x (4 + 3 x 5 + 11)
		"each flow starts a cluster":  {plan(once, flow+", items = 3"), "data-flow-vcore", "3.6"},
		"a TTL keeps it for the next": {plan(once, flow+", items = 3, ttl = '11m'"), "data-flow-vcore", "4"},
		"but not for one beside it": {
			plan(once, flow+", items = 3, parallel = 3, ttl = '11m'"), "data-flow-vcore", "8",
		},
		"Spark has 12 vCores or more": {
			plan(once, "type = 'Notebook', cores = 4, duration = '30m'"), "spark-vcore", "6",
		},
	} {
		t.Run(name, func(t *testing.T) {
			wantQuantity(t, price(t, nil, read(t, "plan.toml", c.plan)), c.meter, c.quantity)
		})
	}
}

func TestTheShippedPlans(t *testing.T) {
	want := map[string]struct{ meter, quantity, cost string }{
		"two-copies":         {"cloud-data-movement", "576", "156.96"},
		"table-swap":         {"cloud-data-movement", "288", "84.978"},
		"flow-one-partition": {"data-flow-vcore", "585.6", "161.4552"}, // 720 x 8 x 366 s, and 1,440 runs
		"flow-partitioned":   {"data-flow-vcore", "358.4", "99.3728"},
		"spark-merge": {"spark-vcore", "5280",
			"816.36675"}, // 30 x 64 x 165 minutes, 75 external hours and 60 runs
		"spark-low-shuffle":    {"spark-vcore", "1920", "296.897625"},
		"explorer-raw":         {"storage", "725.2", "2146.28416"}, // with 720 x (2 x 0.60 + 16 x 0.11)
		"explorer-downsampled": {"storage", "4.38", "2131.291104"},
		"migration":            {"cloud-data-movement", "149504", "37379.003"}, // 292 x 2 x 256, and 3,003 runs
	}
	paths, _ := filepath.Glob("../../../examples/plans/*.toml")
	if len(paths) != len(want) {
		t.Fatalf("there are %d plans, want %d", len(paths), len(want))
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".toml")
		t.Run(name, func(t *testing.T) {
			d, err := factory.Read(path)
			if err != nil {
				t.Fatal(err)
			}
			e := price(t, nil, d)
			wantQuantity(t, e, want[name].meter, want[name].quantity)
			wantCost(t, e.Cost, want[name].cost)
		})
	}
}

func TestTwoDesignsAddUpAsPrinted(t *testing.T) {
	before := read(t, "before.toml",
		plan("every = '7m'", "type = 'Copy'", "type = 'Copy', dius = 8", "type = 'Lookup'"))
	after := read(t, "after.toml", plan("every = '7m'", "type = 'Copy'", "type = 'Web'", "type = 'Lookup'"))
	e, err := estimate.Price(t.Context(), nil, april(), after, before)
	if err != nil {
		t.Fatal(err)
	}
	// 6,172 firings, each with a minute of 8 DIUs less and an external minute more.
	wantCost(t, *e.Change, "-205.707617")
	wantAssumed(t, e, "In before.toml, with no duration or run history")
	e = e.Rounded(2)
	wantCost(t, e.Vs.Cost.Add(*e.Change), e.Cost.String())
	for _, p := range []estimate.Priced{e.Priced, *e.Vs} {
		var meters, lines bill.Money
		for _, m := range p.Meters {
			meters = meters.Add(m.Cost.Round(2))
		}
		for _, l := range p.Lines {
			lines = lines.Add(l.Cost.Round(2))
		}
		wantCost(t, meters, p.Cost.String())
		wantCost(t, lines, p.Cost.String())
	}
}

func TestADesignPastTheLimitIsRefused(t *testing.T) {
	d := read(t, "plan.toml",
		plan("every = '1m'", "type = 'DataFlow', ttl = '5m', items = 1000000, parallel = 1000000"))
	if _, err := estimate.Price(t.Context(), nil, april(), d, nil); err == nil ||
		!strings.Contains(err.Error(), "past the limit") {
		t.Errorf("got %v", err)
	}
}
