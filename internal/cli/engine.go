package cli

import (
	"context"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/internal/bill"
	"spend/internal/settings"
	"spend/internal/store"
)

// engine answers questions and users' own SQL.
type engine interface {
	analyze.Engine
	Answer(ctx context.Context, query string) (bill.Answer, error)
}

// engineChoice is a place, or a cluster in its stead.
type engineChoice struct {
	*place
}

func (a *app) engineFlags(cmd *cobra.Command) *engineChoice {
	return &engineChoice{place: a.placeFlags(cmd)}
}

func (e *engineChoice) open(ctx context.Context, action func(engine, settings.Client) error) error {
	return e.read(ctx, func(s *store.Store, c settings.Client) error { return action(s, c) })
}
