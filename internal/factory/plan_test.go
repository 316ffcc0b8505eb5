package factory_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"spend/internal/factory"
)

const wholePlan = `name = "Shop"
[[pipeline]]
name = "load"
at = ["06:00", "18:30"]
days = ["Monday"]
[[pipeline.activity]]
name = "stage"
type = "Copy"
duration = "90s"
dius = 8
[[pipeline.activity]]
type = "DataFlow"
cores = 16
items = 3
[[charge]]
name = "disk"
quantity = 1000
price = 0.02
`

const planOutline = `stage: Copy on azure duration=1m30s dius=8
DataFlow: ExecuteDataFlow on azure cores=16 loop=3/1 after=stage
load fires 8 times
`

func planFile(t *testing.T, text string) string {
	t.Helper()
	return write(t, filepath.Join(t.TempDir(), "plan.toml"), text)
}

func TestAPlanAsPeopleTypeAndSaveIt(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(wholePlan)
	texts := []string{wholePlan, wide, "\ufeff" + strings.ReplaceAll(wholePlan, "\n", "\r\n")}
	for _, c := range [][2]string{
		{"90s", "1m 30s"}, {"90s", "1.5 Minutes"}, {"90s", "00:01:30"}, {"dius = 8", `DIUs = "8"`}, {"16", "16.0"},
		{`"Copy"`, `" copy "`}, {"Monday", "mon"}, {`"06:00"`, `"6:00"`}, {"1000", "1_000"}, {"1000", "1e3"},
	} {
		texts = append(texts, strings.Replace(wholePlan, c[0], c[1], 1))
	}
	for _, text := range texts {
		d := wantOutline(t, planFile(t, text), planOutline)
		if c := d.Charges[0]; c.Price.Mul(c.Quantity).Decimal().String() != "20" || d.Currency != "USD" {
			t.Errorf("the charge is %+v in %s", c, d.Currency)
		}
	}
}

func TestABadPlanIsRefusedOnItsLine(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`"Shop"`, `“Shop”`, "line 1: not valid TOML"},
		{`at = `, "runs = 2\nat = ", "line 2: say when the pipeline runs in one way"},
		{`18:30`, `6.30pm`, `line 4: "6.30pm" is not a time of day`},
		{`["Monday"]`, `"Monday"`, "line 5: pipeline.days has the wrong shape"},
		{`Monday`, `Montag`, `line 5: "Montag" is not a day`},
		{`"Copy"`, `"Cpoy"`, `line 8: "Cpoy" is not an activity type: did you mean "Copy"?`},
		{`"90s"`, `90`, `line 9: "90" is not a length of time`},
		{`"90s"`, `"1:30"`, `line 9: "1:30" is not a length of time`},
		{`"90s"`, `"400d"`, `line 9: "400d" is longer than the limit`},
		{`duration`, `duraton`, `line 9: unknown key "duraton": did you mean "duration"?`},
		{`dius = 8`, `dius = 512`, `line 10: "512" is not a whole number from 2 to 256`},
		{`dius = 8`, `cores = 8`, "line 10: cores does not apply to a Copy activity"},
		{`items`, `parallel`, "line 14: parallel needs items"},
		{`1000`, `"1,000"`, `line 17: "1,000" is not a plain number`},
		{`0.02`, `-0.02`, `line 18: "-0.02" is not a plain number`},
		{`price = 0.02`, ``, "line 15: a charge needs"},
		{`name = "Shop"`, `assume = ["gone.dius=4"]`, "line 1: gone.dius=4 changes nothing"},
		{`name = "Shop"`, `factory = "gone"`, "gone does not exist"},
		{wholePlan, ``, "has nothing to price"},
	} {
		wantRefusal(t, planFile(t, strings.Replace(wholePlan, c.from, c.to, 1)), c.want)
	}
}

func TestAssumptions(t *testing.T) {
	for text, want := range map[string]string{
		"LOAD/st*.Duration = 5 min": "stage: Copy on azure duration=5m0s",
		"cores=32":                  "cores=32",
		"load.every=12h":            "load fires 60 times",
		"stage.cores=8":             `changes nothing: no activity named "stage" has the setting cores`,
		"stage.dius=many":           `"many" is not a whole number`,
		"stage.dui=4":               `is not a setting`,
		"stage":                     "write NAME.SETTING=VALUE",
	} {
		d := wantOutline(t, planFile(t, wholePlan), planOutline)
		a, err := factory.ParseAssumption(text)
		if err == nil {
			err = a.Apply(d)
		}
		if got := fmt.Sprint(outline(d), err); !strings.Contains(got, want) {
			t.Errorf("%s gives\n%s\nwant %s", text, got, want)
		}
	}
}
