package analyze_test

import (
	"slices"
	"strings"
	"testing"

	"spend/analyze"
	"spend/internal/bill"
	kit "spend/internal/testkit"
)

type effects = map[analyze.Effect]string

func rank(t *testing.T, e analyze.Engine, q analyze.Question, r analyze.Ranking) analyze.Movers {
	t.Helper()
	m, err := analyze.Top(t.Context(), e, q, r)
	if err != nil {
		t.Fatal(err)
	}
	return m.Rounded(2)
}

func wantAmount(t *testing.T, what string, got bill.Money, want string) {
	t.Helper()
	if got.Cmp(kit.Money(want)) != 0 {
		t.Errorf("%s is %s, want %s", what, got, want)
	}
}

func wantEffects(t *testing.T, got analyze.Effects, want effects) {
	t.Helper()
	for _, share := range got.List() {
		amount, named := want[share.Effect]
		if !named {
			amount = "0"
		}
		wantAmount(t, string(share.Effect), share.Amount, amount)
	}
}

func wantWarning(t *testing.T, warnings []string, part string) {
	t.Helper()
	if !slices.ContainsFunc(warnings, func(w string) bool { return strings.Contains(w, part) }) {
		t.Errorf("no warning says %q: %q", part, warnings)
	}
}

func months(march, april []kit.Line) []kit.Run { return kit.Closed(march, april) }

func inLayout(layout kit.Layout, runs []kit.Run) []kit.Run {
	for i := range runs {
		runs[i].Layout = layout
	}
	return runs
}

func workdays(day bill.Day) kit.Line {
	if day.Weekend() {
		return kit.Line{Quantity: "40"}
	}
	return kit.Line{Quantity: "400"}
}

// March 2022 has 23 weekdays and 8 weekend days; April has 21 and 9.
func TestAChangeSplitsIntoItsCauses(t *testing.T) {
	t.Parallel()
	march := func(l ...kit.Line) []kit.Line { return kit.Daily("2022-03", l...) }
	april := func(l ...kit.Line) []kit.Line { return kit.Daily("2022-04", l...) }
	stored := func(gb string) kit.Line {
		return kit.Line{Service: "Storage", Meter: "Data Stored", Unit: "1 GB/Month", Quantity: gb, Price: "0.02"}
	}
	purchase := kit.Line{
		Service: "Virtual Machines", Meter: "D4s v3", ChargeType: "Purchase", Quantity: "1", Price: "5000",
	}
	for name, c := range map[string]struct {
		runs []kit.Run
		want effects
	}{
		"calendar, volume and rate": {
			months(march(kit.Line{Quantity: "100"}), april(kit.Line{Quantity: "120", Price: "0.26"})),
			effects{analyze.Calendar: "-25", analyze.Volume: "150", analyze.Rate: "36"},
		},
		"two weekdays fewer and one weekend day more": {
			kit.Closed(kit.Each("2022-03-01", "2022-04-30", workdays)), effects{analyze.Calendar: "-190"},
		},
		"a monthly price has no calendar": {months(march(stored("300")), april(stored("310"))), effects{}},
		"a meter used on few days has no calendar": {
			months(kit.On("2022-03-03"), kit.On("2022-04-05", kit.Line{Quantity: "12"})), effects{analyze.Volume: "2"},
		},
		"exchange rate": {
			inLayout(kit.MCA, months(march(kit.Line{Cost: "8", ExchangeRate: "0.8", Currency: "EUR"}),
				april(kit.Line{Cost: "9", ExchangeRate: "0.9", Currency: "EUR"}))),
			effects{analyze.Calendar: "-8", analyze.FX: "30"},
		},
		"a reservation takes over half": {
			months(march(kit.Line{Quantity: "8"}),
				april(kit.Line{}, kit.Line{Price: "0", PricingModel: "Reservation", Commitment: "r1"})),
			effects{analyze.Calendar: "-2", analyze.Commitment: "-30"},
		},
		"new and stopped": {
			months(march(kit.Line{Meter: "Cloud Pipeline Activity"}), april(kit.Line{Quantity: "8"})),
			effects{analyze.New: "60", analyze.Stopped: "-31"},
		},
		"last month's purchase": {
			months(slices.Concat(march(), kit.On("2022-03-12", purchase)), april()),
			effects{analyze.Calendar: "-1", analyze.Purchases: "-5000"},
		},
		"free before": {months(march(kit.Line{Price: "0"}), april()), effects{analyze.Other: "30"}},
		"another unit is no price rise": {
			months(march(kit.Line{Quantity: "400", Price: "0.0025"}), april(kit.Line{Unit: "100 Hours"})),
			effects{analyze.Other: "-1"},
		},
		"another layout with a block size is no price rise": {
			slices.Concat(kit.Closed(march(kit.Line{Quantity: "400", Price: "0.0025"})),
				inLayout(kit.MCA, kit.Closed(april()))), effects{analyze.Other: "-1"},
		},
		"another layout alone is no change": {
			slices.Concat(kit.Closed(march()), inLayout(kit.FOCUS, kit.Closed(april()))),
			effects{analyze.Calendar: "-1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantEffects(t, rank(t, kit.StoreOf(t, c.runs...), analyze.Question{}, analyze.Ranking{}).Total.Effects,
				c.want)
		})
	}
}

func TestRenamesCaseAndBillingByPipelineAreNoChange(t *testing.T) {
	t.Parallel()
	const id = "27827eb0-0000-4000-8000-00000000000a"
	factory := kit.Factory("adf-main")
	s := kit.Store(t,
		kit.Daily("2022-03", kit.Line{
			Quantity: "8", MeterID: id, Meter: "Data Movement", Resource: strings.ToUpper(factory), Region: "EastUS",
			Tags: map[string]string{"Team": "Data"},
		}),
		kit.Daily("2022-04",
			kit.Line{MeterID: strings.ToUpper(id), Tags: map[string]string{"team": "data"}},
			kit.Line{MeterID: id, Resource: factory + "/pipelines/load", Tags: map[string]string{"team": "data"}}))
	for _, by := range []bill.Dimension{
		bill.Meter, bill.Resource, "resource_group", "region", "subscription", bill.Tag("team"),
	} {
		m := rank(t, s, analyze.Question{}, analyze.Ranking{By: []bill.Dimension{by}})
		if len(m.Rows) != 1 || m.Rows[0].Flagged {
			t.Fatalf("by %s: got %+v, want one row that is no driver", by, m.Rows)
		}
		wantEffects(t, m.Rows[0].Effects, effects{analyze.Calendar: "-2"})
	}
	filtered := rank(t, s, analyze.Question{
		Where: []bill.Filter{{Dimension: bill.Meter, Value: "cloud data movement"}},
	}, analyze.Ranking{})
	wantAmount(t, "March under the meter's new name", filtered.Total.Previous, "62")
}

func TestADriverPassesBothBounds(t *testing.T) {
	t.Parallel()
	meter := func(name, cost string) kit.Line { return kit.Line{Meter: name, Quantity: cost, Price: "1"} }
	s := kit.Store(t,
		kit.Daily("2022-07", meter("at 5%", "400"), meter("under 5%", "500"), meter("doubled but small", "4")),
		kit.Daily("2022-08", meter("at 5%", "420"), meter("under 5%", "524"), meter("doubled but small", "8")))
	flagged := func(bounds *analyze.Bounds) (names []string) {
		for _, row := range rank(t, s, analyze.Question{}, analyze.Ranking{Bounds: bounds}).Rows {
			if row.Flagged {
				names = append(names, row.Key.Part(bill.Meter).Name)
			}
		}
		return names
	}
	if got := flagged(nil); !slices.Equal(got, []string{"at 5%"}) {
		t.Errorf("flagged %q", got)
	}
	if got := flagged(&analyze.Bounds{}); len(got) != 3 {
		t.Errorf("with no bounds, flagged %q", got)
	}
}

func TestADriverNamesItsResourceQuantitiesAndDay(t *testing.T) {
	t.Parallel()
	busy := func(quantity string) kit.Line { return kit.Line{Resource: kit.Factory("adf-busy"), Quantity: quantity} }
	s := kit.Store(t, kit.Between("2022-03-01", "2022-04-30"),
		kit.Between("2022-03-01", "2022-04-10", busy("100")), kit.Between("2022-04-11", "2022-04-30", busy("300")))
	d := rank(t, s, analyze.Question{}, analyze.Ranking{}).Rows[0].Driver
	if d == nil || d.Since == nil || *d.Since != kit.Day("2022-04-11") || len(d.Resources) != 1 ||
		d.Resources[0].Name != "adf-busy" {
		t.Fatalf("got %+v", d)
	}
	// 31 × 104 before; 10 × 104 + 20 × 304 now.
	if u := d.Usage; u.Unit != "DIU-hours" || u.PreviousQuantity.String() != "3224" || u.Quantity.String() != "7120" {
		t.Errorf("got %+v", u)
	}
	wantAmount(t, "the rate", d.Usage.Rate, "0.25")
}
