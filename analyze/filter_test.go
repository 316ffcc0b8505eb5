package analyze_test

import (
	"strings"
	"testing"

	"spend/analyze"
	"spend/internal/bill"
	kit "spend/internal/testkit"
)

func TestFilters(t *testing.T) {
	t.Parallel()
	// The costs are powers of two, so that a total says which lines were kept.
	s := kit.Store(t,
		kit.On("2022-03-10", kit.Line{Cost: "7", Meter: "Old Name", MeterID: "renamed", Group: "rg-hub"}),
		kit.On("2022-04-10",
			kit.Line{Cost: "1", Group: "rg-shop-web", Tags: map[string]string{"team": "Data"}},
			kit.Line{Cost: "2", Group: "rg-shop-db", Subcategory: "Preview", Tags: map[string]string{"team": "100%!"}},
			kit.Line{Cost: "4", Group: "rg_shop", Service: kit.Synapse, Region: "West Europe"},
			kit.Line{Cost: "8", Group: "rg-hub", Meter: "New Name", MeterID: "renamed"},
			kit.Line{Cost: "16", Group: kit.None, Service: "Storage", Meter: kit.None, Region: kit.None},
			kit.Line{Cost: "32", Subscription: kit.SubscriptionB, SubscriptionName: "Sub A", Service: "SQL Database",
				Subcategory: "SQL Database General Purpose", Meter: "vCore"},
		))
	ask := func(t *testing.T, by []bill.Dimension, where ...string) (analyze.Movers, error) {
		t.Helper()
		var q analyze.Question
		for _, text := range where {
			filter, err := bill.ParseFilter(text)
			if err != nil {
				t.Fatal(err)
			}
			q.Where = append(q.Where, filter)
		}
		return analyze.Top(t.Context(), s, q, analyze.Ranking{By: by, CostsOnly: true})
	}
	t.Run("operators", func(t *testing.T) {
		for where, want := range map[string]string{
			"resource_group~RG-shop*":                           "3",
			"resource_group~rg_shop*":                           "4",
			"resource_group!~rg-*":                              "20",
			"resource_group!=rg-hub & resource_group!=rg-data":  "23",
			"resource_group~rg-shop* & resource_group=rg-hub":   "11",
			"resource_group~rg-s* & resource_group!=rg-shop-db": "1",
			"tag:team!=data":                                    "62",
			"tag:team!=(untagged)":                              "3",
			"tag:team~*%!":                                      "2",
			"meter!=Old Name":                                   "55",
			"meter~old*":                                        "8",
			"region~West Eu*":                                   "4",
			"family=Copying data":                               "7",
			"resource~adf-*":                                    "47",
		} {
			m, err := ask(t, nil, strings.Split(where, " & ")...)
			if err != nil || m.Total.Cost.Cmp(kit.Money(want)) != 0 {
				t.Errorf("%s keeps %s, want %s: %v", where, m.Total.Cost, want, err)
			}
		}
	})
	t.Run("every label finds its row", func(t *testing.T) {
		for _, by := range [][]bill.Dimension{
			{bill.Meter}, {bill.Resource}, {bill.Subscription}, {bill.Region}, {"tag:team"}, {bill.Service, bill.Meter},
		} {
			all, err := ask(t, by)
			if err != nil || len(all.Rows) < 2 {
				t.Fatal(by, all.Rows, err)
			}
			for _, row := range all.Rows {
				var where []string
				for i, label := range strings.Split(row.Label, " / ") {
					where = append(where, string(by[i])+"="+label)
				}
				if row.Label == kit.DataFactory+" / Cloud Data Movement" {
					row.Cost = kit.Money("3") // a bare name keeps that meter of every subcategory
				}
				m, err := ask(t, by, where...)
				if err != nil || m.Total.Cost.Cmp(row.Cost) != 0 || m.Total.Previous.Cmp(row.Previous) != 0 {
					t.Errorf("%q keeps %s after %s, want %s after %s: %v", where, m.Total.Cost, m.Total.Previous,
						row.Cost, row.Previous, err)
				}
			}
		}
	})
	t.Run("slips are named", func(t *testing.T) {
		for where, want := range map[string]string{
			"resource_group=rg-shop*": `did you mean "resource_group~rg-shop*"`,
			"resource_group~shop":     `did you mean "resource_group~*shop*"`,
			"resource_group!~*":       "leaves out the whole bill",
			"resource_group!=rg-hbu":  "leaves nothing out",
		} {
			m, err := ask(t, nil, where)
			said := strings.Join(m.Warnings, "\n")
			if err != nil {
				said = err.Error()
			}
			if !strings.Contains(said, want) {
				t.Errorf("%s: %s", where, said)
			}
		}
	})
}

func TestTeamsFollowTheLikeliestTagWhereverItsLinesStand(t *testing.T) {
	t.Parallel()
	tagged := func(meter, key, value string) kit.Line {
		return kit.Line{Meter: meter, MeterID: meter, Tags: map[string]string{key: value}}
	}
	s := kit.Store(t, kit.Daily("2022-04", tagged("a", "project", "p"), tagged("b", "owner", "o"),
		tagged("c", "department", "d"), tagged("d", "team", "")))
	m, err := analyze.Top(t.Context(), s, analyze.Question{}, analyze.Ranking{By: []bill.Dimension{bill.Team}})
	if err != nil || m.Scope.Teams.Tag != "department" {
		t.Errorf("teams follow %q (%v), want department", m.Scope.Teams.Tag, err)
	}
}

func TestATagsOuterSpacesDoNotCountInAFilter(t *testing.T) {
	t.Parallel()
	s := kit.Store(t, kit.Daily("2022-04", kit.Line{Cost: "2", Tags: map[string]string{"team": " pad "}}, kit.Line{Cost: "1"}))
	filter, _ := bill.ParseFilter("tag:team= pad ")
	m, err := analyze.Top(t.Context(), s, analyze.Question{Where: []bill.Filter{filter}}, analyze.Ranking{})
	if err != nil || m.Total.Cost.Round(0).String() != "60" {
		t.Errorf("got %s, want 60: %v", m.Total.Cost, err)
	}
}
