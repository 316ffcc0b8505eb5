package main

// Each file in testdata/script is a scenario that runs the real program with `exec spend ...`.
// Beside testscript's own commands, a scenario can use:
//
//	exit CODE ARG...        run spend and expect that exit code
//	json PATH WANT          compare part of the last stdout: rows.0.cost, or rows.# for a length
//	exports FILE DIR [RUN]  write made-up exports into DIR, a closed run a month; RUN is a testkit.Run as JSON.
//	                        A line of FILE is days and a testkit.Line: 2022-04 {"Quantity":"8"}
//	                        or 2022-04-01..2022-04-09 {}
//	demo                    set $DEMO and $SPEND_STORE to the loaded demo, which scenarios share and must not change
//	azurite DIR             put DIR in a container; set $CONTAINER, $CONTAINER_URL, $SAS and the connection string
//
// go test ./cmd/spend -update rewrites the files that cmp compares with.

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"spend/internal/testkit"
)

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: *update, RequireExplicitExec: true, RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("AZURE_TOKEN_CREDENTIALS", "EnvironmentCredential")
			env.Values[testKey{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exit":    command(1, exit),
			"json":    command(2, jsonPart),
			"exports": command(2, exports),
			"demo": command(0, func(ts *testscript.TestScript, _ []string) {
				dir, err := loadDemo()
				ts.Check(err)
				ts.Setenv("DEMO", dir)
				ts.Setenv("SPEND_STORE", filepath.Join(dir, ".spend"))
			}),
			"azurite": command(1, azurite),
		},
	})
}

func command(least int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < least {
			ts.Fatalf("this command takes %d arguments or more, and no !", least)
		}
		run(ts, args)
	}
}

func exit(ts *testscript.TestScript, args []string) {
	err, code := ts.Exec("spend", args[1:]...), 0
	if ended, ok := errors.AsType[*exec.ExitError](err); ok {
		err, code = nil, ended.ExitCode()
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func jsonPart(ts *testscript.TestScript, args []string) {
	var value any
	decoder := json.NewDecoder(strings.NewReader(ts.ReadFile("stdout")))
	decoder.UseNumber()
	ts.Check(decoder.Decode(&value))
	for step := range strings.SplitSeq(args[0], ".") {
		found := false
		switch within := value.(type) {
		case map[string]any:
			value, found = within[step]
		case []any:
			if i, err := strconv.Atoi(step); err == nil && i < len(within) {
				value, found = within[i], true
			} else if step == "#" {
				value, found = len(within), true
			}
		}
		if !found {
			ts.Fatalf("%s: there is no %q", args[0], step)
		}
	}
	if got := strings.Replace(fmt.Sprint(value), "<nil>", "null", 1); got != args[1] {
		ts.Fatalf("%s is %s, want %s", args[0], got, args[1])
	}
}

func exports(ts *testscript.TestScript, args []string) {
	decode := func(text string, into any) {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.DisallowUnknownFields()
		ts.Check(decoder.Decode(into))
	}
	var lines []testkit.Line
	for text := range strings.Lines(strings.TrimSpace(ts.ReadFile(args[0]))) {
		var line testkit.Line
		days, fields, _ := strings.Cut(text, " ")
		decode(fields, &line)
		if first, last, isRange := strings.Cut(days, ".."); isRange {
			lines = append(lines, testkit.Between(first, last, line)...)
		} else if len(days) == len("2022-04") {
			lines = append(lines, testkit.Daily(days, line)...)
		} else {
			lines = append(lines, testkit.On(days, line)...)
		}
	}
	for _, run := range testkit.Closed(lines) {
		decode(append(args, "{}")[2], &run)
		for name, content := range run.Files() {
			path := filepath.Join(ts.MkAbs(args[1]), name)
			ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
			ts.Check(os.WriteFile(path, content, 0o666))
		}
	}
}

func azurite(ts *testscript.TestScript, args []string) {
	t, files := ts.Value(testKey{}).(testing.TB), map[string][]byte{}
	root := os.DirFS(ts.MkAbs(args[0]))
	ts.Check(fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(root, name)
		}
		return err
	}))
	server := testkit.Azurite(t)
	container := server.Container(t)
	container.Put(t, files)
	ts.Setenv("CONTAINER", container.Name)
	ts.Setenv("CONTAINER_URL", container.URL)
	ts.Setenv("SAS", container.SAS("rl"))
	ts.Setenv("AZURE_STORAGE_CONNECTION_STRING", server.ConnectionString())
}

type testKey struct{}
