//go:build trino

package trino_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/x509"
	"database/sql"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"math/big"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"spend/internal/testkit"
)

// server is a real coordinator and two workers on loopback. The coordinator runs no task on data.
// Its plain port takes any user; its TLS port wants the password or the token.
type server struct {
	dir, install    string
	port, tlsPort   int
	password, token string
	admin           *sql.DB
}

func startServer(t testing.TB) *server {
	t.Helper()
	s := &server{dir: t.TempDir(), install: os.Getenv("SPEND_TEST_TRINO"), password: rand.Text()}
	if s.install == "" {
		t.Fatal("SPEND_TEST_TRINO names no Trino: run `make test-trino`")
	}
	ports := freePorts(t, 4)
	s.port, s.tlsPort = ports[0], ports[1]
	s.writeSecrets(t)
	both := fmt.Sprintf(`node.environment=test
node.internal-address=127.0.0.1
node.bind-ip=127.0.0.1
discovery.uri=http://127.0.0.1:%d
internal-communication.shared-secret=%s
http-server.log.enabled=false
query.max-memory-per-node=450MB
memory.heap-headroom-per-node=150MB
`, s.port, rand.Text())
	s.startNode(t, "coordinator", both+fmt.Sprintf(`coordinator=true
node-scheduler.include-coordinator=false
web-ui.enabled=false
query.max-history=50
http-server.http.port=%d
http-server.https.enabled=true
http-server.https.port=%d
http-server.https.keystore.path=../server.pem
http-server.authentication.type=PASSWORD,JWT
http-server.authentication.jwt.key-file=../jwt.key
http-server.authentication.allow-insecure-over-http=true
`, s.port, s.tlsPort))
	for i, port := range ports[2:] {
		s.startNode(t, fmt.Sprint("worker", i), both+fmt.Sprintf("coordinator=false\nhttp-server.http.port=%d\n", port))
	}
	s.admin = must(sql.Open("trino", fmt.Sprintf("http://admin@127.0.0.1:%d", s.port)))
	t.Cleanup(func() { _ = s.admin.Close() })
	s.await(t, "select count(*) = 3 from system.runtime.nodes where state = 'active'")
	return s
}

// startNode runs Java itself, not Trino's launcher, so that the process that is killed is the server.
func (s *server) startNode(t testing.TB, name, config string) {
	t.Helper()
	dir, home := filepath.Join(s.dir, name), filepath.Join(s.install, "opt", "trino-server")
	for file, text := range map[string]string{
		"config.properties": config + "node.id=" + name + "\n",
		"catalog/lake.properties": "connector.name=hive\nhive.metastore=file\nhive.security=allow-all\n" +
			"hive.metastore.catalog.dir=file://" + filepath.Join(s.dir, "metastore") + "\n",
		"password-authenticator.properties": "password-authenticator.name=file\nfile.password-file=../passwords\n",
	} {
		testkit.WriteFile(t, filepath.Join(dir, "etc", file), []byte(text))
	}
	check(t, os.Mkdir(filepath.Join(dir, "plugin"), 0o777))
	for _, plugin := range []string{"hive", "password-authenticators"} {
		check(t, os.Symlink(filepath.Join(home, "plugin", plugin), filepath.Join(dir, "plugin", plugin)))
	}
	log := must(os.Create(filepath.Join(dir, "server.log")))
	cmd := exec.CommandContext(t.Context(), filepath.Join(s.install, "bin", "java"),
		"-Xmx768M", "-XX:+UseG1GC", "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256M",
		"-XX:+ExitOnOutOfMemoryError",
		"-Djdk.attach.allowAttachSelf=true", "-Dcom.sun.management.jmxremote.host=127.0.0.1",
		"-Dconfig=etc/config.properties",
		"-cp", filepath.Join(home, "lib", "*"), "io.trino.server.TrinoServer")
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
	check(t, cmd.Start())
	t.Cleanup(func() {
		_, _ = cmd.Wait(), log.Close() // the test's context has ended by then, which kills it
		if text := must(os.ReadFile(log.Name())); t.Failed() && cmd.ProcessState.Exited() {
			t.Logf("the %s stopped by itself:\n%s", name, text[max(0, len(text)-4000):])
		}
	})
}

// writeSecrets makes a certificate, a password and a token for the user ann.
func (s *server) writeSecrets(t testing.TB) {
	t.Helper()
	write := func(name string, content []byte) { testkit.WriteFile(t, filepath.Join(s.dir, name), content) }
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	about := &x509.Certificate{
		SerialNumber: big.NewInt(1), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
	}
	about.Subject.CommonName = "test"
	certificate := pem.EncodeToMemory(&pem.Block{
		Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, about, about, key.Public(), key)),
	})
	write("ca.pem", certificate)
	write("server.pem", append(pem.EncodeToMemory(&pem.Block{
		Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key)),
	}), certificate...))

	salt := []byte(rand.Text())
	write("passwords", fmt.Appendf(nil, "ann:1000:%x:%x\n", salt,
		must(pbkdf2.Key(sha1.New, s.password, salt, 1000, 20))))

	secret, encode := []byte(rand.Text()+rand.Text()), base64.RawURLEncoding.EncodeToString
	write("jwt.key", []byte(base64.StdEncoding.EncodeToString(secret)))
	claims := encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(`{"sub":"ann"}`))
	signature := hmac.New(sha256.New, secret)
	signature.Write([]byte(claims))
	s.token = claims + "." + encode(signature.Sum(nil))
}

// await repeats a query until it gives true.
func (s *server) await(t testing.TB, query string) {
	t.Helper()
	var err error
	for deadline := time.Now().Add(5 * time.Minute); time.Now().Before(deadline); time.Sleep(300 * time.Millisecond) {
		var ok bool
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		err = s.admin.QueryRowContext(ctx, query).Scan(&ok)
		cancel()
		if ok {
			return
		}
	}
	t.Fatalf("never true: %s (%v)", query, err)
}

func (s *server) address(schema string) string {
	return fmt.Sprintf("trino://ann@127.0.0.1:%d/lake/%s", s.port, schema)
}

func freePorts(t testing.TB, n int) []int {
	t.Helper()
	var ports []int
	for range n {
		listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
		defer listener.Close()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports
}
