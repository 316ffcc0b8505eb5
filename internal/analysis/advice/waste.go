package advice

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"spend/analyze"
	"spend/internal/analysis/commitments"
	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/internal/words"
)

// wasteRule is a way to save on any Azure resource. It needs only the bill, and its cases make one action.
type wasteRule struct {
	rule
	// judges is the kind that it advises on, and beside the kinds that it also looks at.
	judges kind
	beside []kind
	// needs is the fewest days of data that it can go by.
	needs int
	// absence is set when its evidence is that some line is not there, which a filter could fake.
	absence bool
	// thing names what a case is, and least is the smallest saving worth an action, if not leastSaving.
	thing string
	least float64
	judge func(*facts, []*asset) []Case
}

func wasteRules() []wasteRule {
	return []wasteRule{
		reserveMachines(), testAlwaysOn(), oldGeneration(), windowsLicence(), sqlLicence(),
		leftDisks(), leftAddresses(), oldSnapshots(), logTier(), blobsToCool(), blobsToHot(), idleGateways(),
	}
}

// each makes a rule's judge of one that looks at a single asset, and gives no saving where the rule does not apply.
func each(judge func(f *facts, a *asset) (saving float64, evidence string)) func(*facts, []*asset) []Case {
	return func(f *facts, assets []*asset) (cases []Case) {
		for _, a := range assets {
			if a.managed || a.scaleSet() || !f.current(a.meters) {
				continue
			}
			if saving, evidence := judge(f, a); saving > 0 {
				cases = append(cases, Case{Name: a.name, Resources: []string{a.id}, Evidence: evidence,
					Saving: new(bill.Estimated(saving))})
			}
		}
		return cases
	}
}

// kindsOf lists what some rules read, each kind once.
func kindsOf(rules []wasteRule) (kinds []kind) {
	for _, r := range rules {
		for _, k := range append([]kind{r.judges}, r.beside...) {
			if !slices.Contains(kinds, k) {
				kinds = append(kinds, k)
			}
		}
	}
	return kinds
}

// adviseOnWaste applies the rules after one read for them all.
func (f *facts) adviseOnWaste(
	ctx context.Context, e analyze.Engine, q analyze.Question, rules []wasteRule, a *Advice,
) error {
	f.known = f.knownDays()
	if len(rules) == 0 || !f.byDay(f.Month) {
		return nil
	}
	if err := f.readAssets(ctx, e, (f.Month - monthsBack).First(), kindsOf(rules), nil); err != nil {
		return err
	}
	if err := f.readDiscounts(ctx, e, q); err != nil {
		return err
	}
	var early, hidden []string
	for _, r := range rules {
		switch assets := f.assets[r.judges.Name]; {
		case len(assets) == 0:
		case len(f.known) < r.needs:
			early = append(early, r.name)
		case r.absence && hidesLines(q.Where):
			hidden = append(hidden, r.name)
		default:
			f.applyToAssets(r, assets, q.Dismissed, a)
		}
	}
	if len(early) > 0 {
		f.Warn("%s of data are too few for %s: ingest the months before", words.Count(len(f.known), "day"), some(early))
	}
	if len(hidden) > 0 {
		f.Warn("these filters could hide a resource's use, so %s could not be judged", some(hidden))
	}
	return nil
}

// readDiscounts looks at the client's reservations, if its machines have any.
func (f *facts) readDiscounts(ctx context.Context, e analyze.Engine, q analyze.Question) (err error) {
	if slices.ContainsFunc(f.assets[machineHours.Name], func(a *asset) bool {
		return a.meters.where(func(m *meter) bool { return m.committed }).quantity(f.days...) > 0
	}) {
		q.Month, q.Currency = f.Month, f.Currency
		f.held, err = commitments.Read(ctx, e, q)
	}
	return err
}

// hidesLines reports whether filters can keep some of a resource's lines and not others.
func hidesLines(where []bill.Filter) bool {
	whole := []bill.Dimension{bill.Resource, bill.ResourceGroup, bill.Subscription, bill.Region, bill.Service,
		bill.Client, "customer", "billing_account", "billing_profile"}
	return slices.ContainsFunc(where, func(f bill.Filter) bool { return !slices.Contains(whole, f.Dimension) })
}

// applyToAssets makes one action of the open cases, and one entry of those under each dismissal.
func (f *facts) applyToAssets(r wasteRule, assets []*asset, dismissals []bill.Dismissal, a *Advice) {
	under := map[int][]*asset{}
	for _, one := range assets {
		at := dismissalOf(dismissals, r.name, one.id)
		under[at] = append(under[at], one)
	}
	for at := -1; at < len(dismissals); at++ {
		switch action, worth := f.group(r, r.judge(f, under[at])); {
		case !worth:
		case at < 0:
			a.Actions = append(a.Actions, action)
		default:
			a.dismiss(action, dismissals[at])
		}
	}
}

func (f *facts) group(r wasteRule, cases []Case) (a Action, worth bool) {
	cases = slices.DeleteFunc(cases, func(c Case) bool { return c.Saving.Float() < f.dollars(1) })
	if len(cases) == 0 {
		return a, false
	}
	slices.SortStableFunc(cases, func(x, y Case) int { return bySaving(x.Saving, y.Saving) })
	a = Action{ID: r.name, Rule: r.name, Title: r.title, Evidence: cases[0].Evidence, Assumption: r.assumption,
		Risk: r.risk, AtMost: r.atMost, Overlaps: []string{}, Cases: cases, Saving: new(bill.Money)}
	var names []string
	bought := 0
	for _, c := range cases {
		*a.Saving, a.Resources = a.Saving.Add(*c.Saving), append(a.Resources, c.Resources...)
		if c.Discount != nil {
			c.Name += " at " + percent(*c.Discount) + " off"
		}
		names, bought = append(names, c.Name+" ("+f.money(*c.Saving)+")"), bought+c.bought
	}
	slices.Sort(a.Resources)
	a.ResourceName = words.Count(len(a.Resources), r.thing)
	if len(a.Resources) == 1 {
		a.Resource, a.ResourceName = a.Resources[0], bill.ResourceName(a.Resources[0])
	} else if 0 < bought && bought < len(a.Resources) {
		a.ResourceName = fmt.Sprintf("%d of %s", bought, a.ResourceName)
	}
	if len(names) > 1 {
		a.Evidence += fmt.Sprintf(" That is %s of the saving. The rest is from %s.", f.money(*cases[0].Saving),
			words.Some(names[1:], 6))
	}
	a.Spend = Spend{Resource: a.Resource, Resources: a.Resources, Kind: r.judges.Name, Families: []tariff.Family{},
		Pipelines: []string{}}
	a.Cost = f.assetCost(a.Spend)
	return a, a.Saving.Float() >= f.dollars(cmp.Or(r.least, leastSaving))
}

// assetCost gives what the meters of a spend's kind come to in a whole month.
func (f *facts) assetCost(s Spend) bill.Money {
	return bill.Estimated(f.aMonthOf(f.metersOf(s).cost(f.days...), f.days))
}

func (f *facts) metersOf(s Spend) (all meters) {
	for _, id := range s.Resources {
		if a := f.assetAt[[2]string{s.Kind, id}]; a != nil {
			all = append(all, a.meters...)
		}
	}
	return all
}

// Dismissed is advice that the user has decided against. It counts in no total.
type Dismissed struct {
	Rule         string      `json:"rule"`
	Title        string      `json:"action"`
	Resources    []string    `json:"resources"`
	ResourceName string      `json:"resource_name"`
	Saving       *bill.Money `json:"monthly_saving"`
	Reason       string      `json:"reason"`
}

func (a *Advice) dismiss(action Action, d bill.Dismissal) {
	a.Dismissed = append(a.Dismissed,
		Dismissed{action.Rule, action.Title, action.Resources, action.ResourceName, action.Saving, d.Reason})
}

// dismissalOf gives the place of the first dismissal of a rule's advice on a resource, or -1.
func dismissalOf(dismissals []bill.Dismissal, rule, resource string) int {
	return slices.IndexFunc(dismissals, func(d bill.Dismissal) bool {
		about := bill.Filter{Value: d.About, Pattern: true}
		return (d.Rule == "" || d.Rule == rule) && (d.About == "" || resource != "" && about.Names(resource,
			bill.ResourceName(resource), segment(resource, "resourcegroups"), segment(resource, "subscriptions")))
	})
}

// segment gives the part of an ID that follows a word.
func segment(id, word string) string {
	_, rest, _ := strings.Cut(id, "/"+word+"/")
	rest, _, _ = strings.Cut(rest, "/")
	return rest
}
