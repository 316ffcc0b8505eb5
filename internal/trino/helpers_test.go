package trino_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"spend/internal/app/cli"
)

// outcome is how a command ended.
type outcome struct {
	code           int
	stdout, stderr string
}

// run runs the command line with nothing but env for an environment.
func run(ctx context.Context, env map[string]string, args ...string) outcome {
	var stdout, stderr strings.Builder
	code := cli.Main(ctx, args, cli.Env{
		Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: &stderr,
		Getenv: func(name string) string { return env[name] },
		Now:    func() time.Time { return time.Date(2022, 6, 24, 12, 0, 0, 0, time.UTC) },
	})
	return outcome{code, stdout.String(), stderr.String()}
}

// fails checks the exit code and message of a command that must print no figure.
func (o outcome) fails(t *testing.T, code int, message string) {
	t.Helper()
	if o.code != code || o.stdout != "" || !strings.Contains(o.stderr, message) {
		t.Errorf("got %+v\nwant exit code %d and %q", o, code, message)
	}
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %s\nwant it to hold %q", got, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
