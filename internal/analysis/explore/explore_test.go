package explore_test

import (
	"fmt"
	"slices"
	"testing"

	"spend/analyze"
	"spend/internal/analysis/explore"
	"spend/internal/testkit"
)

func leaves(n *explore.Node, path string) (all []string) {
	if len(n.Parts) == 0 {
		return []string{fmt.Sprintf("%s %v %v %d", path, n.Previous.Float(), n.Cost.Float(), len(n.Days))}
	}
	for _, p := range n.Parts {
		all = append(all, leaves(p, path+"/"+p.Name)...)
	}
	return all
}

func TestSmallItemsAreFoldedAtEachLevelAndNoneIsLost(t *testing.T) {
	t.Parallel()
	item := func(service, group, resource, meter, cost string) testkit.Line {
		return testkit.Line{Service: service, Meter: meter, Cost: cost, Resource: "/subscriptions/" +
			testkit.SubscriptionA + "/resourceGroups/" + group + "/providers/Microsoft.Web/sites/" + resource}
	}
	lines := []testkit.Line{
		item("A", "big", "one", "M", "100"), item("A", "big", "one", "N", "3"), item("A", "big", "one", "O", "2"),
		item("A", "big", "two", "M", "20"), item("A", "big", "three", "M", "10"),
		item("A", "small", "four", "M", "7"), item("B", "big", "five", "M", "4"), item("C", "big", "six", "M", "-1"),
	}
	// Ten days of April have settled, and stand beside ten of March.
	s := testkit.StoreOf(t, append(testkit.Closed(testkit.Daily("2022-03", lines[1:]...)),
		testkit.MonthToDate("2022-04-12", testkit.Between("2022-04-01", "2022-04-12", lines...)))...)
	c, err := analyze.Compare(t.Context(), s,
		analyze.Question{Month: testkit.Month("2022-04"), Today: testkit.Day("2022-12-01")}, analyze.Against{})
	if err != nil {
		t.Fatal(err)
	}
	tree, err := explore.Read(t.Context(), s, c, explore.Limits{Services: 1, Groups: 1, Resources: 1, Meters: 2})
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"/A/big/one/M 0 1000 20", "/A/big/one/Smaller meters 50 50 20", "/A/big/Smaller resources/M 300 300 20",
		"/A/Smaller groups 70 70 20", "/Smaller services 30 30 20",
	}
	if got := leaves(tree, ""); !slices.Equal(got, want) || tree.Cost.Float() != 1450 {
		t.Errorf("got %q, which come to %s", got, tree.Cost)
	}
}
