package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"spend/analyze"
	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/internal/store"
	"spend/internal/words"
	"spend/report"
)

// The formats that only sql has.
const (
	parquetFormat report.Format = "parquet"
	arrowFormat   report.Format = "arrow"
)

// terminalRows is how much of a table a terminal gets unasked.
const terminalRows = 100

func (a *app) sqlCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sql [QUERY]",
		Short: "Run one query that reads",
		Long: `Run one query that only reads. With no QUERY, or with -, it comes from stdin. Nothing is rounded.

The views costs (actual) and amortized_costs have a row per exported line; activity_runs has
one per run. "describe costs" lists the columns. Group by currency if a store holds several.`,
		Example: `  spend sql "select family, currency, sum(cost) from costs group by all order by 3 desc"
  spend sql "select tags['team'] as team, sum(cost) from costs group by 1" --format csv
  spend sql --file question.sql --out answer.xlsx`,
		Args: arguments(0, 1, "one query, in quotes"),
	}
	var file, path string
	out := &output{app: a}
	flag(cmd.Flags(), &file, "file", "read the query from `FILE`", notEmpty)
	flag(cmd.Flags(), &path, "out", "write to `FILE`, whose ending gives the default format", notEmpty)
	flag(cmd.Flags(), &out.format, "format",
		"`FORMAT` is table, markdown, csv, json, xlsx, parquet or arrow (default table)",
		parseSQLFormat)
	complete(cmd, "format", "table", "markdown", "csv", "json", "xlsx", "parquet", "arrow")
	limit := 0
	flag(cmd.Flags(), &limit, "limit",
		fmt.Sprintf("give `N` rows; 0 gives all (default all, but %d of a table on a terminal)", terminalRows),
		atLeast(0))
	from := a.engineFlags(cmd)
	cmd.RunE = a.run(func(ctx context.Context, args []string) error {
		query, err := a.readQuery(args, file)
		if err != nil {
			return err
		}
		_, onTerminal := terminalWidth(a.Stdout)
		onTerminal = onTerminal && path == ""
		if out.format, err = sqlFormat(out.format, path, onTerminal); err != nil {
			return err
		}
		switch {
		case limit > 0 && isColumnar(out.format):
			return usage("--limit does not go with %s: end the query with limit %d", out.format, limit)
		case onTerminal && out.format == report.Terminal && !cmd.Flags().Changed("limit"):
			limit = terminalRows
		}
		return from.open(ctx, nil, func(e engine, c settings.Client) error {
			if len(e.Coverage()) == 0 {
				a.warn([]string{a.errEmpty(c).Error()})
			}
			own := c.Ask(analyze.Question{})
			e.FollowAliases(own.TagAliases)
			e.FollowTeams(own.Teams)
			if s, isStore := e.(*store.Store); isStore && len(s.Unpriced()) > 0 {
				a.log.Warn().Msgf("cost is null where the export gives no retail price: %s",
					bill.NameUnpriced(s.Unpriced()))
			}
			if path == "" {
				return a.answer(ctx, e, query, limit, a.Stdout, out.style())
			}
			return writeFile(path, c.Loader().Store, func(w io.Writer) error {
				return a.answer(ctx, e, query, limit, w, report.Style{Format: out.format})
			})
		})
	})
	return cmd
}

func isColumnar(f report.Format) bool { return f == parquetFormat || f == arrowFormat }

// sqlFormat settles the format from the flag, which may be empty, and from where the answer goes.
func sqlFormat(given report.Format, path string, onTerminal bool) (report.Format, error) {
	ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	named, _ := parseSQLFormat(ending) // any other ending gets a table
	format := cmp.Or(given, named, report.Terminal)
	switch {
	case slices.Contains([]string{"xls", "xlsm", "xlsb", "ods"}, ending):
		return "", usage("spend does not write .%s: end the file's name in .xlsx or .csv", ending)
	case named == report.Workbook && format != named:
		return "", usage("%s would not be a workbook with --format %s: leave that out, or change the file's ending",
			path,
			format)
	case onTerminal && (isColumnar(format) || format == report.Workbook):
		return "", usage("%s is not for a terminal: add --out FILE", format)
	}
	return format, nil
}

func parseSQLFormat(text string) (report.Format, error) {
	if f := report.Format(strings.ToLower(text)); isColumnar(f) || f == report.Workbook {
		return f, nil
	}
	f, err := report.ParseFormat(text)
	if err != nil {
		err = fmt.Errorf("%q is not a format: use table, markdown, csv, json, xlsx, parquet or arrow", text)
	}
	return f, err
}

func (a *app) readQuery(args []string, file string) (string, error) {
	in := a.Stdin
	switch stdin, _ := in.(io.Writer); {
	case file != "" && len(args) > 0:
		return "", usage("give a query or --file, not both")
	case file != "" && file != "-":
		opened, err := os.Open(file)
		if err != nil {
			return "", err
		}
		defer opened.Close()
		in = opened
	case len(args) > 0 && args[0] != "-":
		in = strings.NewReader(args[0])
	case len(args) == 0:
		if _, isTerminal := terminalWidth(stdin); isTerminal {
			in = strings.NewReader("")
		}
	}
	text, err := io.ReadAll(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	if err == nil && strings.TrimSpace(string(text)) == "" {
		err = usage(`spend sql needs a query, such as "select meter, sum(cost) from costs group by meter"`)
	}
	return string(text), err
}

func (a *app) answer(ctx context.Context, e engine, query string, limit int, w io.Writer, style report.Style) error {
	if !isColumnar(style.Format) {
		result, err := e.Answer(ctx, query)
		if err != nil {
			return err
		}
		cut := false
		if limit > 0 {
			result = result.First(limit, func() { cut = true })
		}
		err = report.WriteAnswer(w, result, style)
		if cut {
			a.log.Warn().Msgf("the answer goes on after %s: --limit 0 gives all of it", words.Count(limit, "row"))
		}
		return err
	}
	s, isLocal := e.(*store.Store)
	switch {
	case !isLocal:
		return fmt.Errorf("%s needs a local store: on a cluster, use csv or json, or read the lake's own Parquet",
			style.Format)
	case style.Format == arrowFormat:
		return s.WriteArrow(ctx, query, w)
	}
	return s.WriteParquet(ctx, query, w)
}

// writeFile replaces path only once write has succeeded, and never touches the store.
func writeFile(path, storeDir string, write func(io.Writer) error) error {
	from, _ := filepath.Abs(storeDir)
	to, _ := filepath.Abs(path)
	if inside, err := filepath.Rel(from, to); err == nil && storeDir != "" && filepath.IsLocal(inside) {
		return usage("%s is inside the store: write it somewhere else", path)
	}
	r, w := io.Pipe()
	written := make(chan error)
	go func() {
		err := write(w)
		w.CloseWithError(err)
		written <- err
	}()
	saved := atomic.WriteFile(path, r)
	r.CloseWithError(errNotSaved)
	if err := <-written; err != nil && !errors.Is(err, errNotSaved) {
		return err
	}
	return saved
}

var errNotSaved = errors.New("the file could not be saved")
