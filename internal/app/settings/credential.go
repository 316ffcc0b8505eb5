package settings

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"spend/internal/blob"
)

// ConnectionStringVariable serves az:// addresses when a client names no other.
const ConnectionStringVariable = "AZURE_STORAGE_CONNECTION_STRING"

// variableName is short enough to tell a name from a pasted secret.
var variableName = regexp.MustCompile(`^([A-Za-z_]\w{0,63})?$`)

// Credential says how a client signs in. It names environment variables, and holds no secret.
type Credential struct {
	ConnectionStringEnv string `toml:"connection_string_env"`
	SASEnv              string `toml:"sas_env"`
	TenantID            string `toml:"tenant_id"`
	ClientID            string `toml:"client_id"`
	ClientSecretEnv     string `toml:"client_secret_env"`
	// SignIn is cli, managed-identity or default.
	SignIn string `toml:"sign_in"`
}

func (c Credential) variables() [][2]string {
	return [][2]string{
		{"connection_string_env", c.ConnectionStringEnv}, {"sas_env", c.SASEnv},
		{"client_secret_env", c.ClientSecretEnv},
	}
}

func (c Credential) check() (key string, err error) {
	for _, v := range c.variables() {
		if !variableName.MatchString(v[1]) {
			return v[0], fmt.Errorf(
				"%s takes the name of an environment variable, such as CONTOSO_SECRET, and never the secret itself",
				v[0])
		}
	}
	switch {
	case !slices.Contains([]string{"", "cli", "managed-identity", "default"}, c.SignIn):
		return "sign_in", errors.New("sign_in is cli, managed-identity or default")
	case c.SignIn != "" && c.ClientSecretEnv != "":
		return "", errors.New("choose one of client_secret_env and sign_in")
	case c.ClientSecretEnv != "" && (c.TenantID == "" || c.ClientID == ""):
		return "client_secret_env", errors.New("client_secret_env needs tenant_id and client_id")
	}
	return "", nil
}

// Access reads the client's secrets from the environment. A client never falls back on the machine's own identity.
func (c Client) Access(getenv func(string) string) (blob.Access, error) {
	for _, v := range c.variables() {
		if v[1] != "" && getenv(v[1]) == "" {
			// The name is not shown, in case a secret was pasted in its place.
			return blob.Access{}, fmt.Errorf(
				"the environment variable that %s names for client %s is not set: export it, then try again",
				v[0], c.ID)
		}
	}
	access := blob.Access{
		ConnectionString: blob.Secret(getenv(cmp.Or(c.ConnectionStringEnv, ConnectionStringVariable))),
		SAS:              blob.Secret(getenv(c.SASEnv)),
	}
	if c.ID != "" {
		access.Entra = func(options azcore.ClientOptions) (azcore.TokenCredential, error) {
			return c.signIn(options, getenv)
		}
	}
	return access, nil
}

func (c Credential) signIn(options azcore.ClientOptions, getenv func(string) string) (azcore.TokenCredential, error) {
	switch {
	case c.ClientSecretEnv != "":
		return azidentity.NewClientSecretCredential(c.TenantID, c.ClientID, getenv(c.ClientSecretEnv),
			&azidentity.ClientSecretCredentialOptions{ClientOptions: options})
	case c.SignIn == "cli":
		return azidentity.NewAzureCLICredential(&azidentity.AzureCLICredentialOptions{TenantID: c.TenantID})
	case c.SignIn == "managed-identity":
		identity := &azidentity.ManagedIdentityCredentialOptions{ClientOptions: options}
		if c.ClientID != "" {
			identity.ID = azidentity.ClientID(c.ClientID)
		}
		return azidentity.NewManagedIdentityCredential(identity)
	case c.SignIn == "default":
		return azidentity.NewDefaultAzureCredential(&azidentity.DefaultAzureCredentialOptions{
			ClientOptions: options, TenantID: c.TenantID,
		})
	}
	return nil, errors.New(
		"the client has no credential: set its sign_in or client_secret_env, or for a container its sas_env")
}
