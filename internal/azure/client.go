// Package azure fetches cost lines and run history from Azure's APIs, as files that ingest loads.
package azure

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	armruntime "github.com/Azure/azure-sdk-for-go/sdk/azcore/arm/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"spend/internal/blob"
)

const (
	publicEndpoint = "https://management.azure.com"
	// answerPatience bounds one request.
	answerPatience = 3 * time.Minute
)

// Access is where Resource Manager is, and how to sign in to it.
type Access struct {
	// Endpoint defaults to the public cloud's.
	Endpoint string
	// SignIn defaults to Azure's default chain.
	SignIn func(azcore.ClientOptions) (azcore.TokenCredential, error)
	// Transport replaces the usual one when not nil.
	Transport http.RoundTripper
}

// ParseEndpoint checks the URL of a Resource Manager.
func ParseEndpoint(text string) (string, error) {
	u, err := url.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
	if err != nil || u.Scheme != "https" || u.Host == "" || u.Path+u.RawQuery+u.Fragment != "" || u.User != nil {
		return "", errors.New("the endpoint is an https URL with no path, such as https://management.usgovcloudapi.net")
	}
	return strings.ToLower(u.String()), nil
}

// realm is one of Azure's clouds: its sign-in authority, and the audiences of its tokens.
type realm struct {
	authority           cloud.Configuration
	management, synapse string
}

func realmOf(endpoint string) realm {
	switch host := hostOf(endpoint); {
	case strings.HasSuffix(host, ".usgovcloudapi.net"):
		return realm{
			cloud.AzureGovernment, "https://management.core.usgovcloudapi.net/",
			"https://dev.azuresynapse.usgovcloudapi.net",
		}
	case strings.HasSuffix(host, ".chinacloudapi.cn"):
		return realm{cloud.AzureChina, "https://management.core.chinacloudapi.cn/", "https://dev.azuresynapse.azure.cn"}
	}
	return realm{management: "https://management.core.windows.net/", synapse: "https://dev.azuresynapse.net"}
}

// hostOf is empty for anything but an https URL. Azure's own links may spell out the port.
func hostOf(link string) string {
	u, err := url.Parse(link)
	if err != nil || u.Scheme != "https" {
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(u.Host), ":443")
}

// Client is signed in to one cloud. It is safe for concurrent use.
type Client struct {
	management *api
	realm      realm
	credential azcore.TokenCredential
	transport  http.RoundTripper
}

// Connect signs in.
func Connect(ctx context.Context, access Access) (*Client, error) {
	endpoint, err := ParseEndpoint(cmp.Or(access.Endpoint, publicEndpoint))
	if err != nil {
		return nil, err
	}
	c := &Client{realm: realmOf(endpoint), transport: access.Transport}
	options := azcore.ClientOptions{Cloud: c.realm.authority}
	if access.SignIn != nil {
		c.credential, err = access.SignIn(options)
	} else {
		c.credential, err = azidentity.NewDefaultAzureCredential(
			&azidentity.DefaultAzureCredentialOptions{ClientOptions: options})
	}
	if err == nil {
		limited, cancel := context.WithTimeout(ctx, answerPatience)
		defer cancel()
		_, err = c.credential.GetToken(limited,
			policy.TokenRequestOptions{Scopes: []string{c.realm.management + "/.default"}})
	}
	if err != nil {
		return nil, fmt.Errorf("could not sign in to Azure: run az login, or check the client's credential (%s)",
			brief(err.Error()))
	}
	c.management, err = c.newAPI(endpoint, c.realm.management)
	return c, err
}

// api is one host, which alone gets the token that is made for it.
type api struct {
	endpoint string
	pipeline runtime.Pipeline
}

var retries = policy.RetryOptions{MaxRetries: 5, RetryDelay: 200 * time.Millisecond, MaxRetryDelay: longestWait}

func (c *Client) newAPI(endpoint, audience string) (*api, error) {
	pipeline, err := armruntime.NewPipeline("spend", "v1", c.credential,
		runtime.PipelineOptions{PerRetry: []policy.Policy{&throttle{}}},
		&arm.ClientOptions{DisableRPRegistration: true, ClientOptions: azcore.ClientOptions{
			Cloud: cloud.Configuration{Services: map[cloud.ServiceName]cloud.ServiceConfiguration{
				cloud.ResourceManager: {Endpoint: endpoint, Audience: audience},
			}},
			Retry: retries,
			Transport: &http.Client{
				Transport: c.transport, Timeout: answerPatience,
				CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
			},
		}})
	return &api{endpoint, pipeline}, err
}

// reply is what an answer says besides its body.
type reply struct {
	status int
	header http.Header
}

// call posts body, or gets when that is nil, and decodes any answer. link is a path, or a URL that Azure gave.
func (a *api) call(ctx context.Context, link string, body, answer any) (reply, error) {
	if strings.HasPrefix(link, "/") {
		link = a.endpoint + link
	}
	link = strings.ReplaceAll(link, " ", "%20") // a nextLink may repeat a filter unescaped
	if hostOf(link) != hostOf(a.endpoint) {
		return reply{}, fmt.Errorf("the answer points away from %s, and the token goes to no other host", a.endpoint)
	}
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	request, err := runtime.NewRequest(ctx, method, link)
	if err == nil && body != nil {
		err = runtime.MarshalAsJSON(request, body)
	}
	if err != nil {
		return reply{}, err
	}
	request.Raw().Header.Set("ClientType", "spend") // callers that give none share one quota
	response, err := a.pipeline.Do(request)
	if err != nil {
		return reply{}, unreachable(ctx, err)
	}
	defer response.Body.Close()
	text, err := runtime.Payload(response)
	switch {
	case err != nil:
		return reply{}, unreachable(ctx, err)
	case response.StatusCode >= http.StatusMultipleChoices:
		return reply{}, refusalOf(response, text)
	case len(text) == 0 && response.StatusCode != http.StatusOK:
	case json.Unmarshal(text, answer) != nil:
		return reply{}, errors.New("the answer is not the JSON that Azure documents: check the endpoint and any proxy")
	}
	return reply{response.StatusCode, response.Header}, nil
}

// eachItem follows a list through all its pages.
func eachItem[T any](ctx context.Context, a *api, link string, take func(T) error) error {
	for followed := (trail{}); link != ""; {
		var page struct {
			Value    []T
			NextLink string
		}
		if err := followed.add(link); err != nil {
			return err
		}
		if _, err := a.call(ctx, link, nil, &page); err != nil {
			return err
		}
		for _, item := range page.Value {
			if err := take(item); err != nil {
				return err
			}
		}
		link = page.NextLink
	}
	return nil
}

// trail holds the pages that were asked for, so that a list cannot go on for ever.
type trail map[string]bool

func (t trail) add(page string) error {
	const mostPages = 50_000
	if t[page] || len(t) == mostPages {
		return errors.New("the pages of Azure's answer do not end: try again later")
	}
	t[page] = true
	return nil
}

// brief makes another program's message fit in one of ours.
func brief(message string) string {
	return fmt.Sprintf("%.400s", strings.Join(strings.Fields(blob.Redact(message)), " "))
}
