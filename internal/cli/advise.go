package cli

import "github.com/spf13/cobra"

func (a *app) adviseCommand() *cobra.Command { return &cobra.Command{Use: "advise", Hidden: true} }
