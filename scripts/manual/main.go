// Manual writes spend's man pages into a folder, from the commands' own help.
package main

import (
	"log"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"spend/internal/app/cli"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: manual VERSION DIR")
	}
	version, dir := os.Args[1], os.Args[2]
	root := cli.Commands(version)
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		// The generator reads help as Markdown, which would take a name's underscores for emphasis.
		cmd.Long, cmd.DisableAutoGenTag = strings.ReplaceAll(cmd.Long, "_", `\_`), true
	}
	if err := doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "spend " + version, Manual: "spend manual"},
		dir); err != nil {
		log.Fatal(err)
	}
}
