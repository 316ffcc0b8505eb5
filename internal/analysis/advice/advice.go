// Package advice turns a month's bill and run history into ranked actions, priced at the bill's own rates.
package advice

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"spend/analyze"
	"spend/internal/bill"
	"spend/internal/words"
)

// In dollars a month: the least saving worth an action, and the least spend worth one that has no price.
const (
	leastSaving = 5
	leastSpend  = 10
)

// Advice is what could be done about one month. Every amount is for a whole month, however few of its days are known.
type Advice struct {
	analyze.Heading
	Month    bill.Month  `json:"month"`
	Period   bill.Period `json:"period"`
	Complete bool        `json:"complete"`
	// Actions has the largest saving first, and then those without a price by the spend that they concern.
	Actions []Action `json:"advice"`
	// Combined counts only the largest saving on any one spend. The actions' own savings must not be added up.
	Combined bill.Money `json:"combined_monthly_saving"`
	// Total is Combined, under the name that scripts are told to use. Both count the actions that Limit leaves out.
	Total bill.Money `json:"total_saving"`
	// More counts those actions.
	More      int         `json:"more"`
	Dismissed []Dismissed `json:"dismissed"`
}

// Action is one rule's advice: on one resource of the data platform, or on all others that it applies to.
type Action struct {
	// ID is the same in every month for the same rule and resource.
	ID   string `json:"id"`
	Rule string `json:"rule"`
	// Resource is empty if there are several.
	Resource     string   `json:"resource"`
	Resources    []string `json:"resources"`
	ResourceName string   `json:"resource_name"`
	Title        string   `json:"action"`
	Evidence     string   `json:"evidence"`
	// Assumption says what the saving rests on, or why there is none.
	Assumption string `json:"assumption"`
	Risk       string `json:"risk"`
	// Saving is nil where the data cannot price the action. With AtMost it is an upper bound.
	Saving *bill.Money `json:"monthly_saving"`
	AtMost bool        `json:"at_most"`
	// Housekeeping is set on an action that is not meant to save anything.
	Housekeeping bool `json:"housekeeping"`
	// Cost is what Spend costs now.
	Cost  bill.Money `json:"monthly_cost"`
	Spend Spend      `json:"spend"`
	// Overlaps lists the IDs of the priced actions above this one that save on the same spend.
	Overlaps []string `json:"overlaps"`
	// Cases lists where the rule applies, the largest first.
	Cases []Case `json:"cases"`
}

// Case is one resource, purchase, pipeline, activity or meter to which a rule applies.
type Case struct {
	// Name and Resources are set where an action can hold several resources.
	Name      string   `json:"name,omitempty"`
	Resources []string `json:"resources,omitempty"`
	// Discount is what a purchase is taken to get. It pays while more than BreakEven of it is used.
	Discount  *float64 `json:"discount,omitempty"`
	BreakEven *float64 `json:"break_even,omitempty"`

	Pipeline string      `json:"pipeline"`
	Activity string      `json:"activity"`
	Evidence string      `json:"evidence"`
	Saving   *bill.Money `json:"monthly_saving"`

	resource string
	// weight ranks the cases that have no saving.
	weight float64
	// bought is for how many machines a purchase is.
	bought int
}

// Advise applies the named rules, or with no names all of them, to the question's month.
func Advise(ctx context.Context, e analyze.Engine, q analyze.Question, names ...string) (Advice, error) {
	f, err := frameBill(ctx, e, q)
	if err != nil {
		return Advice{}, err
	}
	a := Advice{Month: f.Month, Period: f.Period, Complete: f.Complete, Actions: []Action{}, Dismissed: []Dismissed{}}
	if len(f.days) > 0 {
		unasked := func(r rule) bool { return len(names) > 0 && !slices.Contains(names, r.name) }
		if err := f.adviseOnPlatform(ctx, e, q, slices.DeleteFunc(rules(), unasked), &a); err != nil {
			return Advice{}, err
		}
		waste := slices.DeleteFunc(wasteRules(), func(r wasteRule) bool { return unasked(r.rule) })
		if err := f.adviseOnWaste(ctx, e, q, waste, &a); err != nil {
			return Advice{}, err
		}
		f.warnOfLimits()
	}
	a.Heading = f.Heading
	a.rank()
	a.combine()
	a.Total = a.Combined
	return a, nil
}

// Limit keeps the first n actions, or all if n is 0.
func (a *Advice) Limit(n int) {
	if n > 0 && n < len(a.Actions) {
		a.Actions, a.More = a.Actions[:n], a.More+len(a.Actions)-n
	}
}

func (f *facts) adviseOnPlatform(
	ctx context.Context, e analyze.Engine, q analyze.Question, rules []rule, a *Advice,
) error {
	if len(rules) == 0 {
		return nil
	}
	if err := f.readPlatform(ctx, e); err != nil {
		return err
	}
	if err := f.readEvidence(ctx, e); err != nil {
		return err
	}
	for _, r := range rules {
		for _, action := range f.apply(r) {
			if at := dismissalOf(q.Dismissed, r.name, action.Resource); at >= 0 {
				a.dismiss(action, q.Dismissed[at])
			} else {
				a.Actions = append(a.Actions, action)
			}
		}
	}
	return nil
}

// apply makes one action of a rule's cases on each resource.
func (f *facts) apply(r rule) (actions []Action) {
	cases := slices.DeleteFunc(r.find(f), func(c Case) bool { return c.Saving != nil && c.Saving.Sign() <= 0 })
	slices.SortStableFunc(cases, func(a, b Case) int {
		return cmp.Or(cmp.Compare(a.resource, b.resource), bySaving(a.Saving, b.Saving),
			cmp.Compare(b.weight, a.weight))
	})
	for len(cases) > 0 {
		n := 1
		for n < len(cases) && cases[n].resource == cases[0].resource {
			n++
		}
		a := f.action(r, cases[:n:n])
		if a.Saving == nil && a.Cost.Float() >= f.dollars(leastSpend) ||
			a.Saving != nil && a.Saving.Float() >= f.dollars(leastSaving) {
			actions = append(actions, a)
		}
		cases = cases[n:]
	}
	return actions
}

func (f *facts) action(r rule, cases []Case) Action {
	resource := cases[0].resource
	a := Action{
		ID: r.name + ":" + resource, Rule: r.name, Resource: resource, Resources: []string{resource},
		ResourceName: cmp.Or(bill.ResourceName(resource), "(no resource)"),
		Title:        r.title, Evidence: cases[0].Evidence, Assumption: r.assumption, Risk: r.risk,
		Housekeeping: r.housekeeping,
		Spend:        Spend{Resource: resource, Families: r.families, Runtime: r.runtime, Pipelines: []string{}},
		Overlaps:     []string{}, Cases: cases,
	}
	for _, c := range cases {
		if c.Pipeline != "" {
			a.Spend.Pipelines = append(a.Spend.Pipelines, strings.ToLower(c.Pipeline))
		}
	}
	slices.Sort(a.Spend.Pipelines)
	a.Spend.Pipelines = slices.Compact(a.Spend.Pipelines)
	a.Cost = f.cost(a.Spend)
	switch n := len(a.Spend.Pipelines); {
	case len(cases) == 1:
	case len(cases) == n:
		a.Evidence += fmt.Sprintf(" That is the largest of %s.", words.Count(n, "such pipeline"))
	default:
		a.Evidence += fmt.Sprintf(" That is the largest of %s, in %s.", words.Count(len(cases), "case"),
			words.Count(n, "pipeline"))
	}
	if cases[0].Saving == nil {
		a.Assumption = cmp.Or(r.unpriced, r.assumption)
		return a
	}
	a.AtMost = r.atMost
	f.price(&a)
	if len(a.Spend.Pipelines) > 0 {
		a.Assumption += f.historyCaveat(a.Spend)
	}
	return a
}

// price adds up the cases, and holds them to what could be saved at all: a commitment is paid for, used or not.
func (f *facts) price(a *Action) {
	var savings []*bill.Money
	var sum bill.Money
	for _, c := range a.Cases {
		if c.Saving != nil {
			savings, sum = append(savings, c.Saving), sum.Add(*c.Saving)
		}
	}
	if most := slices.MinFunc([]bill.Money{a.Cost, f.onDemand(a.Spend)}, bill.Money.Cmp); sum.Cmp(most) > 0 {
		for _, s := range savings {
			*s = s.Mul(most.Decimal()).Div(sum.Decimal())
		}
		sum = most
	}
	a.Saving = new(sum.Round(bill.DataPlaces))
	bill.Apportion(*a.Saving, bill.DataPlaces, savings...)
}

// bySaving puts the larger first, and none last.
func bySaving(a, b *bill.Money) int {
	return cmp.Or(b, &bill.Money{}).Cmp(*cmp.Or(a, &bill.Money{}))
}

func (a *Advice) rank() {
	slices.SortStableFunc(a.Actions, func(x, y Action) int {
		return cmp.Or(bySaving(x.Saving, y.Saving), y.Cost.Cmp(x.Cost))
	})
	names := map[string]string{}
	for _, action := range a.Actions {
		if other, seen := names[action.ResourceName]; seen && other != action.Resource {
			names[action.ResourceName] = ""
		} else {
			names[action.ResourceName] = action.Resource
		}
	}
	for i := range a.Actions {
		action := &a.Actions[i]
		if names[action.ResourceName] == "" && action.Resource != "" {
			action.ResourceName = fmt.Sprintf("%s (%s)", action.ResourceName, analyze.Whereabouts(action.Resource))
		}
		for _, above := range a.Actions[:i] {
			if action.Saving != nil && above.Spend.overlaps(action.Spend) {
				action.Overlaps = append(action.Overlaps, above.ID)
			}
		}
	}
}

// byResource divides each case's saving evenly among its resources.
func (a Action) byResource() map[string]bill.Money {
	shares := map[string]bill.Money{}
	for _, c := range a.Cases {
		for _, resource := range c.Resources {
			shares[resource] = shares[resource].Add(c.Saving.Div(decimal.NewFromInt(int64(len(c.Resources)))))
		}
	}
	return shares
}

// combine takes the largest savings first, pipeline by pipeline, and passes over any whose spend is already taken.
// Any other resource counts with its largest saving.
func (a *Advice) combine() {
	type claim struct {
		spend  Spend
		saving bill.Money
	}
	var claims []claim
	best := map[string]bill.Money{} // by resource, of the waste rules
	for _, action := range a.Actions {
		if action.Spend.Kind != "" {
			for resource, saving := range action.byResource() {
				if saving.Cmp(best[resource]) > 0 {
					best[resource] = saving
				}
			}
			continue
		}
		at := map[string]int{}
		for _, c := range action.Cases {
			if c.Saving == nil {
				continue
			}
			pipeline := strings.ToLower(c.Pipeline)
			if _, seen := at[pipeline]; !seen {
				spend := action.Spend
				if pipeline != "" {
					spend.Pipelines = []string{pipeline}
				}
				at[pipeline], claims = len(claims), append(claims, claim{spend: spend})
			}
			claims[at[pipeline]].saving = claims[at[pipeline]].saving.Add(*c.Saving)
		}
	}
	slices.SortStableFunc(claims, func(x, y claim) int { return y.saving.Cmp(x.saving) })
	var taken []Spend
	platform := map[string]bill.Money{}
	for _, c := range claims {
		if !slices.ContainsFunc(taken, c.spend.overlaps) {
			taken, a.Combined = append(taken, c.spend), a.Combined.Add(c.saving)
			platform[c.spend.Resource] = platform[c.spend.Resource].Add(c.saving)
		}
	}
	for resource, saving := range best {
		if more := saving.Sub(platform[resource]); more.Sign() > 0 {
			a.Combined = a.Combined.Add(more)
		}
	}
	a.Combined = a.Combined.Round(bill.DataPlaces)
	// Many small savings together can push out one that is larger than all of them.
	if len(a.Actions) > 0 && bySaving(a.Actions[0].Saving, &a.Combined) < 0 {
		a.Combined = *a.Actions[0].Saving
	}
}
