package cli_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spend/internal/app/cli"
	kit "spend/internal/testkit"
)

// practice is a folder with settings, and one export that every client's lines come from.
type practice struct {
	*testing.T
	dir string
}

// newPractice adds to each line the columns that more gives for it.
func newPractice(t *testing.T, toml, headings string, more func(kit.Line) string, lines ...[]kit.Line) practice {
	p, all := practice{t, t.TempDir()}, slices.Concat(lines...)
	rows := strings.Split(string(kit.CSV(kit.MCA, all)), "\r\n")
	rows[0] += "," + headings
	for i, line := range all {
		rows[i+1] += "," + more(line)
	}
	kit.WriteFile(t, filepath.Join(p.dir, "in", "northwind-and-others.csv"), []byte(strings.Join(rows, "\n")))
	kit.WriteFile(t, filepath.Join(p.dir, "spend.toml"), []byte(toml))
	return p
}

func (p practice) run(args ...string) (code int, stdout, stderr string) {
	return spend(p.T, map[string]string{"SPEND_CONFIG": filepath.Join(p.dir, "spend.toml")},
		append(args, "--today", "2022-05-06")...)
}

func (p practice) decode(into any, line string) {
	p.Helper()
	_, stdout, stderr := p.run(strings.Fields(line + " --format json")...)
	if err := json.Unmarshal([]byte(stdout), into); err != nil {
		p.Fatalf("%s: %v: %s", line, err, stderr)
	}
}

func (p practice) want(what string, got any, want string) {
	p.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		p.Errorf("%s: got %v, want %s", what, got, want)
	}
}

// files returns the text of every file in a folder, with workbooks unpacked.
func (p practice) files(folder string) map[string]string {
	all := map[string]string{}
	err := filepath.WalkDir(filepath.Join(p.dir, folder), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		all[entry.Name()] = string(data)
		if book, notZip := zip.NewReader(bytes.NewReader(data), int64(len(data))); notZip == nil {
			all[entry.Name()] = ""
			for _, part := range book.File {
				r, _ := part.Open()
				text, _ := io.ReadAll(r)
				all[entry.Name()] += string(text)
			}
		}
		return err
	})
	if err != nil {
		p.Fatal(err)
	}
	return all
}

const reseller = `[clients.reseller]
sources = ["in"]
[clients.fabrikam]
part_of = "reseller"
where = ["customer=Fabrikam"]
markup = 25
[clients.retail]
part_of = "reseller"
where = ["customer=Northwind"]
price = "retail"
[clients.empty]
sources = ["in"]
`

// Fabrikam's 10 hours a day are bought at the list price of 1.2367, and sold at 1.545875.
func TestACustomerIsToldNeitherTheBuyingPriceNorOfOthers(t *testing.T) {
	t.Parallel()
	own := kit.Line{Customer: "Fabrikam", Quantity: "10", Price: "1.2367"}
	other := kit.Line{Customer: "Northwind", Quantity: "1", Price: "70", Subscription: kit.SubscriptionB,
		Resource: strings.Replace(kit.Factory("adf-northwind"), kit.SubscriptionA, kit.SubscriptionB, 1)}
	plan := other
	plan.Meter, plan.ChargeType, plan.Price = "Mail plan", "Purchase", "99"
	p := newPractice(t, reseller, "unitPrice,PayGPrice,paygCostInBillingCurrency", func(l kit.Line) string {
		return map[string]string{"1.2367": "1.2367,1.2367,12.367", "70": "70,80,80", "99": "99,0,0"}[l.Price]
	}, kit.Between("2022-03-01", "2022-04-30", own, other), kit.On("2022-04-05", plan))

	var told []string
	ask := func(want int, args ...string) {
		code, stdout, stderr := p.run(append(args, "--client", "fabrikam")...)
		if told = append(told, fmt.Sprint(args, stdout, stderr)); code != want && want >= 0 {
			t.Errorf("%v: exit %d, want %d: %s", args, code, want, stderr)
		}
	}
	ask(0, "nightly", "--format", "json")
	// Every question, so that a later command is searched too. Some need an argument.
	for _, cmd := range cli.Commands("").Commands() {
		if cmd.Flags().Lookup("where") != nil {
			ask(-1, cmd.Name(), "--format", "json")
		}
	}
	ask(0, "forecast", "--year", "--format", "json")
	ask(0, "status", "--runs", "--format", "json")
	ask(0, "sql", "select * from costs", "--format", "csv")
	ask(1, "top", "--where", "customer=North")
	ask(1, "sql", "select * from catalog.months")
	ask(1, "sql", "select sql from duckdb_views()")
	ask(1, "publish", filepath.Join(p.dir, "lake"))
	ask(1, "ingest")
	// The reseller's own final report must not become a correction in the customer's.
	sent := filepath.Join(p.dir, "reports", "fabrikam")
	p.run("report", "--client", "reseller", "--month", "2022-03", "--final", "--out", filepath.Join(p.dir, "shared"))
	ask(0, "report", "--out", filepath.Join(p.dir, "shared"))
	told = append(told, p.files("shared")["2022-04.md"])
	files := p.files("reports/fabrikam")
	for _, name := range []string{"2022-04.md", "2022-04.html", "2022-04.xlsx"} {
		p.want(filepath.Join(sent, name), files[name], "463.76")
	}
	for _, text := range files {
		told = append(told, text)
	}
	for _, text := range told {
		for _, secret := range []string{
			"1.2367", "12.367", "12.37", "371.01", "383.3", "northwind", "sub b", "bbbbbbbb",
		} {
			if at := strings.Index(strings.ToLower(text), secret); at >= 0 {
				t.Errorf("%.60q shows %q in %q", text, secret, text[max(0, at-60):at+len(secret)])
			}
		}
	}

	var top struct {
		Cost     float64
		Warnings []string
	}
	p.decode(&top, "top --client retail")
	p.want("at retail", top, "{2400 [the export gives no retail price for 1 line of Mail plan (adf-northwind) in April")
	var all struct {
		Clients, Totals []struct{ Client, Cost, Price, Margin, Error any }
	}
	p.decode(&all, "portfolio")
	p.want("the portfolio", all, "{[{empty <nil> <nil> <nil> nothing is loaded yet: run spend ingest --client empty} "+
		"{fabrikam 371.01 463.7625 92.7525 <nil>} {reseller 2570.01 <nil> <nil> <nil>} {retail 2199 2400 <nil> <nil>}] "+
		"[{<nil> 2570.01 <nil> <nil> <nil>}]}")
}

func TestThePortfolioHoldsAClientToItsYearlyBudget(t *testing.T) {
	t.Parallel()
	p := newPractice(t, "[clients.contoso]\nsources = [\"in\"]\nyearly_budget = 3000", "unitPrice",
		func(kit.Line) string { return "1" }, kit.Between("2022-01-01", "2022-04-30", kit.Line{Quantity: "10", Price: "1"}))
	p.run("ingest", "--client", "contoso")
	_, page, _ := p.run("portfolio")
	p.want("365 days at 10", page, "$3,000 a year: heading over")
}

func TestACustomerWhoIsRepricedOrAbsentIsToldTheTruth(t *testing.T) {
	t.Parallel()
	own := kit.Line{Customer: "Fabrikam", Quantity: "10", Price: "1"}
	other := kit.Line{Customer: "Northwind", Subscription: kit.SubscriptionB}
	p := newPractice(t, reseller, "unitPrice", func(kit.Line) string { return "1" },
		kit.Between("2022-02-01", "2022-03-31", own), kit.Between("2022-02-01", "2022-04-30", other))
	_, night, _ := p.run("nightly", "--client", "fabrikam", "--format", "json")
	p.want("the night", night, "April 2022 is loaded, but has no line for this customer")
	p.run("report", "--client", "fabrikam", "--month", "2022-02", "--final")
	kit.WriteFile(t, filepath.Join(p.dir, "spend.toml"), []byte(strings.Replace(reseller, "= 25", "= 30", 1)))
	p.run("report", "--client", "fabrikam", "--month", "2022-03", "--out", filepath.Join(p.dir, "reports", "fabrikam"))
	p.want("the next report", p.files("reports/fabrikam")["2022-03.md"], "We reported $350.00 for February 2022. "+
		"The data, or the prices and rules that we apply to it, have changed since, and the month now stands at $364.00")
}

const withTeams = `[clients.c]
sources = ["in"]
fiscal_year_start = 2
yearly_budget = 30000
teams = [
  { name = "Shop", where = ["resource_group~rg-shop*"] },
  { name = "Data", where = ["tag:team=data"] },
  { name = "Data", where = ["resource_group=rg-typo"] },
]
shared = [{ name = "Network", where = ["resource_group=rg-hub"] }]
`

// Usage is 49 a day. A reservation from 20 March to 19 September costs 300 a month, and covers 24 a day.
func TestTeamsAndTheYear(t *testing.T) {
	t.Parallel()
	in := func(group, cost string) kit.Line {
		return kit.Line{
			Group: group, Quantity: "1", Price: cost,
			Resource: strings.Replace(kit.Factory(group), "rg-data", group, 1),
		}
	}
	shop, data := in("rg-shop-web", "30"), in("rg-lake", "10")
	shop.Tags, data.Tags = map[string]string{"team": "data"}, map[string]string{"Team": "Data"}
	const order = "/providers/Microsoft.Capacity/reservationOrders/1/reservations/"
	covered := in("rg-shop-web", "1")
	covered.Meter, covered.Quantity, covered.Cost = "D4s v5", "24", "0"
	covered.PricingModel, covered.Commitment, covered.CommitmentName = "Reservation", order+"2", "RI"
	paid := kit.Line{Resource: order, Group: kit.None, Cost: "300", ChargeType: "Purchase", Frequency: "Recurring",
		PricingModel: "Reservation", Commitment: order, CommitmentName: "RI"}
	p := newPractice(t, withTeams, "term,unitPrice", func(l kit.Line) string {
		return map[bool]string{true: "6,1", false: ","}[l.Commitment != ""]
	}, kit.Between("2022-02-01", "2022-04-30", shop, data, in("rg-hub", "8"), in("rg-misc", "1")),
		kit.Between("2022-03-20", "2022-04-30", covered), kit.On("2022-03-20", paid), kit.On("2022-04-20", paid),
		kit.On("2022-03-03", kit.Line{Cost: "5000", ChargeType: "Purchase", Frequency: "OneTime"}))
	p.run("ingest", "--client", "c")

	var a struct {
		Cost, Unallocated float64
		Rows              []struct{ Team, Direct, Shared, Cost any }
		Warnings          []string
	}
	p.decode(&a, "allocate --client c")
	p.want("all teams", a,
		"{1770 330 [{Shop 900 180 1080} {Data 300 60 360}] [the rule for Data (resource_group=rg-typo)")
	p.decode(&a, "allocate --client c --where team=data")
	p.want("one team", a, "{360 0 [{Data 300 60 360}]")
	var top struct{ Cost float64 }
	p.decode(&top, "top --client c --where team=Shop")
	p.want("top", top, "{900}")
	_, answer, _ := p.run("sql", "--client", "c", "select sum(cost)::int from costs where team = 'Network'")
	p.want("sql", answer, "712")

	var o struct {
		Year struct {
			From, To, Verdict          string
			Spent, Forecast, Low, High float64
		}
	}
	p.decode(&o, "forecast --client c --year")
	y, want := o.Year, 365*49+5000+6*300+134*24.0
	p.want("the year", []any{y.From, y.To, y.Spent}, "[2022-02-01 2023-01-31 9961]")
	if math.Abs(y.Forecast-want) > 20 || y.Low > want*0.98 || y.High < want*1.02 {
		t.Errorf("the year is %+v, want %g within a range", y, want)
	}
	p.decode(&o, "forecast --client c --year --where team=Shop")
	if want := 365*30 + 134*24.0; math.Abs(o.Year.Forecast-want) > 20 {
		t.Errorf("one team's year is %g, want %g", o.Year.Forecast, want)
	}
	var month struct{ Forecast float64 }
	_, stdout, _ := spend(t, nil, "forecast", "--store", filepath.Join(p.dir, "stores", "c"), "--today", "2022-04-10",
		"--format", "json")
	if err := json.Unmarshal([]byte(stdout), &month); err != nil || math.Abs(month.Forecast-1770) > 5 {
		t.Errorf("April as of the 10th is %+v (%v), want 1770", month, err)
	}

	var books [2][]byte
	for i := range books {
		p.run("report", "--client", "c", "--out", filepath.Join(p.dir, "out"))
		books[i], _ = os.ReadFile(filepath.Join(p.dir, "out", "2022-04.xlsx"))
	}
	if !bytes.Equal(books[0], books[1]) {
		t.Error("the same report gave two workbooks")
	}
	for _, part := range []string{"Summary", "Events", "Teams", "Services", "Resources", "Actions", "<v>1080</v>"} {
		p.want("the workbook", strings.Contains(p.files("out")["2022-04.xlsx"], part), "true")
	}
}
