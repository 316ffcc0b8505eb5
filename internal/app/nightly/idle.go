package nightly

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"spend/analyze"
	"spend/internal/app/reportdir"
	"spend/internal/bill"
	"spend/internal/digest"
	"spend/internal/store"
)

// lastReview is what a review would say again if nothing that it reads has changed. What is told only once is not here.
type lastReview struct {
	Inputs string `json:"inputs"`
	// Until is the first day on which a commitment needs notice. It is 0 if none will.
	Until bill.Day `json:"until,omitzero"`

	Months   []digest.Month  `json:"months"`
	Budgets  []digest.Budget `json:"budgets"`
	Gaps     []digest.Gap    `json:"gaps"`
	Reports  []string        `json:"reports"`
	Warnings []string        `json:"warnings"`
}

// unlessIdle runs a review, or repeats the last one's findings where the review could only do the same.
func (v *visit) unlessIdle(s *store.Store, ledger analyze.Ledger, review func()) {
	last, restated := v.memory.Last, len(v.memory.Due) > 0
	if last != nil && !restated && len(v.entry.Failures) == 0 && (last.Until == 0 || v.Today < last.Until) &&
		last.Inputs == v.inputs(s, ledger)+v.outputs() {
		v.entry.Months = append(v.entry.Months, last.Months...)
		v.entry.Reports = append(v.entry.Reports, last.Reports...)
		v.entry.Budgets = append(v.entry.Budgets, last.Budgets...)
		v.entry.Gaps, v.openGaps = append(v.entry.Gaps, last.Gaps...), append(v.openGaps, last.Gaps...)
		v.note(last.Warnings...)
		return
	}
	inputs, gaps, warnings := v.inputs(s, ledger), len(v.openGaps), len(v.entry.Warnings)
	v.memory.Last = nil
	review()
	// Notes that were saved while the reports were written may not be in them.
	if restated || len(v.entry.Failures) > 0 || inputs != v.inputs(s, ledger) || v.client.Revision == "" {
		return
	}
	v.memory.Last = &lastReview{
		Inputs: inputs + v.outputs(), Until: v.noticeDue, Months: v.entry.Months, Gaps: v.openGaps[gaps:],
		Budgets: slices.DeleteFunc(slices.Clone(v.entry.Budgets), func(b digest.Budget) bool { return b.Complete }),
		Reports: v.entry.Reports, Warnings: v.entry.Warnings[warnings:],
	}
}

// inputs sums up all that a review reads: the program, the settings, the store, the author's files and the date.
func (v *visit) inputs(s *store.Store, ledger analyze.Ledger) string {
	sum := sha256.New()
	program, _ := os.Executable() // where it is unknown, so is its age
	for _, path := range []string{program, v.client.Template, v.client.Firm.Logo, reportdir.Finals(v.client.Store)} {
		describeFiles(sum, path, func(string) bool { return true })
	}
	describeFiles(sum, v.client.Reports, reportdir.IsInput)
	_ = json.NewEncoder(sum).Encode([]any{v.client.Revision, s.Months(), s.History()}) // the catalog holds them as JSON
	// The date matters only until it has passed the last loaded day, and then for a month's state.
	for _, c := range s.Coverage() {
		last := c.Covered.Span(c.Month).Last
		fmt.Fprintln(sum, min(v.Today, last+1), min(v.Today.Month(), c.Month+1), c.State(v.Today))
	}
	fmt.Fprintln(sum, ledger.Latest())
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// outputs sums up the reports, so that one which was deleted or edited is written again.
func (v *visit) outputs() string {
	sum := sha256.New()
	describeFiles(sum, v.client.Reports, func(path string) bool { return !strings.HasPrefix(filepath.Base(path), ".") })
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// describeFiles writes the name, size and age of a file, or of those in a folder. What is not there writes nothing.
func describeFiles(to io.Writer, root string, wanted func(path string) bool) {
	target, err := filepath.EvalSymlinks(root)
	if err != nil || root == "" {
		return
	}
	_ = filepath.WalkDir(target, func(path string, _ fs.DirEntry, _ error) error {
		if info, err := os.Stat(path); err == nil && !info.IsDir() && wanted(path) {
			fmt.Fprintln(to, path, info.Size(), info.ModTime().UnixNano())
		}
		return nil
	})
}
