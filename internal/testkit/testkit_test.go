package testkit_test

import (
	"fmt"
	"slices"
	"testing"

	"spend/ingest"
	"spend/internal/blob"
	"spend/internal/testkit"
)

func TestEveryLayoutLoadsAsTheSameLines(t *testing.T) {
	lines := slices.Concat(
		testkit.Daily("2022-04", testkit.Line{Tags: map[string]string{"Env": "prod"}}),
		testkit.On("2022-04-09", testkit.Line{Cost: "-7", ChargeType: "Refund", Subscription: testkit.None}))
	want := fmt.Sprint([][]string{
		{"Refund", "", "", "", "1", "-7"},
		{"Usage", testkit.SubscriptionA, "adf-main", "prod", "30", "30"},
	})
	for _, layout := range []testkit.Layout{testkit.EA, testkit.MCA, testkit.FOCUS} {
		s := testkit.StoreOf(t, testkit.Run{Lines: lines, Layout: layout, Parts: 2, Gzip: true})
		got := testkit.Select(t, s,
			"select charge_type, subscription, resource_name, coalesce(tags['env'], ''), count(*), sum(cost)::int from costs group by all order by 1")
		if fmt.Sprint(got) != want {
			t.Errorf("layout %d: got %v, want %v", layout, got, want)
		}
	}
}

func TestOnlyAMonthToDateRunIsOpen(t *testing.T) {
	open := testkit.MonthToDate("2022-04-10", testkit.Between("2022-04-01", "2022-04-09"))
	months := testkit.StoreOf(t, append(testkit.Closed(testkit.Daily("2022-03")), open)...).Coverage()
	if len(months) != 2 || !months[0].Closed() || months[1].Closed() {
		t.Errorf("got %+v, want March closed and April open", months)
	}
}

func TestAzuriteTakesItsKeyAndItsSAS(t *testing.T) {
	server := testkit.Azurite(t)
	c := server.Container(t, testkit.Run{Lines: testkit.Daily("2022-04")})
	options := ingest.Options{Access: blob.Access{ConnectionString: blob.Secret(server.ConnectionString())}}
	for _, source := range []string{"az://" + c.Name, c.URL + "?" + c.SAS("rl")} {
		if receipt := testkit.Ingest(t, t.TempDir(), options, source); len(receipt.Loaded) != 1 {
			t.Errorf("got %+v, want one run loaded", receipt)
		}
	}
}
