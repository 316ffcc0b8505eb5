package testkit

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/sas"
	"golang.org/x/sync/errgroup"
)

const storageAccount = "spendtest"

// BlobServer is a running Azurite with one storage account.
type BlobServer struct {
	// URL is the account's address, such as http://127.0.0.1:4711/spendtest.
	URL string
	// Key is the account's key, made up for this server.
	Key string
	// Options are used for the server's own clients. A test that serves HTTPS sets their Transport.
	Options container.ClientOptions
}

var listening = regexp.MustCompile(`successfully listens on (https?://127\.0\.0\.1:\d+)`)

// Azurite starts a Blob server on a free loopback port, with any further flags, until the test ends.
// It takes a second or two, so let subtests share one and give each a container.
func Azurite(t testing.TB, flags ...string) *BlobServer {
	t.Helper()
	server := &BlobServer{Key: base64.StdEncoding.EncodeToString([]byte(rand.Text()))}
	cmd := exec.CommandContext(t.Context(), azuriteProgram(t), append([]string{
		"--blobHost", "127.0.0.1", "--blobPort", "0", "--inMemoryPersistence", "--disableTelemetry",
		"--skipApiVersionCheck", "--silent",
	}, flags...)...)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "AZURITE_ACCOUNTS="+storageAccount+":"+server.Key)
	output, err := cmd.StdoutPipe()
	check(t, err)
	cmd.Stderr = cmd.Stdout
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has ended by then, which kills it
	defer time.AfterFunc(3*time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	var said strings.Builder
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			server.URL = match[1] + "/" + storageAccount
			return server
		}
		said.WriteString(lines.Text() + "\n")
	}
	t.Fatalf("Azurite did not start:\n%s", &said)
	return nil
}

// azuriteProgram looks where SPEND_TEST_AZURITE says (the program or its folder), else where make puts it.
func azuriteProgram(t testing.TB) string {
	t.Helper()
	root, err := os.Getwd()
	check(t, err)
	for ; root != filepath.Dir(root); root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			break
		}
	}
	place := cmp.Or(os.Getenv("SPEND_TEST_AZURITE"), filepath.Join(root, ".tools", "node_modules", ".bin"))
	for _, candidate := range []string{filepath.Join(place, "azurite-blob"), place} {
		if program, err := exec.LookPath(candidate); err == nil {
			return program
		}
	}
	stop := t.Skipf
	if os.Getenv("CI") != "" {
		stop = t.Fatalf
	}
	stop("azurite-blob is not in %s: run `make test`, which installs Azurite 3.37.0, or set SPEND_TEST_AZURITE", place)
	return ""
}

// ConnectionString returns what az:// addresses need.
func (s *BlobServer) ConnectionString() string {
	return "AccountName=" + storageAccount + ";AccountKey=" + s.Key + ";BlobEndpoint=" + s.URL
}

// Container is a container of a BlobServer.
type Container struct {
	Name string
	// URL has no SAS.
	URL string
	// Client has the account's key.
	Client *container.Client
	key    *container.SharedKeyCredential
}

// Container makes a new container that holds the runs.
func (s *BlobServer) Container(t testing.TB, runs ...Run) Container {
	t.Helper()
	c := Container{
		Name: strings.ToLower(rand.Text()), key: must(container.NewSharedKeyCredential(storageAccount, s.Key)),
	}
	c.URL = s.URL + "/" + c.Name
	c.Client = must(container.NewClientWithSharedKeyCredential(c.URL, c.key, &s.Options))
	_, err := c.Client.Create(t.Context(), nil)
	check(t, err)
	for _, run := range runs {
		c.Put(t, run.Files())
	}
	return c
}

// Put writes blobs by name.
func (c Container) Put(t testing.TB, blobs map[string][]byte) {
	t.Helper()
	var uploads errgroup.Group
	uploads.SetLimit(8)
	for name, content := range blobs {
		uploads.Go(func() error {
			_, err := c.Client.NewBlockBlobClient(name).UploadBuffer(t.Context(), content, nil)
			return err
		})
	}
	check(t, uploads.Wait())
}

// SAS returns a query, without its question mark, that grants permissions such as "rl" for a day.
func (c Container) SAS(permissions string) string {
	values := sas.BlobSignatureValues{
		ContainerName: c.Name, Permissions: permissions, ExpiryTime: time.Now().UTC().Add(24 * time.Hour),
	}
	query := must(values.SignWithSharedKey(c.key))
	return query.Encode()
}
