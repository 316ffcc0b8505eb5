//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

// nightly times ten clients' first night, and the next, on which no export has arrived.
func (b *bench) nightly() error {
	const clients = 10
	for month := lastMonth - 1; month <= lastMonth; month++ {
		if _, err := b.export(month, small); err != nil {
			return err
		}
	}
	var settings strings.Builder
	for n := range clients {
		fmt.Fprintf(&settings, "[clients.c%[1]d]\nsources = [%[2]q]\nstore = \"night/stores/c%[1]d\"\n"+
			"reports = \"night/reports/c%[1]d\"\n", n, small)
	}
	config := b.path("spend.toml")
	if err := os.WriteFile(config, []byte(settings.String()), 0o666); err != nil {
		return err
	}
	now, err := b.export(lastMonth, small)
	if err != nil {
		return err
	}
	night := func(today fmt.Stringer, runs int) command {
		return command{
			args:  []string{b.spend, "nightly", "--config", config, "--today", today.String(), "--format", "json"},
			looks: true, check: func(printed string) error { return checkNight(printed, clients, runs, now.total) },
		}
	}
	first := night(lastMonth.Last()+7, 2)
	first.output = b.path("night")
	taken, err := b.inTurn(first, night(lastMonth.Last()+8, 0))
	if err == nil {
		printBeside("`nightly`, ten clients, nothing new", taken[1], "their first night", taken[0], wall, 0.05)
	}
	return err
}

func checkNight(printed string, clients, runs int, month total) error {
	var digest struct {
		Clients []struct {
			Loaded int
			Months []struct{ Spent json.Number }
		}
	}
	if err := json.Unmarshal([]byte(printed), &digest); err != nil || len(digest.Clients) != clients {
		return fmt.Errorf("want %d clients, got %.200s", clients, printed)
	}
	for _, c := range digest.Clients {
		if c.Loaded != runs || len(c.Months) != 1 {
			return fmt.Errorf("want %d runs and a month, got %+v", runs, c)
		}
		if err := month.agrees(floatSlack)(fmt.Sprint(month.Lines, ",", c.Months[0].Spent)); err != nil {
			return err
		}
	}
	return nil
}
