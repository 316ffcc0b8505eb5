package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"spend/internal/app/settings"
)

func (a *app) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [SOURCE...]",
		Short: "Write spend.toml, or add a client to it",
		Long: `Write a commented spend.toml with one client. Run it again with another --client to add that one.
Each client gets its own store and reports, and every command then takes --client ID.`,
		Example: `  spend init
  spend init --client contoso --name "Contoso Ltd" https://ACCOUNT.blob.core.windows.net/exports
  spend init --client fabrikam ./exports/fabrikam`,
	}
	var config string
	client := settings.Starter{ID: "example"}
	flag(cmd.Flags(), &client.ID, "client", "the client's `ID`, which names its folders (default example)", notEmpty)
	flag(cmd.Flags(), &client.Name, "name", "the client's `NAME` in reports (default its ID)", notEmpty)
	configFlag(cmd, &config)
	cmd.RunE = a.run(func(_ context.Context, sources []string) error {
		client.Sources, config = sources, a.settingsPath(config)
		if err := settings.Add(config, client); err != nil {
			return err
		}
		_, err := fmt.Fprintf(a.Stdout,
			"Added client %s to %s. Check its sources and credential there, then run spend nightly.\n",
			client.ID, config)
		return err
	})
	return cmd
}
