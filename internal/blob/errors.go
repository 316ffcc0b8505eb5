package blob

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/bloberror"
)

// Secret is a key or signature. It prints as a placeholder, and is read only by converting it on purpose.
type Secret string

func (Secret) String() string { return "REDACTED" }

// GoString keeps the secret out of %#v too.
func (s Secret) GoString() string { return s.String() }

var secrets = regexp.MustCompile(`(?i)((?:\b|%26|%3F)sig|AccountKey|SharedAccessSignature)(=|%3D)[^&;\s"']+`)

// Redact removes keys and signatures from text that may quote a URL or connection string.
func Redact(text string) string { return secrets.ReplaceAllString(text, "$1=REDACTED") }

// ErrChanged says that a blob is no longer what the listing showed.
var ErrChanged = errors.New("it changed or was removed while it was being read: the next ingest takes the new version")

// ErrArchived says that a blob is offline.
var ErrArchived = errors.New(
	"it is in the archive tier: rehydrate it to hot or cool, which can take 15 hours, then ingest again")

// ErrUnavailable says that a request failed on every try, through no fault of its own.
var ErrUnavailable = errors.New("the storage account is unavailable")

// Explain turns an error of the SDK into cause and remedy. It keeps nothing of the request, whose URL may hold a SAS.
func Explain(err error) error {
	if err == nil || err == io.EOF { //nolint:errorlint // only a clean end is no failure
		return err
	}
	if errors.Is(err, context.Canceled) {
		return context.Canceled
	}
	if response, ok := errors.AsType[*azcore.ResponseError](err); ok {
		return explainResponse(response)
	}
	if _, ok := errors.AsType[*azidentity.AuthenticationFailedError](err); ok ||
		strings.Contains(err.Error(), "DefaultAzureCredential") {
		return notSignedIn(err)
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	return fmt.Errorf("%w: the connection failed (%s): check the address and the network, then try again",
		ErrUnavailable, Redact(err.Error()))
}

func notSignedIn(err error) error {
	cause, _, _ := strings.Cut(Redact(err.Error()), "\nTo troubleshoot")
	return fmt.Errorf(
		"signing in with Entra failed: run az login, set AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET, or add a SAS to the URL (%s)",
		strings.Join(strings.Fields(cause), " "))
}

func explainResponse(response *azcore.ResponseError) error {
	answer := strings.TrimSpace(fmt.Sprint(response.StatusCode, " ", response.ErrorCode))
	switch bloberror.Code(response.ErrorCode) { //nolint:exhaustive // the rest go by status
	case bloberror.BlobArchived, bloberror.BlobBeingRehydrated:
		return ErrArchived
	case bloberror.BlobNotFound, bloberror.ConditionNotMet:
		return ErrChanged
	case bloberror.ContainerNotFound:
		return fmt.Errorf("there is no such container (%s): check its name", answer)
	}
	switch {
	case response.StatusCode == http.StatusForbidden || response.StatusCode == http.StatusUnauthorized:
		return fmt.Errorf("access was refused (%s): %s", answer, remedy(response))
	case response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusTooManyRequests:
		return fmt.Errorf("%w: it answered %s five times: try again later", ErrUnavailable, answer)
	}
	return fmt.Errorf("the storage account answered %s", answer)
}

// challenger finds the account's tenant in the challenge of a 401.
var challenger = regexp.MustCompile(`authorization_uri="?https://[^/ ]+/([0-9a-fA-F-]{36})`)

// remedy says what the kind of credential that was sent lacks.
func remedy(response *azcore.ResponseError) string {
	request := response.RawResponse.Request
	role, permissions := "Storage Blob Data Reader", "read and list permission (sp=rl)"
	if request.Method != http.MethodGet && request.Method != http.MethodHead {
		role, permissions = "Storage Blob Data Contributor", "read, write, delete and list permission (sp=rwdl)"
	}
	firewall := ""
	if bloberror.Code(response.ErrorCode) == bloberror.AuthorizationFailure {
		firewall = ", and that the account's firewall admits this machine"
	}
	bearer := strings.HasPrefix(request.Header.Get("Authorization"), "Bearer")
	switch query := request.URL.Query(); {
	case response.ErrorCode == "KeyBasedAuthenticationNotPermitted":
		return "the account takes no keys, nor a SAS made with one: sign in with Entra, by giving the container's " +
			"https URL with no SAS, or ask for a user delegation SAS"
	case bearer && response.StatusCode == http.StatusUnauthorized:
		tenant := "TENANT"
		if named := challenger.FindStringSubmatch(response.RawResponse.Header.Get("WWW-Authenticate")); named != nil {
			tenant = named[1]
		}
		return "the account does not accept this sign-in, which is most often for another tenant, so no role helps: " +
			"run az login --tenant " + tenant + ", or give that tenant in AZURE_TENANT_ID or the client's settings"
	case query.Has("sig"):
		return fmt.Sprintf("the SAS needs %s on the container and has sp=%s; check that it has not expired (se=%s)%s",
			permissions, query.Get("sp"), query.Get("se"), firewall)
	case bearer:
		return fmt.Sprintf(
			"check that the identity has the %s role on the container (Owner and Contributor are not enough, "+
				"and a new role can take 30 minutes)%s", role, firewall)
	}
	return "check that the key in the connection string is current" + firewall
}
