package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"spend/analyze"
	"spend/internal/analysis/allocation"
	"spend/internal/app/reportdir"
	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/report"
	"spend/report/document"
)

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Write a month's report for the client",
		Long: `Write the month up for a finance lead. The first page says what was paid, what happened, where it
is heading and what to decide. Teams, commitments, actions and an appendix follow.

It prints Markdown. With --out it writes DIR/YYYY-MM.md with its charts; DIR/YYYY-MM.html, one
page to print or to look around in; and DIR/YYYY-MM.xlsx. Your notes come from DIR/YYYY-MM.notes.md.

--final freezes the report as sent. Nothing writes over it, and if the month moves later, the
next report opens with the correction.` + dimensionsHelp,
		Example: `  spend report --month 2022-04
  spend report --month 2022-04 --out reports --name Contoso --tag team --budget 12000
  spend report --client contoso --month 2022-04 --invoice 11480.20 --final`,
		Args: onlyFlags,
	}
	var given reportdir.Options
	flag(cmd.Flags(), &given.Out, "out",
		"write the Markdown, its charts, the page and the workbook into `DIR`", notEmpty)
	cmd.Flags().BoolVar(&given.Final, "final", false, "freeze the report as sent, in --out or the client's folder")
	flag(cmd.Flags(), &given.Client, "name", "the client's `NAME`, for the title", notEmpty)
	flag(cmd.Flags(), &given.Tag, "tag", "split cost by the tag `KEY` (default a usual one, such as team)", notEmpty)
	flag(cmd.Flags(), &given.Budget, "budget", "the month's budget, as an `AMOUNT`", amount)
	flag(cmd.Flags(), &given.Invoice, "invoice", "the invoice's total before tax, as an `AMOUNT`",
		func(text string) (*bill.Money, error) {
			total, err := bill.ParseMoney(text) // a credit note is below zero
			return &total, err
		})
	flag(cmd.Flags(), &given.Floor, "floor", "the least excess, as an `AMOUNT`, that makes an anomaly", amount)
	flag(cmd.Flags(), &given.Notes, "notes", "your notes, a Markdown `FILE` (default DIR/YYYY-MM.notes.md)", notEmpty)
	flag(cmd.Flags(), &given.Template, "template", "lay the report out by your own template `FILE`", notEmpty)
	printTemplate := cmd.Flags().Bool("print-template", false, "print the built-in template, to start your own from")
	out, q := a.outputFlags(cmd), a.questionFlags(cmd)
	out.format = report.Markdown
	cmd.Flag("format").Usage = "`FORMAT` is markdown, table, csv or json (default markdown)"
	cmd.RunE = a.run(func(ctx context.Context, _ []string) error {
		if *printTemplate {
			return a.printTemplate(cmd)
		}
		if err := checkReport(cmd, given, out.format); err != nil {
			return err
		}
		return q.ask(ctx, func(e analyze.Engine, asked analyze.Question, c settings.Client) error {
			o := overlay(reportdir.For(c, asked, e.Coverage()), given)
			o.Waiting = a.waiting
			if keeps(asked.Where, bill.Team) { // on actual cost, a team on reserved machines would cost nothing
				asked.Basis = allocation.Basis(e.Coverage(), asked)
			}
			if !c.Resold() && keeps(asked.Where, bill.Customer) {
				o.Warnings = append(o.Warnings,
					"this report is at your buying price: to send one to a customer, make it a client with part_of and markup")
			}
			if given.Out != "" || given.Final {
				return a.writeReport(ctx, e, asked, o)
			}
			return printReport(ctx, e, asked, o, out)
		})
	})
	return cmd
}

func keeps(where []bill.Filter, d bill.Dimension) bool {
	return slices.ContainsFunc(where, func(f bill.Filter) bool { return f.Dimension == d && !f.Exclude })
}

func (a *app) printTemplate(cmd *cobra.Command) (err error) {
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		if f.Name != "print-template" {
			err = cmp.Or(err, exclusive(cmd, "print-template", f.Name))
		}
	})
	if err == nil {
		_, err = fmt.Fprint(a.Stdout, document.Template())
	}
	return err
}

func checkReport(cmd *cobra.Command, given reportdir.Options, format report.Format) error {
	if given.Final && given.Out == "" && !cmd.Flags().Changed("client") {
		return usage("--final needs a folder to freeze the report in: add --out DIR or --client ID")
	}
	for _, name := range []string{"out", "final", "template", "notes"} {
		if format != report.Markdown && cmd.Flags().Changed(name) {
			return usage("--%s is for the written report, and --format %s prints only its figures: keep one",
				name, format)
		}
	}
	return nil
}

// overlay lets flags win over the client's settings.
func overlay(o, given reportdir.Options) reportdir.Options {
	o.Client, o.Tag, o.Out = cmp.Or(given.Client, o.Client), cmp.Or(given.Tag, o.Tag), cmp.Or(given.Out, o.Out)
	o.Budget = cmp.Or(given.Budget, o.Budget)
	o.Floor = cmp.Or(given.Floor, o.Floor)
	o.Template = cmp.Or(given.Template, o.Template)
	o.Invoice, o.Notes, o.Final = given.Invoice, given.Notes, given.Final
	return o
}

func (a *app) writeReport(ctx context.Context, e analyze.Engine, q analyze.Question, o reportdir.Options) error {
	w, err := reportdir.Write(ctx, e, q, o)
	switch {
	case err != nil:
		return err
	case w.Frozen:
		return fmt.Errorf(
			"the report for %s is final, and is left as it was sent: write to another folder with --out, or delete %s to lift the freeze",
			w.Month.Name(), reportdir.FinalPath(o.Out, w.Month))
	}
	_, err = fmt.Fprintf(a.Stdout, "%s\n%s\n%s\n", w.Markdown, w.Page, w.Workbook)
	a.warn(w.Warnings)
	return err
}

func printReport(ctx context.Context, e analyze.Engine, q analyze.Question, o reportdir.Options, out *output) error {
	if out.format != report.Markdown {
		result, err := reportdir.Result(ctx, e, q, o)
		if err != nil {
			return err
		}
		return out.show(result)
	}
	text, warnings, err := reportdir.Markdown(ctx, e, q, o)
	if err == nil {
		_, err = out.app.Stdout.Write(text)
	}
	out.app.warn(warnings)
	return err
}
