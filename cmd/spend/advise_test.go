package main

import (
	"encoding/json"
	"math"
	"testing"
)

// The advice sees only April's bill and runs. The measure sees only the bill on each side of the day of the swap.
func TestTheAdvisedSwapSavesWhatTheBillLaterShows(t *testing.T) {
	t.Parallel()
	dir, err := loadDemo()
	if err != nil {
		t.Fatal(err)
	}
	type saving struct {
		Monthly float64 `json:"monthly_saving"`
	}
	var advised struct{ Advice []saving }
	var measured saving
	for line, into := range map[string]any{
		"advise --month 2022-04 --rule table-swap --format json":            &advised,
		"top --around 2022-05-16 --where resource=adf-retail --format json": &measured,
	} {
		if err := json.Unmarshal([]byte(spend(t, dir, words(line)...)), into); err != nil {
			t.Fatalf("spend %s: %v", line, err)
		}
	}
	if len(advised.Advice) != 1 || measured.Monthly <= 0 ||
		math.Abs(advised.Advice[0].Monthly/measured.Monthly-1) > 0.1 {
		t.Errorf("advised %v, and measured %v: want one action within 10%%", advised.Advice, measured)
	}
}
