package cli_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	kit "spend/internal/testkit"
)

func TestTopGivesTheCommandThatFetchesADriversRuns(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	env := map[string]string{"SPEND_STORE": filepath.Join(dir, "store")}
	spend(t, env, "ingest", kit.WriteFile(t, filepath.Join(dir, "in.csv"), kit.CSV(kit.EA,
		slices.Concat(kit.Daily("2022-03", kit.Line{}), kit.Daily("2022-04", kit.Line{Quantity: "400"})))))
	_, stdout, stderr := spend(t, env, "top", "--month", "2022-04")
	if want := "  spend pull " + strings.ToLower(kit.Factory("adf-main")) + "\n"; !strings.Contains(stdout, want) {
		t.Errorf("%q is not on one line of:\n%s%s", want, stdout, stderr)
	}
}
