package analyze_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"spend/analyze"
	"spend/internal/analysis/events"
	"spend/internal/bill"
	kit "spend/internal/testkit"
)

func TestASpikeAcrossTheTurnOfAMonthAlarmsInBoth(t *testing.T) {
	t.Parallel()
	hours := steady(10).times(20, kit.Day("2026-07-31"), 1).times(0.05, kit.Day("2026-08-02"), 1)
	s := kit.Store(t, summer().bill(perHour("rg-turn", "vm-turn", 2), hours))
	for _, month := range []string{"2026-07", "2026-08"} {
		found, err := analyze.Anomalies(t.Context(), s, analyze.Question{Month: kit.Month(month)}, analyze.Watch{})
		if err != nil || len(found.Anomalies) != 1 {
			t.Fatalf("%s: got %v, %v", month, found.Anomalies, err)
		}
		if a := found.Anomalies[0]; a.Excess.Round(0).String() != "380" ||
			!strings.HasPrefix(a.Text, "From 31 Jul to 1 Aug") {
			t.Errorf("%s: an excess of %s: %s", month, a.Excess, a.Text)
		}
	}
}

func TestWhatRunsAtRandomNeitherStopsNorCountsTwice(t *testing.T) {
	t.Parallel()
	e, r := summer(), rand.New(rand.NewPCG(1, 2))
	lines := [][]kit.Line{e.bill(perHour("rg-base", "vm-base", 10), steady(10))}
	hours := map[string]map[bill.Day]float64{}
	for i := range 40 {
		l := perHour(fmt.Sprint("rg-gpu-", i), fmt.Sprint("gpu-", i), 3)
		own := map[bill.Day]float64{}
		for day := e.days.First; day <= e.days.Last; day++ {
			if r.Float64() < 0.3 {
				own[day] = 15 * r.ExpFloat64()
			}
		}
		hours[strings.ToLower(l.Resource)] = own
		lines = append(lines, e.bill(l, func(d bill.Day) float64 { return own[d] }))
	}
	spikes := 0
	for _, event := range told(t, kit.Store(t, lines...), analyze.Question{}).Events {
		if event.Kind == events.Added || event.Kind == events.Removed {
			t.Errorf("invented: %s", event.Text)
		}
		if event.Kind != events.Spike || event.Until == nil {
			continue
		}
		spikes++
		cost := 0.0
		for _, resource := range event.Resources {
			for day := *event.Date; day <= *event.Until; day++ {
				cost += 3 * hours[resource][day]
			}
		}
		if event.Change.Abs().Float() > cost+0.01 {
			t.Errorf("those days cost only %.2f: %s", cost, event.Text)
		}
	}
	if spikes == 0 {
		t.Error("no spike was checked")
	}
}

func TestWhatTakesSomeDaysIsOneEvent(t *testing.T) {
	t.Parallel()
	e, day, ten := summer(), kit.Day, steady(10)
	fee := meterOf("rg-fee", "Microsoft.SaaS/resources", "texts", "SaaS", "Plan", "1", 600)
	fee.ChargeType, fee.Frequency, fee.Quantity = "Purchase", "Recurring", "1"
	units := meterOf("rg-lake", "Microsoft.Databricks/workspaces", "dbw", "Azure Databricks", "Jobs DBU", "1 Hour", 3)
	doubled := ten.times(2, day("2026-08-22"), 1)
	lines := [][]kit.Line{
		e.bill(perHour("rg-base", "vm-base", 10), ten),
		e.bill(units, doubled), e.bill(perHour("databricks-rg-dbw", "worker", 2), doubled),
		// August's fee is paid a day early, and September's is not yet due.
		kit.On("2026-06-01", fee), kit.On("2026-07-01", fee), kit.On("2026-07-31", fee),
		e.bill(perHour("rg-pilot", "vm-pilot", 5), ten.from(day("2026-07-20"), 1).until(day("2026-08-10"), 1)),
	}
	for i := range 4 {
		lines = append(lines,
			e.bill(perHour("rg-sap", fmt.Sprint("vm-sap-", i), 1), ten.from(day("2026-08-02")+bill.Day(3*i), 1)))
	}
	m := told(t, kit.Store(t, lines...), analyze.Question{})
	// The four machines run for 30, 27, 24 and 21 days.
	wantEvents(t, m, "added 2026-08-02 1020 1217.5", "step 2026-08-22 500 1521.88", "purchase <nil> -1200 0",
		"added 2026-07-20 950 0", "removed 2026-08-10 -1100 -1521.88")
	wantText(t, m, "+$950.00 against July, had it gone on.")
}

// ri-old costs 900 a month and covers two machines that cost 30 a day each on demand, until 14 August.
func TestACommitmentIsJudgedByWhatFollowsIt(t *testing.T) {
	t.Parallel()
	e, day, ten := summer(), kit.Day, steady(10)
	monthly := func(name, date string, amount float64) kit.Line {
		l := payment(name, "Purchase", day(date), amount)
		l.Frequency = "Recurring"
		return l
	}
	one, two := perHour("rg-erp", "vm-one", 3), perHour("rg-erp", "vm-two", 3)
	for name, c := range map[string]struct {
		next    kit.Line
		renewal []kit.Line
		want    string
	}{
		// 60 a day for 17 days, less the payment.
		"lapsed": {two, nil, "commitment-ended 2026-08-15 120 926.25"},
		"half renewed": {
			covered(two, "ri-new"), []kit.Line{monthly("ri-new", "2026-08-15", 450)},
			"commitment-ended 2026-08-15 60 463.13",
		},
	} {
		s := kit.Store(t, e.bill(perHour("rg-base", "vm-base", 10), ten), c.renewal,
			e.swap(covered(one, "ri-old"), one, ten, day("2026-08-15"), 1),
			e.swap(covered(two, "ri-old"), c.next, ten, day("2026-08-15"), 1),
			[]kit.Line{monthly("ri-old", "2026-06-15", 900), monthly("ri-old", "2026-07-15", 900)})
		wantEvents(t, told(t, s, analyze.Question{}), c.want)
		// A week on, the payment that did not come still outweighs the usage.
		found, err := analyze.Anomalies(t.Context(), s,
			analyze.Question{Month: kit.Month("2026-08"), Today: day("2026-08-24")}, analyze.Watch{})
		if err != nil || len(found.Anomalies) != 1 || found.Anomalies[0].Event != events.CommitmentEnded {
			t.Errorf("%s: got %v, %v", name, found.Anomalies, err)
		}
	}
}

func TestADatabaseChangesTierMeterForMeter(t *testing.T) {
	t.Parallel()
	e, lines := summer(), [][]kit.Line(nil)
	for part, prices := range map[string][2]float64{"Compute Gen5": {2, 6}, "SQL License": {3, 7}} {
		old := meterOf("rg-sql", "Microsoft.Sql/servers", "db", "SQL Database", "vCore", "1 Hour", prices[0])
		next := sized(old, "vCore", prices[1])
		old.Subcategory, next.Subcategory = "General Purpose - "+part, "Business Critical - "+part
		lines = append(lines, e.swap(old, next, steady(10), kit.Day("2026-08-12"), 1))
	}
	wantText(t, told(t, kit.Store(t, lines...), analyze.Question{}),
		"from General Purpose - Compute Gen5 to Business Critical - Compute Gen5")
}

// The last days are a Friday and a weekend.
func TestASpikeThatEndedOnAFridayIsNoNewLevel(t *testing.T) {
	t.Parallel()
	e := &estate{days: bill.Period{First: kit.Day("2026-06-01"), Last: kit.Day("2026-08-30")}}
	s := kit.Store(t, e.bill(perHour("rg-copy", "vm-copy", 1), func(d bill.Day) float64 {
		return 18 + float64(d%3)/2 + map[bool]float64{true: 40}[d >= kit.Day("2026-08-24") && d <= kit.Day("2026-08-27")]
	}))
	wantText(t, told(t, s, analyze.Question{}), "From 24 Aug to 27 Aug", "and it has passed")
}

func TestARollOutAlarmsInEachMonthForItsOwnMachines(t *testing.T) {
	t.Parallel()
	e := summer()
	lines := [][]kit.Line{e.bill(perHour("rg-base", "vm-base", 10), steady(10))}
	for i, day := range []string{"2026-07-29", "2026-07-31", "2026-08-02", "2026-08-03"} {
		lines = append(lines, e.bill(perHour("rg-web", fmt.Sprint("vm-web-", i), 1), steady(10).from(kit.Day(day), 1)))
	}
	found, err := analyze.Anomalies(t.Context(), kit.Store(t, lines...), analyze.Question{Month: kit.Month("2026-08")},
		analyze.Watch{})
	// 30 and 29 days at 10.
	if err != nil || len(found.Anomalies) != 1 || found.Anomalies[0].Excess.Round(0).String() != "590" {
		t.Errorf("got %v, %v", found.Anomalies, err)
	}
}
