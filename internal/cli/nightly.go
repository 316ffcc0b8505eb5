package cli

import "github.com/spf13/cobra"

func (a *app) nightlyCommand() *cobra.Command { return &cobra.Command{Use: "nightly", Hidden: true} }
