package cli

import (
	"fmt"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/jedib0t/go-pretty/v6/text"

	"spend/ingest"
	"spend/report"
)

// progress keeps one line on a terminal up to date, until stop clears it. Elsewhere watch is nil.
func (a *app) progress() (watch func(ingest.Progress), stop func()) {
	width, isTerminal := terminalWidth(a.Stderr)
	if !isTerminal || a.logJSON || a.Getenv("TERM") == "dumb" {
		return nil, func() {}
	}
	if width == 0 {
		width = 80
	}
	const clearLine = "\r\x1b[K"
	var mu sync.Mutex
	var step string
	var drawn time.Time
	watch = func(p ingest.Progress) {
		mu.Lock()
		defer mu.Unlock()
		if p.Step != step && p.Size == 0 || time.Since(drawn) > 100*time.Millisecond {
			step, drawn = p.Step, time.Now()
			fmt.Fprint(a.Stderr, clearLine+text.Snip(progressLine(p), width-1, "…"))
		}
	}
	return watch, func() { fmt.Fprint(a.Stderr, clearLine) }
}

func progressLine(p ingest.Progress) string {
	if p.Size == 0 {
		return report.Plain(p.Step)
	}
	const cells = 20
	bar := text.Pad(text.RepeatAndTrim("█", int(cells*p.Read/p.Size)), cells, '░')
	return fmt.Sprintf("%s %3d%% of %s  %s", bar, 100*p.Read/p.Size, humanize.Bytes(uint64(p.Size)),
		report.Plain(p.Step))
}
