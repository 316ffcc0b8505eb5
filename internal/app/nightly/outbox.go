package nightly

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"spend/internal/app/notify"
	"spend/internal/bill"
	"spend/internal/digest"
	"spend/internal/words"
	"spend/report"
)

// finding is one line of a message.
type finding struct {
	Found bill.Day `json:"found"`
	Text  string   `json:"text"`
	// recurs is set for what the next night finds again if it still holds, and so need not wait in an outbox.
	recurs bool
}

// send gives each channel tonight's findings and those that it has not had yet. What it does not take waits for it
// alone, so that one broken channel makes no other repeat itself.
func (n Night) send(ctx context.Context, visits []*visit) error {
	var failures []error
	for _, channel := range n.Channels {
		var message notify.Message
		var owners []*visit
		var owed [][]finding
		count := 0
		for _, v := range visits {
			if all := v.owed(channel.Name); len(all) > 0 {
				owners, owed, count = append(owners, v), append(owed, all), count+len(all)
				message.Clients = append(message.Clients, v.section(all))
			}
		}
		if count == 0 {
			continue
		}
		message.Title = fmt.Sprintf("Azure cost, night of %s: %s for %s", n.Today, words.Count(count, "finding"),
			words.Count(len(owners), "client"))
		sent, err := channel.Send(ctx, message)
		if err != nil {
			failures = append(failures, fmt.Errorf("%w; the next night tries again", err))
		}
		for i, v := range owners {
			if v.memory != nil {
				v.memory.Unsent[channel.Name] = slices.DeleteFunc(owed[i][sent[i]:],
					func(f finding) bool { return f.recurs })
			}
		}
	}
	return errors.Join(failures...)
}

// owed lists a client's failures, then what has waited, then the rest of tonight's findings.
func (v *visit) owed(channel string) []finding {
	once := v.entry
	once.Failures, once.Stale = nil, nil
	once.Budgets = slices.DeleteFunc(slices.Clone(once.Budgets), func(b digest.Budget) bool { return !b.Complete })
	once.Gaps = slices.DeleteFunc(slices.Clone(once.Gaps), func(g digest.Gap) bool {
		return slices.Contains(v.openGaps, g)
	})
	var tonight, waiting []finding
	single := worded(once)
	for _, text := range worded(v.entry) {
		tonight = append(tonight, finding{v.Today, text, !slices.Contains(single, text)})
	}
	if v.memory != nil {
		waiting = slices.DeleteFunc(slices.Clone(v.memory.Unsent[channel]), func(f finding) bool {
			return slices.Contains(single, f.Text)
		})
	}
	return slices.Insert(tonight, len(v.entry.Failures), waiting...)
}

// worded gives a client's failures and findings in the digest's words and order.
func worded(e digest.Entry) (lines []string) {
	e.Warnings = nil
	for _, record := range report.Digest(digest.Digest{Clients: []digest.Entry{e}}).Records[1:] {
		if kind, message := record[3], record[4]; kind != "" {
			lines = append(lines, report.Capital(kind)+": "+strings.TrimSuffix(message, ".")+".")
		}
	}
	return lines
}

func (v *visit) section(findings []finding) notify.Section {
	s := notify.Section{ID: v.client.ID, Name: v.client.Name}
	if s.Name != s.ID {
		s.Name += " (" + s.ID + ")"
	}
	for _, f := range findings {
		if f.Found != v.Today {
			f.Text += " Found on " + f.Found.String() + "."
		}
		s.Lines = append(s.Lines, f.Text)
	}
	for _, markdown := range slices.Backward(v.entry.Reports) {
		s.Reports = append(s.Reports, strings.TrimSuffix(markdown, ".md")+".html") // the page holds its charts
	}
	return s
}
