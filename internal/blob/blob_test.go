package blob

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
)

// offline is a credential and a transport that do nothing, so that no test here can reach a host.
type offline struct{}

var errOffline = errors.New("offline")

func (offline) Do(*http.Request) (*http.Response, error) { return nil, errOffline }

func (offline) GetToken(context.Context, policy.TokenRequestOptions) (azcore.AccessToken, error) {
	return azcore.AccessToken{}, errOffline
}

func TestAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"https://a.blob.core.windows.net/c":                    "https://a.blob.core.windows.net/c | ",
		" https://a.blob.core.windows.net/c/my%20costs/?sig=s": "https://a.blob.core.windows.net/c | my costs", //nolint:gocritic // pasted with a space
		"https://a.dfs.core.windows.net/c/x/y":                 "https://a.blob.core.windows.net/c | x/y",
		"https://A.DFS.core.windows.net/c":                     "https://a.blob.core.windows.net/c | ",
		"https://a.dfs.core.usgovcloudapi.net/c":               "https://a.blob.core.usgovcloudapi.net/c |  at https://login.microsoftonline.us/",
		"https://a.blob.core.chinacloudapi.cn/c":               "https://a.blob.core.chinacloudapi.cn/c |  at https://login.chinacloudapi.cn/",
		"abfss://c@a.dfs.core.windows.net/x":                   "https://a.blob.core.windows.net/c | x",
		"wasbs://c@a.blob.core.windows.net":                    "https://a.blob.core.windows.net/c | ",
		"http://127.0.0.1:1/a/c/x?sig=s":                       "http://127.0.0.1:1/a/c | x",
		"az://c/x/":                                            "https://a.blob.core.chinacloudapi.cn/c | x",
	} {
		authority := ""
		place, err := Open(address, Access{
			ConnectionString: `"AccountName=a;AccountKey=a2V5;EndpointSuffix=core.chinacloudapi.cn"`,
			Transport:        offline{},
			Entra: func(o azcore.ClientOptions) (azcore.TokenCredential, error) {
				if host := o.Cloud.ActiveDirectoryAuthorityHost; host != "" {
					authority = " at " + host
				}
				return offline{}, nil
			},
		})
		if got := place.URL + " | " + place.Path + authority; err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", address, got, err, want)
		}
	}
}

func TestBadAddressesSayWhatToWrite(t *testing.T) {
	access := Access{
		ConnectionString: "AccountKey=hush", Transport: offline{},
		Entra: func(azcore.ClientOptions) (azcore.TokenCredential, error) { return nil, errOffline },
	}
	for address, want := range map[string]string{
		"https://a.blob.core.windows.net/?sig=hush":  "names no container",
		"https://a.blob.core.windows.net/c?sv=2022":  "put the URL in quotes",
		"https://a.blob.core.windows.net/%?sig=hush": "not a URL",
		"https://a.blob.core.windows.net/c":          "signing in with Entra failed",
		"http://a.blob.core.windows.net/c":           "needs https",
		"s3://bucket":                                "s3:// is not supported",
		"az://c":                                     "connection string cannot be read",
		"az://c?sig=hush":                            "takes no SAS",
	} {
		if _, err := Open(address, access); err == nil || !strings.Contains(err.Error(), want) ||
			strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
}

func TestARefusalNamesWhatTheCredentialLacks(t *testing.T) {
	for _, test := range []struct{ method, query, authorization, code, want string }{
		{http.MethodGet, "", "Bearer hush", "AuthorizationPermissionMismatch", "Storage Blob Data Reader"},
		{http.MethodPut, "", "Bearer hush", "AuthorizationPermissionMismatch", "Storage Blob Data Contributor"},
		{http.MethodGet, "", "Bearer hush", "AuthorizationFailure", "firewall"},
		{
			http.MethodGet, "sp=r&se=2022-01-01&sig=hush", "", "AuthenticationFailed",
			"(sp=rl) on the container and has sp=r; check that it has not expired (se=2022-01-01)",
		},
		{http.MethodGet, "", "SharedKey a:hush", "AuthenticationFailed", "key in the connection string"},
	} {
		request := &http.Request{
			Method: test.method, URL: &url.URL{RawQuery: test.query},
			Header: http.Header{"Authorization": {test.authorization}},
		}
		got := Explain(&azcore.ResponseError{
			StatusCode: http.StatusForbidden, ErrorCode: test.code, RawResponse: &http.Response{Request: request},
		}).Error()
		if !strings.Contains(got, test.want) || !strings.Contains(got, "403 "+test.code) ||
			strings.Contains(got, "hush") {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestARefusalThatNoRoleMendsSaysSo(t *testing.T) {
	const tenant = "bbbbbbbb-0000-4000-8000-000000000002"
	for _, test := range []struct {
		status                           int
		query, authorization, code, want string
	}{
		{http.StatusUnauthorized, "", "Bearer hush", "InvalidAuthenticationInfo", "az login --tenant " + tenant},
		{http.StatusForbidden, "", "SharedKey a:hush", "KeyBasedAuthenticationNotPermitted", "sign in with Entra"},
		{http.StatusForbidden, "sig=hush", "", "KeyBasedAuthenticationNotPermitted", "user delegation SAS"},
	} {
		response := &http.Response{Header: http.Header{}, Request: &http.Request{
			URL: &url.URL{RawQuery: test.query}, Header: http.Header{"Authorization": {test.authorization}},
		}}
		response.Header.Set("WWW-Authenticate",
			"Bearer authorization_uri=https://login.test/"+tenant+"/oauth2/authorize")
		got := Explain(&azcore.ResponseError{StatusCode: test.status, ErrorCode: test.code, RawResponse: response}).
			Error()
		if !strings.Contains(got, test.want) || strings.Contains(got, "Data Reader") || strings.Contains(got, "hush") {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestSecretsDoNotPrint(t *testing.T) {
	access := Access{ConnectionString: "hush", SAS: "hush"}
	for _, text := range []string{
		fmt.Sprintf("%v %+v %#v %q", access, access, access, access.SAS),
		Redact("https://a/c?sv=1&SIG=a%2Bhush&sp=r"), Redact("AccountName=a;AccountKey=a/+hush==;"),
		Redact("SharedAccessSignature=sv=1&sig=hush"),
		Redact("next=c%3Fsv%3D1%26sig%3Dhush"),
		Explain(&url.Error{Op: "Get", URL: "https://a/c?sig=hush", Err: errOffline}).Error(),
	} {
		if strings.Contains(text, "hush") {
			t.Errorf("a secret shows in %q", text)
		}
	}
}
