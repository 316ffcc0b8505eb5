package nightly

import (
	"fmt"
	"testing"

	"spend/analyze"
	"spend/internal/bill"
	kit "spend/internal/testkit"
)

func TestWhatGoesOnIsNewsOnlyWhenItDoubles(t *testing.T) {
	t.Parallel()
	v, first := visit{memory: &memory{Told: map[string]bill.Month{}}}, kit.Day("2022-03-31")
	spike := analyze.Anomaly{Kind: analyze.Spike, Began: first, Date: first, Last: first, Parts: []string{"adf|copy"}}
	spilt := spike
	spilt.Date, spilt.Last = first+1, first+1
	if !v.isNews(spike, "USD") || v.isNews(spilt, "USD") {
		t.Error("a spike across the turn of the month is not told just once")
	}
	rollOut := analyze.Anomaly{Kind: analyze.NewSpend, Began: first + 1, Date: first + 1, Last: first + 1}
	var told []int
	for machines := 1; machines <= 5; machines++ {
		rollOut.Parts = append(rollOut.Parts, fmt.Sprint("vm", machines, "|hours"), fmt.Sprint("disk", machines, "|size"))
		if rollOut.Last++; v.isNews(rollOut, "USD") {
			told = append(told, machines)
		}
	}
	if fmt.Sprint(told) != "[1 2 4]" {
		t.Errorf("told at %v machines", told)
	}
}
