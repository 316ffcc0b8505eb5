package queries

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"spend/internal/tariff"
)

// service is the catalogue's rules for one meter category, in order.
type service struct {
	Pattern string
	Rules   []rule
	// Rest is the family of the meters that no rule of any service matches; empty if the catalogue names none.
	Rest string
}

type rule struct{ Subcategory, Meter, Family string }

// catalogue gathers each service's rows from wherever they stand, so that one added at the end still counts.
func catalogue() ([]service, error) {
	file, err := files.Open("meters.csv")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comment = '#'
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("meter catalogue: %w", err)
	}
	var services []service
	for _, row := range rows[1:] {
		r := rule{row[1], row[2], row[3]}
		if tariff.Family(r.Family).Traits().Label == "" {
			return nil, fmt.Errorf("meter catalogue: describe the family %q in internal/tariff/families.csv", r.Family)
		}
		at := slices.IndexFunc(services, func(s service) bool { return s.Pattern == row[0] })
		if at < 0 {
			at, services = len(services), append(services, service{Pattern: row[0]})
		}
		if r.Subcategory == "" && r.Meter == "" {
			services[at].Rest = r.Family
		} else {
			services[at].Rules = append(services[at].Rules, r)
		}
	}
	return services, nil
}

// familyTraits are those that a file can ask for, as in {{families "runtime"}}.
var familyTraits = map[string]func(tariff.Traits) bool{
	"runtime": func(t tariff.Traits) bool { return t.HasRuntime },
	"runs":    tariff.Traits.CausedByRuns,
	"advice":  func(t tariff.Traits) bool { return t.Advised },
}

// families quotes those with a trait as the members of a list.
func families(has func(tariff.Traits) bool) string {
	var names []string
	for _, family := range tariff.Families(has) {
		names = append(names, string(family))
	}
	return texts(names)
}

// servicesOf is true of the services that the catalogue can give a family with a trait. It reads only the service, so
// DuckDB can test it in the scan and skip the rest of other lines.
func servicesOf(trait string) (string, error) {
	services, err := catalogue()
	has := func(family string) bool { return familyTraits[trait](tariff.Family(family).Traits()) }
	var tests []string
	for _, s := range services {
		if has(s.Rest) || slices.ContainsFunc(s.Rules, func(r rule) bool { return has(r.Family) }) {
			tests = append(tests, folded("service")+" like "+text(s.Pattern))
		}
	}
	return "(" + strings.Join(tests, " or ") + ")", err
}
