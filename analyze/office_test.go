package analyze_test

import (
	"strings"
	"testing"

	"spend/analyze"
	"spend/internal/bill"
	kit "spend/internal/testkit"
)

// office has one quantity on working days, and another at weekends.
func office(working, weekend float64) course {
	return func(d bill.Day) float64 { return map[bool]float64{false: working, true: weekend}[d.Weekend()] }
}

func TestWhatKeepsOfficeHours(t *testing.T) {
	t.Parallel()
	e, day := summer(), kit.Day
	base := e.bill(perHour("rg-base", "vm-base", 10), steady(10))
	vm := perHour("rg-dev", "vm-dev", 1)
	for name, c := range map[string]struct {
		lines []kit.Line
		want  string
	}{
		// 6 working days and 3 of weekends lose three fifths of 70 and of 28.
		"a late fall is no holiday": {
			e.bill(vm, office(70, 28).times(0.4, day("2026-08-23"), 1)), "step 2026-08-23 -302.4 -1059.23",
		},
		"a machine starts on the Monday after its disk": {
			append(e.bill(perHour("rg-dev", "disk", 1), steady(7).from(day("2026-08-08"), 1)),
				e.bill(vm, office(14, 0).from(day("2026-08-08"), 1))...), "added 2026-08-08 392 517.44",
		},
		"a resize at noon on the last Friday": {
			e.swap(sized(vm, "D2", 1), sized(vm, "D4", 2), office(14, 0), day("2026-08-28"), 0.5),
			"resize 2026-08-28 21 304.38",
		},
		"a resize over a holiday": {
			append(e.bill(sized(vm, "D2", 1), office(14, 0).until(day("2026-08-12"), 1)),
				e.bill(sized(vm, "D4", 2), office(14, 0).from(day("2026-08-13"), 1))...), "resize 2026-08-13 168 304.38",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantEvents(t, told(t, kit.Store(t, base, c.lines), analyze.Question{}), c.want)
		})
	}
}

func TestARenamedMeterIsToldThoughItCostsTheSame(t *testing.T) {
	t.Parallel()
	logs := meterOf("rg-logs", "Microsoft.OperationalInsights/workspaces", "log", "Log Analytics", "Ingestion", "1 GB", 2)
	renamed := logs
	renamed.Meter = "Analytics Logs"
	m := told(t, kit.Store(t, summer().swap(logs, renamed, steady(10), kit.Day("2026-08-17"), 1)), analyze.Question{})
	wantEvents(t, m, "replace 2026-08-17 0 0")
}

func TestAResizeIsNamedByItsSizeAndNotItsLicence(t *testing.T) {
	t.Parallel()
	e, vm, day := summer(), perHour("rg-sql", "vm-sql", 1), kit.Day("2026-08-17")
	m := told(t, kit.Store(t, e.swap(sized(vm, "D16s v5", 2), sized(vm, "D8s v5", 1), steady(24), day, 1),
		e.swap(sized(vm, "16 vCPU VM License", 6), sized(vm, "8 vCPU VM License", 3), steady(24), day, 1)), analyze.Question{})
	if len(m.Events) != 1 || !strings.Contains(m.Events[0].Text, "from D16s v5 to D8s v5") {
		t.Errorf("got %+v", m.Events)
	}
}
