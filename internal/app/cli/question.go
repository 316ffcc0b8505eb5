package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/internal/store"
)

// dimensionsHelp closes the help of commands that take --by or --where.
var dimensionsHelp = func() string {
	var lines []string
	for names := range slices.Chunk(bill.Dimensions(), 6) {
		lines = append(lines, strings.Join(names, ", "))
	}
	return "\n\nDimensions: " + strings.Join(lines, ",\n") + "\nand tag:KEY; with --engine, client too."
}()

// question is the flags that every question takes.
type question struct {
	*engineChoice
	asked analyze.Question
}

// questionFlags adds --month, --where, --basis, --currency, and the flags that choose the store or engine.
func (a *app) questionFlags(cmd *cobra.Command) *question {
	q := &question{}
	flag(cmd.Flags(), &q.asked.Month, "month", "the month, as `YYYY-MM` (default the latest)", bill.ParseMonth)
	const where = "keep lines with `DIM=VALUE`, DIM!=VALUE or DIM~PATTERN (* for any text); repeatable"
	cmd.Flags().Func("where", where, func(text string) error {
		filter, err := bill.ParseFilter(text)
		q.asked.Where = append(q.asked.Where, filter)
		return err
	})
	flag(cmd.Flags(), &q.asked.Basis, "basis",
		"`BASIS` is actual or amortized (default actual, or the only one loaded)", bill.ParseBasis)
	flag(cmd.Flags(), &q.asked.Currency, "currency", "the currency's `CODE`, when there are several",
		bill.CurrencyAsWritten)
	q.engineChoice = a.engineFlags(cmd)
	complete(cmd, "basis", string(bill.Actual), string(bill.Amortized))
	completeWith(cmd, "month", q.months)
	completeWith(cmd, "where", q.filters)
	return q
}

// ask opens the engine for one action, and gives it the question with the client's defaults filled in.
func (q *question) ask(
	ctx context.Context, action func(analyze.Engine, analyze.Question, settings.Client) error,
) error {
	return q.open(ctx, q.asked.Where, func(e engine, c settings.Client) error {
		asked := c.Ask(q.asked)
		asked.Today = q.app.today
		err := action(e, asked, c)
		for q.leftOutDamage(e, err) {
			err = action(e, asked, c)
		}
		if errors.Is(err, analyze.ErrEmpty) {
			return q.app.errEmpty(c)
		}
		return err
	})
}

// leftOutDamage takes a damaged month out of the engine's view, if it is not the one that --month asks about.
func (q *question) leftOutDamage(e engine, err error) bool {
	damage, damaged := errors.AsType[bill.Damage](err)
	s, isStore := e.(*store.Store)
	if !damaged || !isStore || q.asked.Month == 0 || q.asked.Month == damage.Month {
		return false
	}
	s.LeaveOut(damage)
	q.app.log.Warn().Msgf("this answer is as if %s were not loaded, because %s", damage.Month, damage)
	return true
}

// againstFlags adds the flags that choose what to compare. Call checkAgainst before using them.
func (q *question) againstFlags(against *analyze.Against) {
	flag(q.cmd.Flags(), &against.Vs, "vs", "compare with this `YYYY-MM` (default the month before)", bill.ParseMonth)
	rangeFlags(q.cmd, &against.From, &against.To)
	flag(q.cmd.Flags(), &against.Around, "around", "compare equal whole weeks before and from `YYYY-MM-DD`",
		bill.ParseDay)
	flag(q.cmd.Flags(), &against.Weeks, "weeks", "`N` weeks on each side of --around (default up to 4)", atLeast(1))
	completeWith(q.cmd, "vs", q.months)
}

func (q *question) checkAgainst(against analyze.Against) error {
	return cmp.Or(exclusive(q.cmd, "month", "from", "around"), exclusive(q.cmd, "vs", "from", "around"),
		needs(q.cmd, "weeks", "around"), checkRange(q.cmd, against.From, against.To))
}

// rangeFlags adds --from and --to, each of which takes a day or a whole month.
func rangeFlags(cmd *cobra.Command, from, to *bill.Day) {
	dayOr := func(end func(bill.Month) bill.Day) func(string) (bill.Day, error) {
		return func(text string) (bill.Day, error) {
			if month, err := bill.ParseMonth(text); err == nil {
				return end(month), nil
			}
			return bill.ParseDay(text)
		}
	}
	flag(cmd.Flags(), from, "from", "start a range at `DATE`, as YYYY-MM-DD or YYYY-MM", dayOr(bill.Month.First))
	flag(cmd.Flags(), to, "to", "end the range at `DATE` (default the last settled day)", dayOr(bill.Month.Last))
}

func checkRange(cmd *cobra.Command, from, to bill.Day) error {
	if to != 0 && to < from {
		return usage("--to %s is before --from %s", to, from)
	}
	return needs(cmd, "to", "from")
}
