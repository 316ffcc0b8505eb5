package advice_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"spend/internal/analysis/advice"
	"spend/internal/testkit"
)

// What a scenario can want, besides a saving.
const (
	silent   = "no advice"
	unpriced = "no figure"
)

// The resources of scenarios. The verb takes a number that sets each apart.
const (
	factory = "Microsoft.DataFactory/factories/adf%d"
	pool    = "Microsoft.Synapse/workspaces/syn%d/bigDataPools/etl"
	sqlPool = "Microsoft.Synapse/workspaces/syn%d/sqlPools/dw"
	synapse = "Microsoft.Synapse/workspaces/syn%d"
	account = "Microsoft.Storage/storageAccounts/st%d"
	cluster = "Microsoft.Kusto/clusters/adx%d"
)

// scenario is one resource's bill and runs, and what one rule must make of its April.
type scenario struct {
	rule, when string
	// resource defaults to factory. A line's own Resource is added to its ID.
	resource string
	bill     []testkit.Line
	runs     []job
	want     string
	says     string
}

// TestRules loads all scenarios into one store, which also shows that no resource's advice leans on another's.
func TestRules(t *testing.T) {
	scenarios := slices.Concat(copyScenarios(), idleScenarios(), factoryScenarios(), computeScenarios(),
		serviceScenarios())
	var lines []testkit.Line
	var runs [][]string
	ids := make([]string, len(scenarios))
	for i, s := range scenarios {
		kind, name, _ := strings.Cut(fmt.Sprintf(cmp.Or(s.resource, factory), i), "/")
		ids[i] = testkit.Resource(kind, name)
		for _, l := range s.bill {
			l.Resource = ids[i] + l.Resource
			lines = append(lines, l)
		}
		owner, _, _ := strings.Cut(ids[i], "/bigDataPools/")
		runs = append(runs, history(owner, s.runs)...)
	}
	// Some other cost on every day, so that no day counts as missing.
	other := testkit.Between("2022-01-01", "2022-04-30", testkit.Line{
		Service: "Key Vault", Meter: "Operations", Resource: testkit.Resource("Microsoft.KeyVault/vaults", "kv"),
	})
	got := advise(t, load(t, testkit.Closed(lines, other), runs), ask(april))

	for i, s := range scenarios {
		t.Run(s.rule+"/"+s.when, func(t *testing.T) {
			at := slices.IndexFunc(got.Actions, func(a advice.Action) bool {
				return a.ID == s.rule+":"+strings.ToLower(ids[i])
			})
			if at < 0 {
				if s.want != silent {
					t.Fatalf("got no advice, want %s", s.want)
				}
				return
			}
			a := got.Actions[at]
			if cents(a.Saving) != s.want || !strings.Contains(a.Evidence, s.says) {
				t.Errorf("got %s and %q\nwant %s and %q", cents(a.Saving), a.Evidence, s.want, s.says)
			}
		})
	}
	t.Run("every rule has a scenario where it fires and one where it must not", func(t *testing.T) {
		for _, rule := range slices.DeleteFunc(advice.Rules(), isWaste) { // TestWaste has those
			for _, fires := range []bool{true, false} {
				if !slices.ContainsFunc(scenarios, func(s scenario) bool {
					return s.rule == rule && fires == (s.want != silent)
				}) {
					t.Errorf("%s has no scenario where fires is %t", rule, fires)
				}
			}
		}
	})
	t.Run("every action is whole, and saves no more than its spend", func(t *testing.T) {
		for _, a := range got.Actions {
			for _, sentence := range []string{a.Evidence, a.Assumption, a.Risk} {
				if !strings.HasSuffix(sentence, ".") || strings.Contains(sentence, "%!") ||
					strings.Contains(sentence, "NaN") || strings.Contains(sentence, "Inf") {
					t.Errorf("%s says %q", a.ID, sentence)
				}
			}
			if a.Saving != nil && a.Saving.Cmp(a.Cost.Round(6)) > 0 {
				t.Errorf("%s saves %s of %s", a.ID, a.Saving, a.Cost)
			}
		}
	})
}
