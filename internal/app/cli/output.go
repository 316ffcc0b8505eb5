package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"spend/report"
)

// output is a command's --format.
type output struct {
	app    *app
	format report.Format
}

func (a *app) outputFlags(cmd *cobra.Command) *output {
	o := &output{a, report.Terminal}
	flag(cmd.Flags(), &o.format, "format", "`FORMAT` is table, markdown, csv or json (default table)",
		report.ParseFormat)
	complete(cmd, "format", "table", "markdown", "csv", "json")
	return o
}

func (o *output) style() report.Style {
	const least = 40
	style := report.Style{Format: o.format, Color: o.app.colors(o.app.Stdout)}
	if width, ok := terminalWidth(o.app.Stdout); ok && width >= least {
		style.Width = width
	}
	return style
}

// show writes a result to stdout and its warnings to stderr, last so that they stay on screen.
func (o *output) show(r report.Result) error {
	err := report.Write(o.app.Stdout, r, o.style())
	o.app.warn(r.Warnings)
	return err
}

func (a *app) warn(warnings []string) {
	for _, warning := range warnings {
		a.log.Warn().Msg(warning)
	}
}

func terminalWidth(w io.Writer) (width int, isTerminal bool) {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0, false
	}
	width, _, _ = term.GetSize(int(file.Fd()))
	return width, true
}

func (a *app) colors(w io.Writer) bool {
	_, isTerminal := terminalWidth(w)
	return isTerminal && a.Getenv("NO_COLOR") == "" && a.Getenv("TERM") != "dumb"
}

func (a *app) logger() zerolog.Logger {
	if a.logJSON {
		return zerolog.New(a.Stderr).With().Timestamp().Logger()
	}
	return zerolog.New(zerolog.ConsoleWriter{
		Out: a.Stderr, NoColor: true,
		PartsOrder:    []string{zerolog.LevelFieldName, zerolog.MessageFieldName},
		FieldsExclude: []string{"exit", "client"},
		FormatLevel: func(level any) string {
			return map[any]string{zerolog.LevelWarnValue: "warning:", zerolog.LevelErrorValue: "error:"}[level]
		},
		FormatMessage: func(message any) string {
			lines := strings.Split(strings.TrimSpace(fmt.Sprint(message)), "\n")
			for i, line := range lines {
				lines[i] = report.Plain(line)
			}
			return strings.Join(lines, "\n  ")
		},
	})
}
