package cli

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/internal/receipt"
	"spend/internal/store"
	"spend/internal/trino"
)

// localEngine, in place of an address, sets a client's engine aside.
const localEngine = "local"

// engine answers questions and users' own SQL.
type engine interface {
	analyze.Engine
	Answer(ctx context.Context, query string) (receipt.Answer, error)
	// FollowAliases gives each tag key, in the views that users query, the values of the keys that stand for it.
	FollowAliases(map[string][]string)
	// FollowTeams gives those views a column team, if there are rules.
	FollowTeams(bill.Teams)
}

// engineChoice is a place, or a cluster in its stead.
type engineChoice struct {
	*place
	address string
}

func (a *app) engineFlags(cmd *cobra.Command) *engineChoice {
	e := &engineChoice{place: a.placeFlags(cmd)}
	engineFlag(cmd, &e.address, "ask the cluster at `URL`, trino://USER@HOST:PORT/CATALOG/SCHEMA, or local")
	return e
}

func engineFlag(cmd *cobra.Command, into *string, help string) {
	flag(cmd.Flags(), into, "engine", help, func(text string) (string, error) {
		if strings.EqualFold(text, localEngine) {
			return localEngine, nil
		}
		return text, trino.CheckAddress(text)
	})
}

func isCluster(address string) bool { return address != "" && address != localEngine }

// open gives one action the store, or the cluster that a flag or the client's settings name.
func (e *engineChoice) open(
	ctx context.Context, where []bill.Filter, action func(engine, settings.Client) error,
) error {
	c, err := e.settings()
	if err != nil {
		return err
	}
	if !isCluster(c.Engine) {
		return e.read(ctx, func(s *store.Store, c settings.Client) error { return action(s, c) })
	}
	if err := c.CheckCluster(); err != nil {
		return err
	}
	cluster, err := trino.Connect(c.Engine, e.app.Getenv)
	if err != nil {
		return err
	}
	defer cluster.Close(ctx)
	published, err := cluster.Open(ctx, chosenClients(c, where)...)
	if err != nil {
		return err
	}
	err = action(published, c)
	e.warnIfBehind(ctx, published, c)
	return err
}

// settings returns those in force. A cluster also answers for clients that other machines load, which have none here.
func (e *engineChoice) settings() (settings.Client, error) {
	if !isCluster(e.address) {
		c, err := e.client()
		c.Engine = cmp.Or(e.address, c.Engine)
		return c, err
	}
	hold(e.limits)
	c := settings.Client{ID: e.clientID, Name: cmp.Or(e.clientID, "All clients"), Engine: e.address}
	if err := cmp.Or(exclusive(e.cmd, "store", "engine"), needs(e.cmd, "config", "client")); err != nil || c.ID == "" {
		return c, err
	}
	if _, err := os.Stat(settings.FileName); os.IsNotExist(err) && e.config+e.app.Getenv("SPEND_CONFIG") == "" {
		return c, nil
	}
	all, err := e.app.settings(e.config)
	if known, unknown := all.Client(c.ID); unknown == nil {
		c = known
	}
	c.Engine = e.address
	return c, err
}

// chosenClients lists the clients that a question is about, or none for all. The others' days and currencies
// then have no say in the answer.
func chosenClients(c settings.Client, where []bill.Filter) (clients []string) {
	if c.ID != "" {
		return []string{c.ID}
	}
	for _, filter := range where {
		switch {
		case filter.Dimension != bill.Client || filter.Exclude:
		case filter.Exact():
			clients = append(clients, filter.Value)
		default:
			return nil
		}
	}
	return clients
}

// warnIfBehind speaks up when the client's store is on this machine and differs from what the cluster has.
func (e *engineChoice) warnIfBehind(ctx context.Context, published *trino.Engine, c settings.Client) {
	if c.Store == "" {
		return
	}
	s, err := store.Open(ctx, c.Store, e.limits)
	if err != nil {
		return // the answer did not need it
	}
	defer s.Close()
	if own := s.Coverage(); len(own) > 0 && !published.Shows(own) {
		e.app.log.Warn().Msgf(
			"this answer is from the cluster, and the store of %s differs from what is published: run spend publish --client %[1]s, or add --engine local",
			c.ID)
	}
}
