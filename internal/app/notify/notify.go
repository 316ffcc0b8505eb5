// Package notify sends a night's findings to Teams, Slack and mail.
package notify

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/jedib0t/go-pretty/v6/text"

	"spend/internal/app/settings"
	"spend/internal/words"
	"spend/report"
)

const (
	// patience bounds one message, with its retries.
	patience = 2 * time.Minute
	// longestLine and longestName let any one finding fit every channel.
	longestLine, longestName = 700, 200
)

// Message is plain text throughout. Each channel shows it so that it formats, links and mentions nothing.
type Message struct {
	// Title and Foot are spend's own words.
	Title, Foot string
	Clients     []Section
}

// Section is one client's part.
type Section struct {
	ID, Name string
	// Lines holds a finding each, the most pressing first.
	Lines []string
	// Reports lists the pages that a mail may attach.
	Reports []string
}

// Channel is one place to send to.
type Channel struct {
	Name string
	fits func(Message) bool
	send func(context.Context, Message) error
}

// Channels lists those that the settings name.
func Channels(n settings.Notify, getenv func(string) string) (all []Channel) {
	if n.Teams != "" {
		all = append(all, webhook{"teams", getenv(n.Teams), teamsCard, teamsLimit}.channel())
	}
	if n.Slack != "" {
		all = append(all, webhook{"slack", getenv(n.Slack), slackBlocks, slackLimit}.channel())
	}
	if n.Mail != nil {
		all = append(all, mailer{*n.Mail, getenv}.channel())
	}
	return all
}

// Send delivers as much as fits. It returns how many of each section's lines that was: none, if it fails.
func (c Channel) Send(ctx context.Context, m Message) (sent []int, err error) {
	m.Clients = slices.Clone(m.Clients)
	for i, s := range m.Clients {
		m.Clients[i].Name, m.Clients[i].Lines = clip(s.Name, longestName), nil
		for _, line := range s.Lines {
			m.Clients[i].Lines = append(m.Clients[i].Lines, clip(line, longestLine))
		}
	}
	n := m.lines()
	if !c.fits(m) {
		n = sort.Search(n, func(n int) bool { return !c.fits(m.cut(m.share(n + 1))) })
	}
	sent = m.share(n)
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := c.send(ctx, m.cut(sent)); err != nil {
		return make([]int, len(m.Clients)), fmt.Errorf("nothing was delivered to %s: %w", c.Name, err)
	}
	return sent, nil
}

func clip(line string, most int) string {
	return fmt.Sprintf("%.*s", most, text.Snip(report.Plain(line), most, "…")) // some characters have no width
}

func (m Message) lines() (n int) {
	for _, s := range m.Clients {
		n += len(s.Lines)
	}
	return n
}

// share deals n lines out to the clients in turn, so that one with many does not hide the others.
func (m Message) share(n int) []int {
	counts := make([]int, len(m.Clients))
	for n > 0 {
		for i, s := range m.Clients {
			if n > 0 && counts[i] < len(s.Lines) {
				counts[i], n = counts[i]+1, n-1
			}
		}
	}
	return counts
}

// cut keeps the first lines of each section, and says what it left out.
func (m Message) cut(counts []int) Message {
	short, clients := Message{Title: m.Title, Foot: m.Foot}, 0
	for i, s := range m.Clients {
		if counts[i] < len(s.Lines) {
			clients++
		}
		if s.Lines = s.Lines[:counts[i]]; counts[i] > 0 {
			short.Clients = append(short.Clients, s)
		}
	}
	if clients > 0 {
		short.Foot = fmt.Sprintf(
			"Left out for size: %s of %s. The printed digest has them, and new ones follow next night.",
			words.Count(m.lines()-short.lines(), "more finding"), words.Count(clients, "client"))
	}
	return short
}
