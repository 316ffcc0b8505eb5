package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"spend/internal/app/cli"
)

var (
	// transcript is a command in a console block, and the output under it.
	transcript  = regexp.MustCompile("(?m)^\\$ spend (.*)\n((?:(?:(?:[^$`\n]|\\$[^ ]).*)?\n)*)")
	commandLine = regexp.MustCompile(`(?m)^\s*spend ([a-z]+(?: [^\s#|>]\S*)*)`)
	shellBlock  = regexp.MustCompile("(?s)```sh\n.*?```")
	word        = regexp.MustCompile(`"[^"]*"|\S+`)
	link        = regexp.MustCompile(`\]\(([^):]+)\)`)
)

// elided ends output of which a page shows only the start.
const elided = "…\n"

func pages(t *testing.T) []string {
	t.Helper()
	docs, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(docs) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	return append(docs, "../../README.md")
}

func words(line string) (all []string) {
	for _, w := range word.FindAllString(line, -1) {
		all = append(all, strings.Trim(w, `"`))
	}
	return all
}

func TestManualShowsRealOutput(t *testing.T) {
	t.Parallel()
	dir, ran := copyOfDemo(t), 0
	for _, page := range pages(t) {
		text := transcript.ReplaceAllStringFunc(read(t, page), func(shown string) string {
			parts := transcript.FindStringSubmatch(shown)
			want, got := parts[2], spend(t, dir, words(parts[1])...)
			lines, n := strings.SplitAfter(got, "\n"), strings.Count(want, "\n")-1
			if strings.HasSuffix(want, elided) && n < len(lines) {
				got = strings.Join(lines[:n], "") + elided
			}
			ran++
			if got != want && !*update {
				t.Errorf("%s: spend %s prints\n%s\nbut the page shows\n%s", page, parts[1], got, want)
			}
			return "$ spend " + parts[1] + "\n" + got
		})
		if *update {
			write(t, page, text)
		}
	}
	if ran == 0 {
		t.Error("the manual shows no output")
	}
}

// Most examples name a client or a container, and cannot run here. Their commands and flags must exist.
func TestExamplesParse(t *testing.T) {
	var examples []string
	for _, page := range pages(t) {
		examples = append(examples, shellBlock.FindAllString(read(t, page), -1)...)
	}
	for _, cmd := range cli.Commands("").Commands() {
		if cmd.Example == "" {
			t.Errorf("spend %s has no example", cmd.Name())
		}
		examples = append(examples, cmd.Example)
	}
	for _, line := range commandLine.FindAllStringSubmatch(strings.Join(examples, "\n"), -1) {
		root := cli.Commands("")
		root.InitDefaultCompletionCmd()
		cmd, args, err := root.Find(words(line[1]))
		if err == nil {
			err = cmd.ParseFlags(args)
		}
		if err != nil {
			t.Errorf("spend %s: %v", line[1], err)
		}
	}
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, found := range link.FindAllStringSubmatch(read(t, page), -1) {
			path, heading, _ := strings.Cut(found[1], "#")
			target := page
			if path != "" {
				target = filepath.Join(filepath.Dir(page), path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if heading != "" && !strings.Contains(strings.NewReplacer(" ", "-", "`", "", ",", "", ".", "").
				Replace(strings.ToLower(read(t, target))), "#-"+heading+"\n") {
				t.Errorf("%s: %s has no heading %s", page, target, heading)
			}
		}
	}
}
