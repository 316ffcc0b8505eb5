package settings

import (
	"slices"

	"spend/internal/azure"
)

// Scopes lists the sources that are pulled from Azure's APIs.
func (c Client) Scopes() (scopes []azure.Scope) {
	for _, source := range c.Sources {
		if scope, err := azure.ParseScope(source); err == nil && azure.IsScope(source) {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// Exports lists the other sources, which hold files.
func (c Client) Exports() []string { return slices.DeleteFunc(slices.Clone(c.Sources), azure.IsScope) }

// Azure says how the client reaches Azure's APIs.
func (c Client) Azure(getenv func(string) string) (azure.Access, error) {
	access, err := c.Access(getenv)
	return azure.Access{Endpoint: c.ARMEndpoint, SignIn: access.Entra}, err
}
