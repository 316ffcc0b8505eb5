package notify_test

import (
	"bytes"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"spend/internal/app/notify"
	"spend/internal/app/settings"
	kit "spend/internal/testkit"
)

func freeAddress(t *testing.T) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// trustLoopback writes a certificate for 127.0.0.1 and its key, and makes this process trust it.
func trustLoopback(t *testing.T) (certificate, key string) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	private, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	write := func(kind string, der []byte) string {
		return kit.WriteFile(t, filepath.Join(t.TempDir(), "pem"),
			pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	certificate = write("CERTIFICATE", server.Certificate().Raw)
	t.Setenv("SSL_CERT_FILE", certificate)
	return certificate, write("PRIVATE KEY", private)
}

// mailpit starts a server that requires STARTTLS and a password. get reads its API.
func mailpit(t *testing.T) (smtp string, get func(path string, into any) error) {
	program, _ := filepath.Abs("../../../.tools/mailpit/bin/mailpit")
	if _, err := os.Stat(program); os.Getenv("CI") == "" && (err != nil || runtime.GOOS != "linux") {
		t.Skip("needs Linux and Mailpit: run scripts/install-mailpit.sh .tools/mailpit")
	}
	smtp, web := freeAddress(t), freeAddress(t)
	certificate, key := trustLoopback(t)
	cmd := exec.CommandContext(t.Context(), program, "--disable-version-check", "--smtp-disable-rdns",
		"--smtp", smtp, "--listen", web, "--database", filepath.Join(t.TempDir(), "mail.db"),
		"--smtp-tls-cert", certificate, "--smtp-tls-key", key, "--smtp-require-starttls")
	cmd.Env = []string{"MP_SMTP_AUTH=spend@example.com:right-password"}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has ended by then, which kills it
	get = func(path string, into any) error {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+web+"/api/v1/"+path, nil)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		return json.NewDecoder(response.Body).Decode(into)
	}
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(50 * time.Millisecond) {
		if conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", smtp); err == nil &&
			conn.Close() == nil && get("messages", new(any)) == nil {
			return smtp, get
		}
	}
	t.Fatal("Mailpit did not start")
	return "", nil
}

func TestMailReachesARealServerWithItsReports(t *testing.T) {
	smtp, get := mailpit(t)
	dir := t.TempDir()
	m := notify.Message{Title: "Night of 2022-05-06", Clients: []notify.Section{{
		ID: "alpha", Name: "Ålpha\r\nBcc: other@example.com", Lines: []string{"Anomaly: <b>€900</b>."},
		Reports: []string{
			kit.WriteFile(t, filepath.Join(dir, "2022-04.html"), []byte("<p>April")),
			kit.WriteFile(t, filepath.Join(dir, "2022-03.html"), bytes.Repeat([]byte("x"), 6_000_000)),
		},
	}}}
	send := func(password string) error {
		_, err := notify.Channels(settings.Notify{Mail: &settings.Mail{
			Server: smtp, From: "Spend <spend@example.com>", To: []string{"a@example.com", "b@example.com"},
			PasswordEnv: "P", AttachReports: true,
		}}, func(string) string { return password })[0].Send(t.Context(), m)
		return err
	}
	if said := fmt.Sprint(send("wrong-password")); !strings.Contains(said, "535") || strings.Contains(said, "wrong-") {
		t.Errorf("a wrong password gave %s", said)
	}
	if err := send("right-password"); err != nil {
		t.Fatal(err)
	}
	var got struct {
		Subject, Text, HTML string
		To, Bcc             []struct{ Address string }
		Attachments         []struct {
			FileName string
			Size     int
		}
	}
	if err := get("message/latest", &got); err != nil {
		t.Fatal(err)
	}
	got.Text = strings.Join(strings.Fields(got.Text), " ")
	const want = "{Night of 2022-05-06 Ålpha Bcc: other@example.com • Anomaly: <b>€900</b>. " +
		"Not attached, as too large or unreadable: alpha-2022-03.html.  " +
		"[{a@example.com} {b@example.com}] [] [{alpha-2022-04.html 8}]}"
	if fmt.Sprint(got) != want {
		t.Errorf("got  %v\nwant %s", got, want)
	}
}
