package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	kit "spend/internal/testkit"
)

func TestADamagedMemoryCostsANote(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	exports := kit.Exports(t, kit.Run{Lines: kit.Between("2022-04-01", "2022-04-20")}) // a gap that is told once
	env := map[string]string{"SPEND_CONFIG": kit.WriteFile(t, filepath.Join(dir, "spend.toml"),
		fmt.Appendf(nil, "[clients.a]\nsources = ['%s']", exports))}
	freeze(t, filepath.Join(dir, "reports/a"), true)
	for content, noted := range map[string]bool{"": true, `{"told": {"gap`: true, `{"told": null}`: false} {
		kit.WriteFile(t, filepath.Join(dir, "stores/a/nightly.json"), []byte(content))
		code, stdout, stderr := spend(t, env, "nightly", "--today", "2022-05-06", "--format", "csv")
		if code != 4 || strings.Contains(stdout, "starts afresh") != noted {
			t.Errorf("%q: exit %d\n%s%s", content, code, stdout, stderr)
		}
	}
	if code, stdout, _ := spend(t, env, "nightly", "--today", "2022-05-07"); code != 0 {
		t.Errorf("the next night: exit %d\n%s", code, stdout)
	}
}

func TestAServerThatDripsCostsOneClient(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			fmt.Fprint(w, " ")
			_ = http.NewResponseController(w).Flush()
			time.Sleep(50 * time.Millisecond)
		}
	}))
	defer server.Close()
	dir := t.TempDir()
	env := map[string]string{"SAS": "sv=2022-11-02&sig=made-up"}
	env["SPEND_CONFIG"] = kit.WriteFile(t, filepath.Join(dir, "spend.toml"), fmt.Appendf(nil, `[clients]
		a = { sources = ["%s/account/exports"], sas_env = "SAS" }
		b = { sources = ['%s'] }`, server.URL, kit.Exports(t, kit.Run{Lines: kit.On("2022-04-30")})))
	code, stdout, stderr := spend(t, env, "nightly", "--today", "2022-05-06", "--timeout", "15s", "--format", "json")
	if code != 3 || !slices.Equal(slices.Compact(findingsOf(t, stdout)), []string{"a failed"}) ||
		!strings.Contains(stdout, "stopped after 15s") {
		t.Errorf("exit %d\n%s%s", code, stdout, stderr)
	}
	if _, err := os.Stat(filepath.Join(dir, "reports/b/2022-04.md")); err != nil {
		t.Error(err)
	}
}
