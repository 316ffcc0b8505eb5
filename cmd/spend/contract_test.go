package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"spend/internal/app/cli"
)

// contractFile lists what users' scripts may rely on. -update only ever adds to it.
// Exit codes are pinned in testdata/script/exit_codes.txtar, and settings in internal/app/settings.
const contractFile = "testdata/contract.txt"

func TestContract(t *testing.T) {
	t.Parallel()
	dir := copyOfDemo(t)
	keepsPromises(t, contractFile, slices.Concat(flagsOffered(), columnsOffered(t, dir), fieldsOffered(t, dir)))
}

// keepsPromises requires that all that the file lists is still offered, and that all that is offered is listed.
func keepsPromises(t *testing.T, file string, offered []string) {
	t.Helper()
	pinned := strings.FieldsFunc(read(t, file), func(r rune) bool { return r == '\n' })
	for _, promise := range pinned {
		if !slices.Contains(offered, promise) {
			t.Errorf("gone, which breaks users' scripts or programs: %s", promise)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(pinned, offered))))
	if *update {
		write(t, file, strings.Join(all, "\n")+"\n")
	} else if added := slices.DeleteFunc(all, func(p string) bool {
		return slices.Contains(pinned, p)
	}); len(added) > 0 {
		t.Errorf("new, and for good once released; pin with -update:\n%s", strings.Join(added, "\n"))
	}
}

func flagsOffered() (all []string) {
	root := cli.Commands("")
	for _, cmd := range append(root.Commands(), root) {
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			all = append(all, fmt.Sprintf("flag %s --%s", cmd.Name(), f.Name))
		})
	}
	return all
}

func columnsOffered(t *testing.T, dir string) (all []string) {
	for _, view := range []string{"costs", "amortized_costs", "activity_runs"} {
		described := spend(t, dir, "sql", "--format", "csv",
			"select column_name || ' ' || replace(column_type, ',', '') from (describe "+view+")")
		for _, column := range strings.Split(strings.TrimSpace(described), "\n")[1:] {
			all = append(all, "view "+view+" "+column)
		}
	}
	return all
}

func fieldsOffered(t *testing.T, dir string) (all []string) {
	write(t, filepath.Join(dir, "spend.toml"),
		"[clients.demo]\nsources = [\"exports\"]\nstore = \"second\"\nbudget = 100\n")
	for _, line := range []string{
		"top --month 2022-04", "top --around 2022-05-16", "trend", "anomalies --month 2022-04", "forecast", "status",
		"allocate --month 2022-04", "forecast --year --months 2",
		"pipelines --month 2022-04 --by caller", "pipelines --month 2022-04 --by trigger",
		"pipelines --month 2022-04 --by table",
		"pipelines --month 2022-04", "pipelines --month 2022-04 --by activity", "advise --month 2022-04",
		"commitments --month 2022-04", "savings --month 2022-04",
		"estimate factory-after-swap --vs factory --month 2022-04", "report --month 2022-04",
		"ingest exports --store second", "publish lake --store second", "nightly", "portfolio",
		"forget --month 2021-11", "prune --keep 6 --yes",
	} {
		args := words(line)
		var value any
		if err := json.Unmarshal([]byte(spend(t, dir, append(args, "--format", "json", "--today", "2022-06-30")...)),
			&value); err != nil {
			t.Fatalf("spend %s: %v", line, err)
		}
		all = append(all, fields("json "+args[0]+" ", value)...)
	}
	return all
}

// fields lists the path and type of everything in a JSON value but its nulls.
func fields(path string, value any) (all []string) {
	switch v := value.(type) {
	case nil:
	case map[string]any:
		for name, member := range v {
			all = append(all, fields(path+"."+name, member)...)
		}
	case []any:
		all = append(all, path+" list")
		for _, member := range v {
			all = append(all, fields(path+"[]", member)...)
		}
	case float64:
		all = append(all, path+" number")
	default:
		all = append(all, fmt.Sprintf("%s %T", path, v))
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}
