package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/report"
)

func complete(cmd *cobra.Command, name string, values ...string) {
	completeWith(cmd, name, func(context.Context, string) []string { return values })
}

func completeWith(cmd *cobra.Command, name string, offer func(ctx context.Context, typed string) []string) {
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name,
		func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			offers := offer(cmd.Context(), typed)
			directive := cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
			if len(offers) > 0 && strings.HasSuffix(offers[0], "=") {
				directive |= cobra.ShellCompDirectiveNoSpace
			}
			return offers, directive
		})
}

// months offers the loaded months, newest first. A shell has no place for an error.
func (q *question) months(ctx context.Context, _ string) (months []string) {
	_ = q.open(ctx, nil, func(e engine, _ settings.Client) error {
		for _, c := range e.Coverage() {
			months = append(months, c.Month.String())
		}
		return nil
	})
	slices.Sort(months)
	slices.Reverse(months)
	return slices.Compact(months)
}

// filters offers the dimensions, and after an equals sign the month's values of that one.
func (q *question) filters(ctx context.Context, typed string) (offers []string) {
	filter, err := bill.ParseFilter(typed)
	if err != nil {
		for _, name := range bill.Dimensions() {
			offers = append(offers, name+"=")
		}
		return offers
	}
	_ = q.ask(ctx, func(e analyze.Engine, asked analyze.Question, _ settings.Client) error {
		frame, err := analyze.Resolve(ctx, e, asked)
		if err != nil {
			return err
		}
		values, err := analyze.Values(ctx, e, frame.Scope, filter.Dimension)
		for _, value := range values {
			if value != "" {
				filter.Value = report.Plain(value)
				offers = append(offers, filter.String())
			}
		}
		return err
	})
	return offers
}
