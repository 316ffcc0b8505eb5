package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/analyze/platform/estimate"
	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/internal/factory"
	"spend/internal/words"
	"spend/report"
)

func (a *app) estimateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "estimate PLAN_OR_FACTORY",
		Short: "Price a design before you build it",
		Long: `Price a month of a design: a factory's Git folder, an ARM export or a TOML plan.

It needs no store. With one, rates come from the bill and durations from run history; the rest
comes from list prices and from the least that Azure bills. Every assumption is listed.

--assume replaces one. NAME is an activity, PIPELINE/ACTIVITY, a trigger or a pipeline, with *
for any text. Activities have duration, startup, ttl, dius, cores, tier, items, parallel and
branch; triggers and pipelines have every and runs; triggers have state.`,
		Example: `  spend estimate ./my-factory --month 2022-04
  spend estimate ARMTemplateForFactory.json --assume 'load/copy*.duration=5m'
  spend estimate examples/plans/table-swap.toml --vs examples/plans/two-copies.toml
  spend estimate ./factory --vs ./base/factory --fail-over 50 --format markdown`,
		Args: arguments(1, 1, "a plan, a factory's Git folder or an ARM export"),
	}
	var other string
	var assumed []factory.Assumption
	flag(cmd.Flags(), &other, "vs", "compare with the design at `PATH`, as the one before", notEmpty)
	cmd.Flags().Func("assume", "take `NAME.SETTING=VALUE` as given, in both designs; repeatable",
		func(text string) error {
			assumption, err := factory.ParseAssumption(text)
			assumed = append(assumed, assumption)
			return err
		})
	var limit *bill.Money
	flag(cmd.Flags(), &limit, "fail-over", "with --vs, exit 4 if the month's cost rises by more than `AMOUNT`", amount)
	noStore := cmd.Flags().Bool("no-store", false, "use list prices and no run history, whatever is loaded")
	out, q := a.outputFlags(cmd), a.questionFlags(cmd)
	cmd.Flag("month").Usage = "count the days of `YYYY-MM` (default the latest loaded, else this month)"
	cmd.Flag("where").Usage = "take rates from lines with `DIM=VALUE`; repeatable"
	cmd.RunE = a.run(func(ctx context.Context, args []string) error {
		for _, name := range []string{
			"store", "client", "config", "engine", "where", "basis", "threads", "memory-limit",
		} {
			if err := exclusive(cmd, "no-store", name); err != nil {
				return err
			}
		}
		if limit != nil && other == "" {
			return usage("--fail-over needs --vs, the design as it was before")
		}
		d, vs, err := readDesigns(args[0], other, assumed)
		if err != nil {
			return err
		}
		price := func(e analyze.Engine, asked analyze.Question, c settings.Client) error {
			asked.Today = a.today
			priced, err := estimate.Price(ctx, e, asked, d, vs)
			if err != nil {
				return err
			}
			if q.dir+c.ID != "" && len(e.Coverage()) == 0 {
				priced.Warn("no bill is loaded in %s, so no rate comes from one", c.Store)
			}
			page := report.Estimate(priced)
			verdict, code := gate(priced, limit)
			if verdict != "" {
				page.Page = slices.Insert(page.Page, 2, report.Block(report.Paragraph(verdict)))
			}
			if err := out.show(page); err != nil || code == exitDone {
				return err
			}
			return exitError{code, errors.New(verdict)}
		}
		if *noStore {
			return price(nil, q.asked, settings.Client{})
		}
		return q.ask(ctx, price)
	})
	return cmd
}

// gate judges an estimate against the most that its cost may rise, or with no limit by whether its files are whole.
func gate(e estimate.Estimate, limit *bill.Money) (verdict string, code int) {
	if limit == nil {
		if slices.ContainsFunc(e.Unpriced, func(u estimate.Unpriced) bool { return u.Broken }) {
			return "Some definitions are broken, so the estimate is too low.", exitPartial
		}
		return "", exitDone
	}
	most := e.Currency.Format(*limit)
	if e.Rounded(e.Currency.Places()).Change.Cmp(*limit) > 0 {
		return "The rise is over the limit of " + most + " a month.", exitLook
	}
	if doubts := e.Doubts(*limit); len(doubts) > 0 {
		return "The limit of " + most + " a month cannot be checked: " + words.Some(doubts, 3) + ".", exitPartial
	}
	return "That is within the limit of " + most + " a month.", exitDone
}

// readDesigns gives no second design if other is empty.
func readDesigns(path, other string, assumed []factory.Assumption) (d, vs *factory.Design, err error) {
	if d, err = factory.Read(path); err != nil {
		return nil, nil, err
	}
	designs := []*factory.Design{d}
	if other != "" {
		if vs, err = factory.Read(other); err != nil {
			return nil, nil, err
		}
		designs = append(designs, vs)
		factory.Pair(d, vs) // so that an assumption follows a rename
	}
	for _, assumption := range assumed {
		if err := assumption.Apply(designs...); err != nil {
			return nil, nil, usage("--assume %w", err)
		}
	}
	return d, vs, nil
}
