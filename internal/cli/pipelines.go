package cli

import "github.com/spf13/cobra"

func (a *app) pipelinesCommand() *cobra.Command {
	return &cobra.Command{Use: "pipelines", Hidden: true}
}
