// Package blob opens Azure Blob containers, and words their errors so that no secret shows.
package blob

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
)

// Access is how to sign in to Blob Storage.
type Access struct {
	// ConnectionString serves az:// addresses.
	ConnectionString Secret
	// SAS serves container URLs that carry none of their own.
	SAS Secret
	// Entra gives the credential for container URLs with no SAS. Nil means Azure's default chain.
	Entra func(azcore.ClientOptions) (azcore.TokenCredential, error)
	// Transport replaces the HTTP client when not nil.
	Transport policy.Transporter
}

// Place is a container and a path within it.
type Place struct {
	Client *container.Client
	// URL is the container's address with no secret in it.
	URL string
	// Path has no slash at either end, and is empty for the whole container.
	Path string
	// OneBlob is set when the SAS is for the blob at Path alone, and so cannot list.
	OneBlob bool
}

// IsAddress reports whether text names a place in Blob Storage, not a local path.
func IsAddress(text string) bool {
	scheme, _, ok := strings.Cut(text, "://")
	return ok && len(scheme) > 1 && !strings.ContainsAny(scheme, `/\`)
}

// Open understands az://CONTAINER/PATH and container URLs. It sends no request.
func Open(address string, access Access) (Place, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Host == "" {
		return Place{},
			errors.New("that is not a URL: write https://ACCOUNT.blob.core.windows.net/CONTAINER or az://CONTAINER")
	}
	u.Host = strings.ToLower(u.Host)
	if (u.Scheme == "abfss" || u.Scheme == "wasbs") && u.User != nil { // as Synapse Studio spells a folder
		u.Scheme, u.Path = "https", "/"+u.User.Username()+u.Path
	}
	options := &container.ClientOptions{ClientOptions: azcore.ClientOptions{
		Cloud: cloudOf(u.Hostname()), Transport: access.Transport,
		Retry: policy.RetryOptions{MaxRetries: 4, RetryDelay: 250 * time.Millisecond, TryTimeout: 2 * time.Minute},
	}}
	var place Place
	switch u.Scheme {
	case "az":
		place, err = openByConnectionString(u, access, options)
	case "https", "http":
		place, err = openByURL(u, access, options)
	default:
		err = fmt.Errorf(
			"%s:// is not supported: write https://ACCOUNT.blob.core.windows.net/CONTAINER or az://CONTAINER", u.Scheme)
	}
	if err != nil {
		return Place{}, err
	}
	place.URL, _, _ = strings.Cut(place.Client.URL(), "?")
	return place, nil
}

func openByConnectionString(u *url.URL, access Access, options *container.ClientOptions) (Place, error) {
	if u.RawQuery != "" {
		return Place{}, errors.New("az:// takes no SAS: add it to the container's https URL instead")
	}
	if access.ConnectionString == "" {
		return Place{}, errors.New(
			"az:// needs a connection string: set AZURE_STORAGE_CONNECTION_STRING, or give the container's URL")
	}
	client, err := container.NewClientFromConnectionString(strings.Trim(string(access.ConnectionString), " \t\r\n\"'"),
		u.Host, options)
	if err != nil {
		// The SDK's message could quote the string.
		return Place{}, errors.New("the connection string cannot be read: it needs AccountName and AccountKey, " +
			"or BlobEndpoint and SharedAccessSignature; copy it again from the storage account's Access keys")
	}
	return Place{Client: client, Path: strings.Trim(u.Path, "/")}, nil
}

func openByURL(u *url.URL, access Access, options *container.ClientOptions) (Place, error) {
	root := 1
	if u.Hostname() == "localhost" || net.ParseIP(u.Hostname()) != nil {
		root = 2 // an emulator has the account in the path
	}
	segments := strings.Split(strings.Trim(u.Path, "/"), "/")
	if len(segments) < root || segments[root-1] == "" {
		return Place{}, errors.New("the URL names no container: write https://ACCOUNT.blob.core.windows.net/CONTAINER")
	}
	place := Place{Path: strings.Join(segments[root:], "/")}
	address := url.URL{
		Scheme: u.Scheme, Host: strings.Replace(u.Host, ".dfs.", ".blob.", 1),
		Path:     "/" + strings.Join(segments[:root], "/"),
		RawQuery: cmp.Or(u.RawQuery, strings.TrimPrefix(strings.TrimSpace(string(access.SAS)), "?")),
	}
	var err error
	if query := address.Query(); address.RawQuery != "" {
		if !query.Has("sig") {
			return Place{}, errors.New(
				"the SAS has no signature: copy all of it, and put the URL in quotes, since a shell cuts it at the first &")
		}
		place.OneBlob = query.Get("sr") == "b"
		place.Client, err = container.NewClientWithNoCredential(address.String(), options)
		return place, Explain(err)
	}
	if u.Scheme != "https" {
		return Place{}, errors.New("signing in with Entra needs https: use an https URL, or add a SAS")
	}
	signIn := access.Entra
	if signIn == nil {
		signIn = defaultChain
	}
	credential, err := signIn(options.ClientOptions)
	if err != nil {
		return Place{}, notSignedIn(err)
	}
	place.Client, err = container.NewClient(address.String(), credential, options)
	return place, Explain(err)
}

func defaultChain(options azcore.ClientOptions) (azcore.TokenCredential, error) {
	return azidentity.NewDefaultAzureCredential(&azidentity.DefaultAzureCredentialOptions{ClientOptions: options})
}

// cloudOf picks the sign-in authority. For other hosts it is left to AZURE_AUTHORITY_HOST, and else the public one.
func cloudOf(host string) cloud.Configuration {
	switch {
	case strings.HasSuffix(host, ".usgovcloudapi.net"):
		return cloud.AzureGovernment
	case strings.HasSuffix(host, ".chinacloudapi.cn"):
		return cloud.AzureChina
	}
	return cloud.Configuration{}
}
