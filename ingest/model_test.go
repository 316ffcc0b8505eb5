package ingest_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"spend/ingest"
	"spend/internal/bill"
	"spend/internal/receipt"
	kit "spend/internal/testkit"
)

var seeds = flag.Uint64("seeds", 12, "how many histories each property test plays out")

// payer is whose a line is. Its profile is also its account.
type payer struct {
	profile, subscription, group string
	usage                        bool
}

type charge struct {
	payer
	day bill.Day
}

// sketch is a run as the model sees it.
type sketch struct {
	name  string
	scope string // empty for a file with no manifest
	kind  string
	days  bill.Period
	// age orders runs, oldest first.
	age     [2]int
	charges []charge
}

const billing = "/providers/Microsoft.Billing/billingAccounts/"

// The scopes nest, and a line shows each but the department, which holds subscription B.
var scopes = []string{
	billing + "p1", billing + "p1", billing + "p2", billing + "p1/departments/7", scopeA, scopeB,
	scopeA + "/resourceGroups/web", "", "",
}

func shows(scope string, p payer) bool {
	return scope == billing+p.profile || p.subscription != "" &&
		(scope == "/subscriptions/"+p.subscription ||
			scope == "/subscriptions/"+p.subscription+"/resourceGroups/"+p.group)
}

func (s sketch) sees(p payer) bool {
	department := strings.Contains(s.scope, "/departments/") && p.profile == "p1" && p.subscription == kit.SubscriptionB
	return (s.scope == "" || department || shows(s.scope, p)) && (p.usage || s.kind != "Usage")
}

func (s sketch) has(basis bill.Basis) bool {
	return s.kind == "FocusCost" || (s.kind == "AmortizedCost") == (basis == bill.Amortized)
}

func (s sketch) speaksAfter(old sketch, basis bill.Basis, day bill.Day) bool {
	return slices.Compare(s.age[:], old.age[:]) > 0 && s.has(basis) && s.days.Has(day)
}

// counts is the rule of docs/files.md, a line at a time.
func counts(c charge, run sketch, basis bill.Basis, all []sketch) bool {
	restated := func(old sketch, usage bool) bool {
		return slices.ContainsFunc(all, func(s sketch) bool {
			return s.speaksAfter(old, basis, c.day) && s.scope != "" && s.scope == old.scope &&
				(usage || s.kind != "Usage")
		})
	}
	return !restated(run, c.usage) && !slices.ContainsFunc(all, func(s sketch) bool {
		if !s.speaksAfter(run, basis, c.day) || restated(s, s.kind == "Usage") {
			return false
		}
		return slices.ContainsFunc(s.charges, func(held charge) bool {
			return held.payer == c.payer || c.usage && shows(s.scope, c.payer) && held.profile == c.profile
		})
	})
}

// invent makes runs over days that straddle two months. billed says whether a run finds a charge.
func invent(random *rand.Rand, billed func(charge) bool) (runs []sketch) {
	var payers []payer
	for _, profile := range []string{"p1", "p2"} {
		payers = append(payers, payer{profile, "", "", false}, payer{profile, kit.SubscriptionA, "data", false},
			payer{profile, kit.SubscriptionB, "data", false},
			payer{profile, kit.SubscriptionA, "data", true}, payer{profile, kit.SubscriptionA, "web", true},
			payer{profile, kit.SubscriptionB, "data", true})
	}
	start := kit.Day("2022-03-27")
	for _, made := range random.Perm(9) {
		first := start + bill.Day(random.IntN(3)*random.IntN(4))
		s := sketch{
			name: fmt.Sprint("run", made), scope: scopes[random.IntN(len(scopes))],
			age:  [2]int{int(kit.Day("2022-05-10")) + made},
			kind: []string{"ActualCost", "ActualCost", "FocusCost", "AmortizedCost", "Usage"}[random.IntN(5)],
			days: bill.Period{First: first, Last: max(first, start+9-bill.Day(random.IntN(3)*random.IntN(4)))},
		}
		if s.scope == "" {
			s.kind, s.age = "ActualCost", [2]int{int(s.days.Last), made}
		}
		for _, p := range payers {
			if held := random.IntN(4) > 0 || s.scope != ""; held && s.sees(p) {
				for day := s.days.First; day <= s.days.Last; day++ {
					if billed(charge{p, day}) {
						s.charges = append(s.charges, charge{p, day})
					}
				}
			}
		}
		// With usage at both ends, the days that a run covers are plain. The other cases have tests of their own.
		uses := func(day bill.Day) bool {
			return slices.ContainsFunc(s.charges, func(c charge) bool { return c.usage && c.day == day })
		}
		if uses(s.days.First) && uses(s.days.Last) {
			runs = append(runs, s)
		}
	}
	return runs
}

func (s sketch) write(c *client) string {
	var lines []kit.Line
	for _, ch := range s.charges {
		lines = append(lines, kit.Line{
			Date: ch.day.String(), Meter: s.name, Account: ch.profile, Subscription: cmp.Or(ch.subscription, kit.None),
			Group:      ch.group,
			ChargeType: map[bool]string{true: "Usage", false: "Purchase"}[ch.usage],
		})
	}
	if s.scope == "" {
		return c.file(s.name+".csv", 1+s.age[1], lines)
	}
	run := kit.Run{
		Lines: lines, Export: s.name, Scope: s.scope, Type: s.kind, First: s.days.First.String(),
		Last: s.days.Last.String(), Submitted: bill.Day(s.age[0]).String(),
	}
	if s.kind == "FocusCost" {
		run.Layout = kit.FOCUS
	}
	return c.export(run)
}

// play loads runs in the order given, a few at a time, and returns their IDs by name.
func play(c *client, random *rand.Rand, runs []sketch) map[string]string {
	ids := map[string]string{}
	if random.IntN(4) == 0 {
		c.options = ingest.CommittingEachRun(c.options)
	}
	for batch := range slices.Chunk(runs, 1+random.IntN(4)) {
		var sources []string
		for _, s := range batch {
			sources = append(sources, s.write(c))
			c.Logf("%s: %s of %q, %s", s.name, s.kind, s.scope, s.days)
		}
		for _, loaded := range c.load(sources...).Loaded {
			ids[receipt.ShortLocation(loaded.Location)[:len("run0")]] = loaded.Run
		}
	}
	return ids
}

func (c charge) String() string {
	return fmt.Sprintf("%s %s/%s/%s %t", c.day, c.profile, c.subscription, c.group, c.usage)
}

// compare sets the store's lines, each followed by the SQL in suffix, against those that want lists.
func compare(c *client, suffix string, want func(bill.Basis) []string) {
	c.Helper()
	for basis, view := range map[bill.Basis]string{bill.Actual: "costs", bill.Amortized: "amortized_costs"} {
		surplus := map[string]int{}
		for line := range strings.SplitSeq(
			c.ask(`select date, concat(billing_profile, '/', subscription, '/', resource_group), charge_type = 'Usage'`+
				suffix+` from `+view), ", ") {
			surplus[line]++
		}
		for _, line := range want(basis) {
			surplus[line]--
		}
		for line, n := range surplus {
			if n != 0 && line != "" {
				c.Errorf("%s: %+d of %s", basis, n, line)
			}
		}
	}
}

func eachSeed(t *testing.T, test func(*client, *rand.Rand)) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { test(newClient(t), rand.New(rand.NewPCG(seed, 3))) })
	}
}

// Every run tells a different story here, so each line shows who won.
func TestTheWinnersAreTheModelsInAnyOrder(t *testing.T) {
	eachSeed(t, func(c *client, random *rand.Rand) {
		odds := map[payer]int{}
		runs := invent(random, func(ch charge) bool {
			if _, drawn := odds[ch.payer]; !drawn || random.IntN(8) == 0 {
				odds[ch.payer] = random.IntN(3)
			}
			return random.IntN(2) < odds[ch.payer]
		})
		model := func(basis bill.Basis) (lines []string) {
			for _, run := range runs {
				for _, ch := range run.charges {
					if run.has(basis) && counts(ch, run, basis, runs) {
						lines = append(lines, ch.String()+" "+run.name)
					}
				}
			}
			return lines
		}
		ids := play(c, random, runs)
		compare(c, ", meter", model)

		// After a run is forgotten, one more ingest makes it as if that had never come.
		if at := slices.IndexFunc(runs, func(s sketch) bool {
			return slices.ContainsFunc(model(bill.Actual), func(line string) bool {
				return strings.HasSuffix(line, s.name)
			})
		}); at >= 0 {
			c.Log("forgetting", runs[at].name)
			c.forget(ingest.Target{Run: ids[runs[at].name]})
			runs = slices.Delete(runs, at, at+1)
			c.load()
			compare(c, ", meter", model)
		}
	})
}

// This needs no rule: when all runs are true views of one bill, whatever any of them saw counts once.
func TestTrueViewsOfOneBillCountEachChargeOnce(t *testing.T) {
	eachSeed(t, func(c *client, random *rand.Rand) {
		moved, truth := kit.Day("2022-03-27")+bill.Day(random.IntN(12)), map[charge]bool{}
		runs := invent(random, func(ch charge) bool {
			if _, drawn := truth[ch]; !drawn {
				paysToday := ch.subscription == "" ||
					(ch.profile == "p2") == (ch.subscription == kit.SubscriptionA && ch.day >= moved)
				truth[ch] = paysToday && (random.IntN(5) > 0) == ch.usage
			}
			return truth[ch]
		})
		play(c, random, runs)
		compare(c, "", func(basis bill.Basis) (lines []string) {
			for ch := range truth {
				if slices.ContainsFunc(runs, func(s sketch) bool {
					return s.has(basis) && slices.Contains(s.charges, ch)
				}) {
					lines = append(lines, ch.String())
				}
			}
			return lines
		})
	})
}
