package cli_test

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"spend/internal/app/cli"
	kit "spend/internal/testkit"
)

// TestMain lets the test binary stand in for a spend that can be killed.
func TestMain(m *testing.M) {
	if os.Getenv("SPEND_TEST_PROCESS") != "" {
		os.Exit(cli.Main(context.Background(), os.Args[1:], quietEnv(os.Stderr)))
	}
	m.Run()
}

func quietEnv(stderr io.Writer) cli.Env {
	return cli.Env{Stdout: io.Discard, Stderr: stderr, Now: time.Now, Getenv: func(string) string { return "" }}
}

func process(t *testing.T, command ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Env = append(os.Environ(), "SPEND_TEST_PROCESS=1")
	return cmd
}

// aprilStore holds 30 dollars in one file.
func aprilStore(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "store")
	kit.Load(t, dir, kit.Exports(t, kit.Run{Lines: kit.Daily("2022-04")}))
	return dir
}

func wantTotal(t *testing.T, store, want string) {
	t.Helper()
	code, stdout, stderr := spend(t, nil, "sql", "--store", store, "--format", "csv",
		"select sum(cost)::int as total from costs")
	if got := strings.Fields(stdout); code != 0 || got[1] != want {
		t.Fatalf("the store holds %s, want %s\n%s", got, want, stderr)
	}
}

// wantFiles counts the data files, staged ones among them.
func wantFiles(t *testing.T, store string, want int) {
	t.Helper()
	if files, _ := filepath.Glob(filepath.Join(store, "*", "*")); len(files) != want {
		t.Errorf("the store has the files %q, want %d", files, want)
	}
}

// stalling is a container with May and March in it. May is newer, so it is read first; March waits for resume.
func stalling(t *testing.T) (source string, resume func()) {
	blobs := map[string][]byte{
		"march.csv": kit.CSV(kit.EA, kit.Daily("2022-03")), "may.csv": kit.CSV(kit.EA, kit.Daily("2022-05")),
	}
	resumed, resume := context.WithCancel(t.Context())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := filepath.Base(r.URL.Path)
		if name == "march.csv" {
			<-resumed.Done()
		}
		if content, found := blobs[name]; found {
			_, _ = w.Write(content)
			return
		}
		fmt.Fprint(w, "<EnumerationResults><Blobs>")
		for name, day := range map[string]string{"march.csv": "Wed, 01", "may.csv": "Thu, 02"} {
			fmt.Fprintf(w, "<Blob><Name>%s</Name><Properties><Etag>1</Etag><Content-Length>%d</Content-Length>"+
				"<Last-Modified>%s Jun 2022 00:00:00 GMT</Last-Modified></Properties></Blob>", name,
				len(blobs[name]), day)
		}
		fmt.Fprint(w, "</Blobs></EnumerationResults>")
	}))
	t.Cleanup(server.Close)
	return server.URL + "/account/costs?sig=made-up", resume
}

// awaitMay returns when an ingest has written May's lines, which it has yet to commit.
func awaitMay(t *testing.T, store string) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if files, _ := filepath.Glob(filepath.Join(store, ".staging", "2022-05-*")); len(files) > 0 {
			return
		}
	}
	t.Fatal("the ingest never wrote May")
}

// messages passes on each thing that a command says.
type messages chan string

func (m messages) Write(text []byte) (int, error) {
	m <- string(text)
	return len(text), nil
}

func start(ctx context.Context, args ...string) (said messages, code chan int) {
	said, code = make(messages, 100), make(chan int, 1)
	go func() {
		code <- cli.Main(ctx, args, quietEnv(said))
		close(said)
	}()
	return said, code
}

func TestAnInterruptedIngestExits130AndLeavesNothing(t *testing.T) {
	store := aprilStore(t)
	source, _ := stalling(t)
	ctx, interrupt := context.WithCancel(t.Context())
	said, code := start(ctx, "ingest", "--store", store, source)
	awaitMay(t, store)
	interrupt()
	if code, message := <-code, <-said; code != 130 || !strings.Contains(message, "interrupted") {
		t.Errorf("exit %d: %s", code, message)
	}
	wantTotal(t, store, "30")
	wantFiles(t, store, 1)
}

func TestReadersGoOnDuringAnIngestAndASecondWriterOutlivesItsKill(t *testing.T) {
	store := aprilStore(t)
	source, resume := stalling(t)
	first := process(t, os.Args[0], "ingest", "--store", store, source)
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	awaitMay(t, store)
	wantTotal(t, store, "30")

	said, code := start(t.Context(), "ingest", "--store", store, source)
	if message := <-said; !strings.Contains(message, fmt.Sprintf("held by process %d,", first.Process.Pid)) {
		t.Errorf("the second writer said %q", message)
	}
	if err := first.Process.Kill(); err != nil || first.Wait() == nil {
		t.Fatalf("the first writer was not killed: %v", err)
	}
	wantTotal(t, store, "30")
	resume()
	if code := <-code; code != 0 {
		t.Fatalf("exit %d: %s", code, <-said)
	}
	wantTotal(t, store, "92")
	wantFiles(t, store, 3)
}

// A limit on the size of files stands in for a full disk, and fails each kind of write in turn.
func TestAFullDiskLeavesTheStoreAsItWas(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it has no limit on the size of files")
	}
	noise, tag := rand.NewChaCha8([32]byte{}), make([]byte, 100_000)
	_, _ = noise.Read(tag) // it never fails
	large := kit.Run{Lines: kit.Daily("2022-04", kit.Line{Cost: "2"}), Submitted: "2022-05-20"}
	small := kit.Exports(t, large)
	large.Lines[0].Tags = map[string]string{"noise": hex.EncodeToString(tag)}
	for name, test := range map[string]struct{ blocks, source string }{
		"nothing fits":           {"0", small},
		"the lines do not fit":   {"64", kit.Exports(t, large)},
		"the catalog cannot fit": {"64", small},
	} {
		t.Run(name, func(t *testing.T) {
			store := aprilStore(t)
			cmd := process(t, "sh", "-c", `trap "" XFSZ; ulimit -f "$0"; exec "$@"`, test.blocks, os.Args[0], "ingest",
				"--store", store, test.source)
			said, _ := cmd.CombinedOutput()
			if cmd.ProcessState.ExitCode() != 1 || !bytes.Contains(said, []byte("stays as it was")) ||
				!bytes.Contains(bytes.ToLower(said), []byte("file too large")) {
				t.Errorf("%s: %s", cmd.ProcessState, said)
			}
			t.Log(string(said))
			wantTotal(t, store, "30")
			wantFiles(t, store, 1)
			kit.Load(t, store, test.source)
			wantTotal(t, store, "60")
		})
	}
}
