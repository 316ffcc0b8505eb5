package analyze_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"spend/analyze"
	"spend/internal/bill"
	kit "spend/internal/testkit"
)

// summer is a bill without noise, so that every figure is plain arithmetic.
func summer() *estate {
	return &estate{days: bill.Period{First: kit.Day("2026-06-01"), Last: kit.Day("2026-08-31")}}
}

func told(t *testing.T, e analyze.Engine, q analyze.Question, by ...bill.Dimension) analyze.Movers {
	t.Helper()
	q.Month = kit.Month("2026-08")
	m, err := analyze.Top(t.Context(), e, q, analyze.Ranking{By: by})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// wantEvents compares "KIND DATE CHANGE MONTHLY", in any order.
func wantEvents(t *testing.T, m analyze.Movers, want ...string) {
	t.Helper()
	var got, texts []string
	for _, e := range m.Events {
		got, texts = append(got, fmt.Sprint(e.Kind, " ", e.Date, " ", e.Change, " ", e.Monthly)), append(texts, e.Text)
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("events:\n%s\nwant:\n%s\ntold as:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"),
			strings.Join(texts, "\n"))
	}
}

func perHour(group, name string, price float64) kit.Line {
	l := machine(group, name, 8)
	l.Price, l.Meter = number(price), "Size of "+group
	return l
}

func sized(l kit.Line, meter string, price float64) kit.Line {
	l.Meter, l.Price = meter, number(price)
	return l
}

// A month is 30.4375 days. Every resource runs 10 hours a day unless it says otherwise.
func TestEachKindOfEvent(t *testing.T) {
	t.Parallel()
	e, day, ten := summer(), kit.Day, steady(10)
	twice := perHour("rg-twice", "vm-twice", 1)
	trial := perHour("rg-trial", "vm-trial", 1)
	gone := perHour("rg-hop", "vm-a", 2)
	stays, renamed := gone, perHour("rg-name", "vm-name", 3)
	stays.Resource, renamed.MeterID = strings.Replace(gone.Resource, "vm-a", "vm-b", 1), "one-id"
	fee := meterOf("rg-fee", "Microsoft.SaaS/resources", "scanner", "SaaS", "Plan", "1", 300)
	fee.ChargeType, fee.Frequency, fee.Quantity = "Purchase", "Recurring", "1"
	s := kit.Store(t,
		e.bill(perHour("rg-base", "vm-base", 10), ten),
		// Two things on one resource: a size at 3 for one at 1, and then twice the hours.
		e.swap(sized(twice, "D2 v5", 1), sized(twice, "D8 v5", 3), ten.times(2, day("2026-08-22"), 1),
			day("2026-08-05"), 1),
		// A larger size for four days.
		e.bill(sized(trial, "E2 v5", 1), ten.until(day("2026-08-10"), 1)),
		e.bill(sized(trial, "E8 v5", 5), ten.from(day("2026-08-10"), 1).until(day("2026-08-14"), 1)),
		e.bill(sized(trial, "E2 v5", 1), ten.from(day("2026-08-14"), 1)),
		// A reserved machine stops, and its cover passes to one that was paying.
		e.bill(covered(gone, "hop"), ten.until(day("2026-08-17"), 1)),
		e.swap(stays, covered(stays, "hop"), ten, day("2026-08-17"), 1),
		e.swap(sized(renamed, "Analysis", 3), sized(renamed, "Standard Analysis", 4), ten, day("2026-08-20"), 1),
		// What began late in July costs 24 days more in August. What ran for a week of July is gone.
		e.bill(perHour("rg-late", "vm-late", 4), ten.from(day("2026-07-25"), 1)),
		e.bill(perHour("rg-week", "vm-week", 6), ten.from(day("2026-07-06"), 1).until(day("2026-07-13"), 1)),
		// The last day is enough to tell of what each month will cost.
		e.bill(perHour("rg-last", "vm-last", 7), ten.from(day("2026-08-31"), 1)),
		// A job of the 28th takes 14 hours in place of 10.
		e.bill(perHour("rg-job", "vm-job", 50), func(d bill.Day) float64 {
			return map[bill.Day]float64{day("2026-06-28"): 10, day("2026-07-28"): 10, day("2026-08-28"): 14}[d]
		}),
		kit.On("2026-08-09", fee), []kit.Line{payment("once", "Purchase", day("2026-07-03"), 9000)})
	m := told(t, s, analyze.Question{})
	wantEvents(t, m,
		"resize 2026-08-05 540 608.75", "step 2026-08-22 300 913.13", "resize 2026-08-10 160 0",
		"removed 2026-08-17 -300 -608.75", "replace 2026-08-20 120 304.38", "added 2026-07-25 960 1217.5",
		"removed 2026-07-13 -420 0", "added 2026-08-31 70 2130.63", "added 2026-08-09 300 300",
		"purchase 2026-07-03 -9000 0", "step 2026-08-28 200 200")
	if !m.Remainder().IsZero() {
		t.Errorf("both months have 31 days, and %s is left over", m.Remainder())
	}
	known := told(t, s, analyze.Question{
		Known: []bill.KnownEvent{{About: "VM-tw*", Date: day("2026-08-06"), Note: "Agreed"}},
	})
	for _, event := range known.Events {
		if noted := event.Note != nil; noted != (event.Date.String() == "2026-08-05") {
			t.Errorf("note %v on: %s", event.Note, event.Text)
		}
	}
	// Filtered to the new size, the machine is not new.
	wantEvents(t, told(t, s, analyze.Question{Where: []bill.Filter{{Dimension: bill.Meter, Value: "D8 v5"}}}),
		"step 2026-08-05 810 913.13", "step 2026-08-22 300 913.13")
}

func wantText(t *testing.T, m analyze.Movers, parts ...string) {
	t.Helper()
	var texts string
	for _, e := range m.Events {
		texts += e.Text + "\n"
	}
	for _, part := range parts {
		if !strings.Contains(texts, part) {
			t.Errorf("%q is not in:\n%s", part, texts)
		}
	}
}

func TestChangesThatFollowOneAnother(t *testing.T) {
	t.Parallel()
	e, day, ten := summer(), kit.Day, steady(10)
	during := func(l kit.Line, first, next string) []kit.Line {
		return e.bill(l, ten.from(day(first), 1).until(day(next), 1))
	}
	thrice, short := perHour("rg-thrice", "vm-thrice", 1), perHour("rg-short", "vm-short", 1)
	lines := [][]kit.Line{
		e.bill(perHour("rg-base", "vm-base", 10), ten),
		during(sized(thrice, "M8ms", 1), "2026-06-01", "2026-08-04"),
		during(sized(thrice, "M16ms", 2), "2026-08-04", "2026-08-20"),
		during(sized(thrice, "M32ms", 4), "2026-08-20", "2026-09-01"),
		during(sized(short, "L2s", 1), "2026-06-01", "2026-08-05"),
		during(sized(short, "L6s", 3), "2026-08-05", "2026-08-22"),
		// A job of every other week is no news.
		e.bill(perHour("rg-pay", "vm-pay", 40), func(d bill.Day) float64 {
			return map[bool]float64{true: 10}[(d-day("2026-06-01"))%14 == 12]
		}),
	}
	for i := range 3 {
		l := perHour("rg-roll", fmt.Sprint("vm-roll-", i), 1)
		lines = append(lines,
			e.swap(sized(l, "D4as", 1), sized(l, "D8as", 2), ten, day("2026-08-03")+bill.Day(4*i), 1))
	}
	m := told(t, kit.Store(t, lines...), analyze.Question{})
	wantEvents(t, m, "resize 2026-08-04 280 304.38", "resize 2026-08-20 240 608.75", "resize 2026-08-05 540 0",
		"removed 2026-08-22 -300 -913.13", "resize 2026-08-03 750 913.13")
	wantText(t, m, "Between 3 Aug and 11 Aug, 3 machines (", "in rg-roll went from D4as to D8as")
}

func TestALeakThatWasMendedDoesNotGoOn(t *testing.T) {
	t.Parallel()
	m := told(t, kit.Store(t, summer().bill(perHour("rg-leak", "vm-leak", 1), func(d bill.Day) float64 {
		if d >= kit.Day("2026-08-12") {
			return 30
		}
		return 30 + 2*float64(max(0, d-kit.Day("2026-07-01")))
	})), analyze.Question{})
	wantText(t, m, "by 11 Aug: +", "On 12 Aug")
	for _, e := range m.Events {
		if e.Monthly.Sign() > 0 {
			t.Errorf("it is said to go on: %s", e.Text)
		}
	}
}

func TestAFallAtTheEndOfTheYearMayBeAHoliday(t *testing.T) {
	t.Parallel()
	e := &estate{days: bill.Period{First: kit.Day("2025-10-01"), Last: kit.Day("2025-12-31")}}
	s := kit.Store(t, e.bill(perHour("rg-base", "vm-base", 10), steady(10)),
		e.bill(perHour("rg-desk", "vm-desk", 2), steady(10).until(kit.Day("2025-12-24"), 1)))
	m, err := analyze.Top(t.Context(), s, analyze.Question{Month: kit.Month("2025-12")}, analyze.Ranking{})
	if err != nil {
		t.Fatal(err)
	}
	wantEvents(t, m, "removed 2025-12-24 -160 <nil>")
}

func TestPaymentsThatAreRenewedOrComeLate(t *testing.T) {
	t.Parallel()
	day := kit.Day
	fee := meterOf("rg-fee", "Microsoft.SaaS/resources", "scanner", "SaaS", "Plan", "1", 900)
	fee.ChargeType, fee.Frequency, fee.Quantity = "Purchase", "Recurring", "1"
	instalments := []kit.Line{
		payment("old", "Purchase", day("2026-06-10"), 800), payment("old", "Purchase", day("2026-07-10"), 800),
		payment("new", "Purchase", day("2026-08-10"), 800),
	}
	for i := range instalments {
		instalments[i].Frequency = "Recurring"
	}
	s := kit.Store(t, summer().bill(perHour("rg-base", "vm-base", 10), steady(10)), instalments,
		kit.On("2026-06-30", fee), kit.On("2026-08-01", fee), kit.On("2026-08-31", fee))
	wantEvents(t, told(t, s, analyze.Question{}), "purchase <nil> 1800 0")
}

func TestATagThatChangesIsARetag(t *testing.T) {
	t.Parallel()
	e, shop, data := summer(), perHour("rg-etl", "vm-etl", 2), perHour("rg-etl", "vm-etl", 2)
	shop.Tags, data.Tags = map[string]string{"team": "shop"}, map[string]string{"team": "data"}
	s := kit.Store(t, e.swap(shop, data, steady(10), kit.Day("2026-08-10"), 1))
	wantEvents(t, told(t, s, analyze.Question{}))
	wantEvents(t, told(t, s, analyze.Question{}, bill.Tag("team")), "retag 2026-08-10 0 0")
	wantEvents(t, told(t, s, analyze.Question{Where: []bill.Filter{{Dimension: bill.Tag("team"), Value: "shop"}}}),
		"retag 2026-08-10 -440 -608.75")
}

func TestExchangeRatesAndUnusedCommitment(t *testing.T) {
	t.Parallel()
	inEuros := func(month, rate string, cost float64, idle string) kit.Run {
		unused := covered(perHour("rg-x", "", 1), "held")
		unused.ChargeType = "UnusedReservation"
		unused.Currency = "EUR"
		unused.Resource = order("held")
		unused.Group = kit.None
		unused.Quantity, unused.Cost = idle, idle
		used := covered(perHour("rg-held", "vm-held", 1), "held")
		used.Currency, used.Cost = "EUR", "4"
		return kit.Run{Layout: kit.MCA, Type: "AmortizedCost", Lines: kit.Daily(month, unused, used,
			kit.Line{Currency: "EUR", ExchangeRate: rate, Quantity: "400", Cost: number(cost)})}
	}
	s := kit.StoreOf(t, inEuros("2026-07", "0.8", 80, "2"), inEuros("2026-08", "0.9", 90, "7"))
	wantEvents(t, told(t, s, analyze.Question{}), "exchange-rate 2026-08-01 310 304.38",
		"unused-commitment 2026-08-01 155 152.19")
}

func TestMissingDataIsNoEvent(t *testing.T) {
	t.Parallel()
	other := kit.Line{Subscription: kit.SubscriptionB, Quantity: "400"}
	own := func(month string, lines ...[]kit.Line) kit.Run {
		return kit.Run{Lines: slices.Concat(lines...), Scope: "/subscriptions/" + kit.SubscriptionA, Export: month}
	}
	base, grown := kit.Line{Quantity: "400"}, kit.Line{Quantity: "800"}
	s := kit.StoreOf(t, own("july", kit.Daily("2026-07", base)),
		// Ten days are missing, during which the cost doubled; and so is the other subscription's August.
		own("august", kit.Between("2026-08-01", "2026-08-09", base), kit.Between("2026-08-20", "2026-08-31", grown)),
		kit.Run{Lines: kit.Daily("2026-07", other), Scope: "/subscriptions/" + kit.SubscriptionB, Export: "other"})
	wantEvents(t, told(t, s, analyze.Question{}), "step <nil> 1200 3043.75")
}

func TestSmallResourcesOfALargeBillAreJudgedTogether(t *testing.T) {
	t.Parallel()
	e := summer()
	e.days.First = kit.Day("2026-07-18")
	var lines []kit.Line
	for n := range 800 {
		account := storage(fmt.Sprint("rg-", n%40), fmt.Sprint("st", n), "Writes", "10K", 0.1)
		quantity := steady(1)
		if n < 700 {
			quantity = quantity.times(2, kit.Day("2026-08-12"), 1)
		}
		lines = append(lines, e.bill(account, quantity)...)
	}
	runs := kit.Closed(lines)
	runs[0].First = e.days.First.String()
	m := told(t, kit.StoreOf(t, runs...), analyze.Question{})
	wantEvents(t, m, "step 2026-08-12 1400 2130.63")
	if len(m.Events) == 1 && len(m.Events[0].Resources) != 700 {
		t.Errorf("%d resources are named, want the 700 that rose", len(m.Events[0].Resources))
	}
}

func TestTheForecastGoesOnFromANewLevel(t *testing.T) {
	t.Parallel()
	// The only settled day of the new machine is the 12th. 31 days at 100, and 20 at 300.
	s := kit.StoreOf(t, kit.Run{Lines: kit.Daily("2026-07", kit.Line{Quantity: "400"})},
		kit.MonthToDate("2026-08-14", kit.Between("2026-08-01", "2026-08-12", kit.Line{Quantity: "400"}),
			kit.On("2026-08-12", sized(perHour("rg-new", "vm-new", 1), "D8 v5", 75))))
	p, err := analyze.Forecast(t.Context(), s, analyze.Question{})
	if got := p.Forecast.Round(0).String(); err != nil || got != "9100" {
		t.Errorf("forecast %s, want 9100: %v", got, err)
	}
}
