package cli_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	kit "spend/internal/testkit"
)

func TestAFindingArrivesOnceThroughAFailedDelivery(t *testing.T) {
	t.Parallel()
	var down string
	var posts map[string]string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if channel := r.URL.Path[1:]; strings.Contains(down, channel) {
			w.WriteHeader(http.StatusGone)
		} else {
			posts[channel] += string(body)
		}
	}))
	defer server.Close()
	dir := t.TempDir()
	kit.WriteFile(t, filepath.Join(dir, "in.csv"), kit.CSV(kit.EA, kit.Daily("2022-04", kit.Line{})))
	env := map[string]string{
		"TEAMS": server.URL + "/teams?sig=hushhush", "SLACK": server.URL + "/slack?sig=hushhush",
		"SPEND_CONFIG": kit.WriteFile(t, filepath.Join(dir, "spend.toml"), []byte(`
			notify = { teams = "TEAMS", slack = "SLACK" }
			clients.alpha = { sources = ["in.csv"], budget = 20 }`)),
	}
	const finding = "April 2022 ended at $30.00, over its $20.00."
	for _, night := range []struct {
		args, down   string
		code         int
		teams, slack string
	}{
		{"--test-message", "slack", 3, "test message", ""},
		{"--today 2022-05-06", "slack", 3, finding, ""},
		{"--today 2022-05-07", "", 0, "", finding + " Found on 2022-05-06."},
		{"--today 2022-05-08", "teams slack", 0, "", ""},
	} {
		down, posts = night.down, map[string]string{}
		code, stdout, stderr := spend(t, env, strings.Fields("nightly "+night.args)...)
		if code != night.code || strings.Contains(stdout+stderr, "hushhush") {
			t.Errorf("%s: exit %d\n%s%s", night.args, code, stdout, stderr)
		}
		for channel, want := range map[string]string{"teams": night.teams, "slack": night.slack} {
			if strings.Count(posts[channel], want) != 1 { // only no post holds nothing once
				t.Errorf("%s: %s got %q, want %q once", night.args, channel, posts[channel], want)
			}
		}
	}
}
