package main

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite expected output")

// TestMain puts this binary on the PATH as spend.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"spend": main}) }

// loadDemo returns the folder of the demo, which tests share and must not change.
var loadDemo = sync.OnceValues(func() (string, error) {
	program, err := exec.LookPath("spend")
	if err != nil {
		return "", err
	}
	dir := filepath.Join(filepath.Dir(program), "spend-demo") // testscript clears that folder at the end
	if said, err := exec.Command(program, "demo", dir).CombinedOutput(); err != nil {
		return "", fmt.Errorf("spend demo: %w\n%s", err, said)
	}
	return dir, nil
})

// copyOfDemo returns a demo that a test may change.
func copyOfDemo(t *testing.T) string {
	t.Helper()
	shared, err := loadDemo()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(shared)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// spend runs the program in dir and returns its stdout. It must succeed, or find something to look at.
func spend(t *testing.T, dir string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "spend", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), "SPEND_STORE=", "SPEND_CONFIG=", "AZURE_TOKEN_CREDENTIALS=EnvironmentCredential")
	stdout, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 4 {
		t.Fatalf("spend %q: %v\n%s", args, err, &stderr)
	}
	return string(stdout)
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}
