package settings

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"spend/internal/analysis/advice"
	"spend/internal/bill"
)

// Decisions is what the user did about advice.
type Decisions struct {
	Dismissed []Dismissed `toml:"dismissed"`
	Savings   []Saving    `toml:"savings"`
}

// Dismissed is one [[clients.ID.dismissed]] table: advice that is not to be given again.
type Dismissed struct {
	Rule   ruleName `toml:"rule"`
	About  string   `toml:"about"`
	Reason string   `toml:"reason"`
}

// Saving is one [[clients.ID.savings]] table: a change whose saving is to be followed.
type Saving struct {
	Name     string         `toml:"name"`
	Date     toml.LocalDate `toml:"date"`
	Where    []Filter       `toml:"where"`
	Expected *Amount        `toml:"expected"`
}

type ruleName struct{ value string }

func (r *ruleName) UnmarshalText(text []byte) (err error) {
	r.value, err = advice.ParseRule(string(text))
	return err
}

func (d Decisions) dismissals() (all []bill.Dismissal) {
	for _, one := range d.Dismissed {
		all = append(all, bill.Dismissal{
			Rule: one.Rule.value, About: strings.TrimSpace(one.About), Reason: strings.TrimSpace(one.Reason),
		})
	}
	return all
}

func (d Decisions) changes(currency bill.Currency) (all []bill.Change) {
	for _, s := range d.Savings {
		c := bill.Change{Name: strings.TrimSpace(s.Name), Date: bill.DayOf(s.Date.AsTime(time.UTC)),
			Expected: s.Expected.Value(), Currency: currency}
		for _, f := range s.Where {
			c.Where = append(c.Where, f.Filter)
		}
		all = append(all, c)
	}
	return all
}

// checkDecisions returns what is wrong, and the setting at fault.
func (d Decisions) checkDecisions() (key string, err error) {
	for _, one := range d.dismissals() {
		switch {
		case one.Rule == "" && one.About == "":
			return "dismissed", errors.New(
				`each dismissal needs rule, about or both, such as rule = "test-always-on" and about = "vm-build-*"`)
		case one.Reason == "":
			return "dismissed", errors.New("each dismissal needs a reason")
		}
	}
	for i, s := range d.Savings {
		switch name := strings.TrimSpace(s.Name); {
		case name == "":
			return "savings", errors.New("each saving needs a name")
		case slices.ContainsFunc(d.Savings[:i], func(t Saving) bool { return strings.TrimSpace(t.Name) == name }):
			return "savings", fmt.Errorf("two savings are named %q: give each a name of its own", name)
		case s.Date == toml.LocalDate{}:
			return "savings", fmt.Errorf("the saving %q needs the date of the change, such as date = 2026-06-10", name)
		case len(s.Where) == 0:
			return "savings", fmt.Errorf(
				`the saving %q needs to say what it concerns, such as where = ["resource_group=rg-test"]`, name)
		case s.Expected != nil && s.Expected.Sign() <= 0:
			return "savings", fmt.Errorf("what the saving %q is expected to be must be above zero", name)
		}
	}
	return "", nil
}
