package cli

import "github.com/spf13/cobra"

func (a *app) anomaliesCommand() *cobra.Command {
	return &cobra.Command{Use: "anomalies", Hidden: true}
}
