package ingest_test

import (
	"bytes"
	"context"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	azblob "github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/sas"

	"spend/ingest"
	"spend/internal/blob"
	kit "spend/internal/testkit"
)

const firstPart = "/part_0_0001.csv"

func TestBlobStorage(t *testing.T) {
	t.Parallel()
	server := kit.Azurite(t)
	for name, test := range map[string]func(*client, *kit.BlobServer){
		"only the winning run is fetched, once": fetchesOnlyTheWinner,
		"a prefix is a folder":                  prefixIsAFolder,
		"a blob overwritten in place":           overwrittenBlob,
		"an archived blob":                      archivedBlob,
		"refusals name what is missing":         refusalsNameTheRemedy,
		"a SAS for one blob":                    oneBlob,
		"no secret is shown or stored":          keepsSecrets,
	} {
		t.Run(name, func(t *testing.T) {
			c := newClient(t)
			c.options.Access.ConnectionString = blob.Secret(server.ConnectionString())
			test(c, server)
		})
	}
	t.Run("network faults", func(t *testing.T) { networkFaults(t, server) })
}

func fetchesOnlyTheWinner(c *client, server *kit.BlobServer) {
	p := c.through(server.Container(c, april(1, 6), april(2, 7), april(3, 8)), "", func(*http.Response, int) {})
	c.load(p.source)
	equal(c, c.load(p.source).Unchanged, 3)
	c.holds("2022-04 90.00")
	equal(c, [2]int{len(p.asked(".csv")), len(p.asked(".json"))}, [2]int{1, 3})
}

func prefixIsAFolder(c *client, server *kit.BlobServer) {
	container := server.Container(c)
	container.Put(c, map[string][]byte{
		"acme":                    nil, // how a hierarchical namespace lists a folder
		"acme/März 100% #1+2.csv": kit.CSV(kit.EA, kit.Daily("2022-03")),
		"acme-labs/april.csv":     kit.CSV(kit.EA, kit.Daily("2022-04")),
	})
	c.load("az://" + container.Name + "/acme")
	c.holds("2022-03 31.00")
	c.refused(c.try("az://"+container.Name+"/acm"), "holds no files")
}

func overwrittenBlob(c *client, server *kit.BlobServer) {
	container := server.Container(c)
	for _, cost := range []string{"1", "2"} { // of one size, and maybe in one second
		container.Put(c, map[string][]byte{"april.csv": kit.CSV(kit.EA, kit.Daily("2022-04", kit.Line{Cost: cost}))})
		c.load("az://" + container.Name)
	}
	c.holds("2022-04 60.00")
}

func archivedBlob(c *client, server *kit.BlobServer) {
	container := server.Container(c, april(1, 6), april(2, 9))
	moveTo := func(tier azblob.AccessTier) {
		_, err := container.Client.NewBlobClient(april(2, 9).Folder()+firstPart).SetTier(c.Context(), tier, nil)
		c.must(err)
	}
	moveTo(azblob.AccessTierArchive)
	c.refused(c.try("az://"+container.Name), firstPart, "rehydrate")
	c.holds("2022-04 30.00")
	moveTo(azblob.AccessTierHot)
	c.load("az://" + container.Name)
	c.holds("2022-04 60.00")
}

func refusalsNameTheRemedy(c *client, server *kit.BlobServer) {
	container := server.Container(c, april(1, 6))
	c.refused(c.try(container.URL+"?"+container.SAS("r")), "403", "read and list permission", "has sp=r;")
	c.refused(c.try(container.URL+"?"+container.SAS("l")), "403", "manifest.json", "has sp=l;")
	c.refused(c.try(container.URL+"?sv=2022-11-02"), "put the URL in quotes")
	c.refused(c.try("az://nowhere"), "no such container")
	c.options.Access.ConnectionString = blob.Secret(strings.Replace(server.ConnectionString(), server.Key,
		"b2xkIGtleQ==", 1))
	c.refused(c.try("az://"+container.Name), "403", "key in the connection string")
}

func oneBlob(c *client, server *kit.BlobServer) {
	container := server.Container(c, with(april(1, 6), func(r *kit.Run) { r.Parts = 2 }))
	container.Put(c, map[string][]byte{"march.csv": kit.CSV(kit.EA, kit.Daily("2022-03"))})
	signed := func(name string) string {
		address, err := container.Client.NewBlobClient(name).GetSASURL(sas.BlobPermissions{Read: true},
			time.Now().Add(time.Hour), nil)
		c.must(err)
		return address
	}
	c.load(signed("march.csv"))
	c.refused(c.try(signed(april(1, 6).Folder()+firstPart)), "on the container") // one part is not the month
	c.holds("2022-03 31.00")
}

func keepsSecrets(c *client, server *kit.BlobServer) {
	container := server.Container(c, april(1, 6))
	container.Put(c, map[string][]byte{"bad.csv": []byte("Date,MeterId,Cost\nsoon,a,1\n")})
	token := container.SAS("rl")
	query, err := url.ParseQuery(token)
	c.must(err)
	var shown bytes.Buffer
	c.options.Watch = func(p ingest.Progress) { shown.WriteString(p.Step) }
	for _, source := range []string{
		container.URL + "?" + token, "az://" + container.Name, container.URL + "x?" + token,
		container.URL + "/%zz?" + token,
		// These are slips: a secret where the address belongs, and a URL that lost its start or its question mark.
		server.ConnectionString(), token, strings.TrimPrefix(container.URL, "http://") + "?" + token,
		container.URL + "/" + token,
	} {
		fmt.Fprint(&shown, c.try(source))
	}
	c.holds("2022-04 30.00")
	s := kit.Open(c, c.store)
	seen, err := s.Seen(c.Context())
	c.must(err)
	fmt.Fprint(&shown, seen, s.Coverage()) // as the catalog may pack its text
	for _, path := range c.stored() {
		content, err := os.ReadFile(path)
		c.must(err)
		shown.Write(content)
	}
	for _, secret := range []string{server.Key, query.Get("sig"), url.QueryEscape(query.Get("sig"))} {
		if at := bytes.Index(shown.Bytes(), []byte(secret[:20])); at >= 0 {
			c.Errorf("a secret shows after %q", shown.Bytes()[max(0, at-100):at])
		}
	}
}

func networkFaults(t *testing.T, server *kit.BlobServer) {
	newest := april(2, 9)
	part := newest.Folder() + firstPart
	rewrite := func(c *client, container kit.Container) {
		container.Put(c, map[string][]byte{part: kit.CSV(kit.EA, kit.Daily("2022-04", kit.Line{Cost: "3"}))})
	}
	for name, test := range map[string]struct {
		// of is the blob whose answers are spoilt, and else the listing's are.
		of    string
		spoil func(c *client, container kit.Container, answer *http.Response, nth int)
		says  string // empty if the run loads all the same
	}{
		"503 now and then": {of: part, spoil: func(_ *client, _ kit.Container, answer *http.Response, nth int) {
			if nth < 5 {
				fail(answer, http.StatusServiceUnavailable, "ServerBusy")
			}
		}},
		"503 for good": {of: part, says: "503 ServerBusy five times",
			spoil: func(_ *client, _ kit.Container, answer *http.Response, _ int) {
				fail(answer, http.StatusServiceUnavailable, "ServerBusy")
			}},
		"a listing that drops": {spoil: func(_ *client, _ kit.Container, answer *http.Response, nth int) {
			if nth == 1 {
				drop(answer, 100)
			}
		}},
		"a download that keeps dropping": {of: part,
			spoil: func(_ *client, _ kit.Container, answer *http.Response, _ int) {
				if answer.ContentLength > 1500 {
					drop(answer, 1500)
				}
			}},
		"a download that gets nowhere": {of: part, says: "connection failed",
			spoil: func(_ *client, _ kit.Container, answer *http.Response, nth int) {
				drop(answer, map[int]int64{1: 1500}[nth])
			}},
		"changed after the listing": {says: "changed",
			spoil: func(c *client, container kit.Container, _ *http.Response, nth int) {
				if nth == 1 {
					rewrite(c, container)
				}
			}},
		"changed in mid-download": {of: part, says: "changed",
			spoil: func(c *client, container kit.Container, answer *http.Response, nth int) {
				if nth == 1 {
					rewrite(c, container)
					drop(answer, 1500)
				}
			}},
		"removed after the listing": {says: "removed",
			spoil: func(c *client, container kit.Container, _ *http.Response, _ int) {
				_, _ = container.Client.NewBlobClient(part).Delete(c.Context(), nil) // the refusal shows that it went
			}},
		"archived after the listing": {of: part, says: "rehydrate",
			spoil: func(_ *client, _ kit.Container, answer *http.Response, _ int) {
				fail(answer, http.StatusConflict, "BlobArchived")
			}},
	} {
		t.Run(name, func(t *testing.T) {
			c := newClient(t)
			container := server.Container(t, april(1, 6), newest)
			if test.of == "" {
				test.of = container.Name
			}
			source := c.through(container, test.of, func(answer *http.Response, nth int) {
				test.spoil(c, container, answer, nth)
			}).source
			if test.says != "" {
				c.refused(c.try(source), firstPart, test.says)
				c.holds("2022-04 30.00")
				container.Put(t, newest.Files())
				source = container.URL + "?" + container.SAS("rl")
			}
			c.load(source)
			c.holds("2022-04 60.00")
		})
	}
}

// Uploading 5,000 blobs takes Azurite long, so a mock lists them in pages as Azure does.
func TestAListingIsFollowedPastItsFirstPage(t *testing.T) {
	c, content := newClient(t), kit.CSV(kit.EA, kit.Daily("2022-04"))
	const page, markers = 5000, 10_001
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("comp") != "list" {
			_, _ = w.Write(content)
			return
		}
		const item = "<Blob><Name>%s</Name><Properties><Etag>1</Etag><Content-Length>%d</Content-Length></Properties></Blob>"
		from, _ := strconv.Atoi(r.URL.Query().Get("marker"))
		fmt.Fprint(w, "<EnumerationResults><Blobs>")
		for i := from; i < min(from+page, markers); i++ {
			fmt.Fprintf(w, item, fmt.Sprint("folder", i), 0)
		}
		if from+page < markers {
			fmt.Fprintf(w, "</Blobs><NextMarker>%d</NextMarker></EnumerationResults>", from+page)
		} else {
			fmt.Fprintf(w, item+"</Blobs><NextMarker/></EnumerationResults>", "last.csv", len(content))
		}
	}))
	defer server.Close()
	equal(t, len(c.load(server.URL+"/account/costs?sig=made-up").Skipped), markers)
	c.holds("2022-04 30.00")
}

// audience signs in with a made-up token. Azurite checks its claims and not its signature.
type audience string

func (a audience) GetToken(context.Context, policy.TokenRequestOptions) (azcore.AccessToken, error) {
	encode, now := base64.RawURLEncoding.EncodeToString, time.Now()
	claims := fmt.Appendf(nil, `{"aud":%q,"iss":"https://sts.windows.net/tenant/","iat":%d,"nbf":%[2]d,"exp":%d}`, a,
		now.Unix()-60, now.Unix()+3600)
	return azcore.AccessToken{
		Token: encode([]byte(`{"alg":"HS256"}`)) + "." + encode(claims) + ".c2ln", ExpiresOn: now.Add(time.Hour),
	}, nil
}

func TestSigningInWithEntra(t *testing.T) {
	c := newClient(t)
	lender := httptest.NewTLSServer(nil) // of a certificate for loopback, and a client that trusts it
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	c.must(err)
	file := func(kind string, content []byte) string {
		return kit.WriteFile(t, filepath.Join(t.TempDir(), "tls.pem"),
			pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content}))
	}
	server := kit.Azurite(t, "--oauth", "basic", "--cert", file("CERTIFICATE", lender.Certificate().Raw), "--key",
		file("PRIVATE KEY", key))
	server.Options.Transport, c.options.Access.Transport = lender.Client(), lender.Client()
	container := server.Container(t, april(1, 6))
	signIn := func(a audience) {
		c.options.Access.Entra = func(azcore.ClientOptions) (azcore.TokenCredential, error) { return a, nil }
	}
	signIn("https://example.invalid")
	c.refused(c.try(container.URL), "403", "Storage Blob Data Reader")
	signIn("https://storage.azure.com")
	c.load(container.URL)
	c.holds("2022-04 30.00")
}
