package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"spend/ingest"
	"spend/internal/app/settings"
	"spend/internal/azure"
	"spend/internal/bill"
	"spend/internal/receipt"
	"spend/internal/store"
	"spend/report"
)

func (a *app) ingestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ingest SOURCE...",
		Short: "Load cost exports and run history",
		Long: `Load what is new in files, folders and Blob Storage. Each charge counts once, however often it
was exported, and a run that is refused leaves the store as it was.

A SOURCE is a file, a folder, a container URL (with a SAS, or else Entra sign-in), or
az://CONTAINER/PREFIX with AZURE_STORAGE_CONNECTION_STRING. With --client it defaults to the
client's sources. The exit code is 3 when some runs were refused and others were not.`,
		Example: `  spend ingest ./exports
  spend ingest https://ACCOUNT.blob.core.windows.net/exports
  spend ingest az://exports/daily
  spend ingest usage.csv --currency EUR --date-order dmy`,
	}
	var options ingest.Options
	given := &options.Hints
	flag(cmd.Flags(), &given.Basis, "basis", "the `BASIS` of files that do not say: actual or amortized",
		bill.ParseBasis)
	flag(cmd.Flags(), &given.Currency, "currency", "the currency `CODE` of files that do not say", bill.ParseCurrency)
	flag(cmd.Flags(), &given.DateOrder, "date-order", "the `ORDER` of dates such as 04/05/2022: dmy or mdy",
		ingest.ParseDateOrder)
	flag(cmd.Flags(), &given.DecimalMark, "decimal", "the decimal `MARK` of numbers such as 1,250: point or comma",
		ingest.ParseDecimalMark)
	flag(cmd.Flags(), &given.Encoding, "encoding",
		"the `NAME` of an encoding other than Unicode, such as windows-1252", notEmpty)
	cmd.Flags().BoolVar(&options.Again, "again", false, "read runs even if they are unchanged or were forgotten")
	out, p := a.outputFlags(cmd), a.placeFlags(cmd)
	cmd.RunE = a.run(func(ctx context.Context, sources []string) error {
		if len(sources) == 0 && p.clientID == "" {
			return usage("spend ingest needs a file, a folder or a container's URL, or --client")
		}
		return p.write(ctx, func(w *store.Writer, c settings.Client) (err error) {
			if len(sources) == 0 {
				sources = c.Exports()
				if len(sources) == 0 {
					return usage("client %s has only scopes in its sources: run spend pull --client %[1]s", c.ID)
				}
			}
			if at := slices.IndexFunc(sources, azure.IsScope); at >= 0 {
				return usage("that is a scope in Azure, and holds no files: run spend pull %s", sources[at])
			}
			options.Hints, options.Today = cmp.Or(options.Hints, c.Files.Hints()), a.today
			if options.Access, err = c.Access(a.Getenv); err != nil {
				return err
			}
			var done func()
			options.Watch, done = a.progress()
			receipt, err := ingest.Run(ctx, w, sources, options)
			done()
			if err != nil {
				return err
			}
			return cmp.Or(out.show(report.Receipt(receipt)), a.refusals(receipt))
		})
	})
	return cmd
}

// refusals logs what was refused, and gives the exit code for it.
func (a *app) refusals(r receipt.Receipt) error {
	const most = 20
	for i, refused := range r.Refused {
		if i == most && !a.logJSON {
			a.log.Error().Msgf("and %d more, which --format json lists", len(r.Refused)-most)
			break
		}
		a.log.Error().Msg(refused.Reason)
	}
	switch {
	case len(r.Refused) == 0:
		return nil
	case r.Failed():
		return exitError{code: exitFailed}
	}
	return exitError{code: exitPartial}
}
