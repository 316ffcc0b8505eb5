package cli

import "github.com/spf13/cobra"

func (a *app) forgetCommand() *cobra.Command { return &cobra.Command{Use: "forget", Hidden: true} }
