package pull

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"spend/internal/azure"
	"spend/internal/bill"
	"spend/internal/receipt"
)

func (p *puller) bookmarksPath() string { return filepath.Join(p.store.Dir(), "pulled.json") }

// bookmarks gives none if the file is lost or damaged, which costs only a longer pull.
func (p *puller) bookmarks() map[string]azure.Bookmark {
	var marks map[string]azure.Bookmark
	if text, err := os.ReadFile(p.bookmarksPath()); err != nil || json.Unmarshal(text, &marks) != nil || marks == nil {
		return map[string]azure.Bookmark{}
	}
	return marks
}

func (p *puller) fetchHistories(ctx context.Context, scopes []azure.Scope) (all []*azure.History) {
	marks := p.bookmarks()
	if p.Again || len(p.store.History()) == 0 ||
		slices.ContainsFunc(p.store.Damage(), func(d bill.Damage) bool { return d.Basis == "" }) {
		clear(marks)
	}
	for _, scope := range scopes {
		if !scope.HasRuns() {
			continue
		}
		h := &azure.History{
			Scope: scope, Today: p.Today, Bookmark: marks[scope.Key()],
			// Synapse's records need not name their workspace, so the path does.
			File: filepath.Join(p.dir, filepath.FromSlash(scope.Key()), "runs-"+p.stamp()+".json"),
			Watch: func(done, all int) {
				p.announce(fmt.Sprintf("Fetching the runs of %s (%d of %d)", scope.Name(), done, all))
			},
		}
		p.announce("Listing the runs of " + scope.Name())
		err := p.azure.Runs(ctx, h)
		if err != nil {
			p.refuse(scope, fmt.Sprintf("the run history of %s was not pulled in full: %v", scope.Name(), err))
		}
		for _, warning := range h.Warnings {
			p.warn("%s: %s", scope.Name(), warning)
		}
		if _, absent := os.Stat(h.File); absent == nil {
			p.sources = append(p.sources, h.File)
		} else if err == nil {
			p.said.Unchanged++
			if marks[scope.Key()].Day == 0 {
				p.warn("Azure lists no run of %s in the last %d days", scope.Name(), azure.HistoryDays)
			}
		}
		all = append(all, h)
	}
	return all
}

// keepBookmarks must follow the commit, and leaves out what ingest refused, so that no run is passed over.
func (p *puller) keepBookmarks(histories []*azure.History, refused []receipt.Skip) {
	if len(histories) == 0 {
		return
	}
	marks := p.bookmarks()
	for _, h := range histories {
		if h.Bookmark.Done != nil && !slices.ContainsFunc(refused, func(s receipt.Skip) bool {
			return strings.Contains(s.Location, h.Scope.Key()+"/")
		}) {
			marks[h.Scope.Key()] = h.Bookmark
		}
	}
	text, err := json.Marshal(marks)
	if err == nil {
		err = atomic.WriteFile(p.bookmarksPath(), bytes.NewReader(text))
	}
	if err != nil {
		p.warn("the next pull will fetch the same runs again: %v", err)
	}
}
