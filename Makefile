# Needs Go, a C compiler and make; the tests also need Node. Everything else is installed under .tools.
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
AZURITE_VERSION := 3.37.0
LINTER_VERSION := v2.15.0

TOOLS := $(CURDIR)/.tools
SPEND := bin/spend$(shell go env GOEXE)
# A tool's path holds its version, so a new pin installs it again.
AZURITE := .tools/azurite-$(AZURITE_VERSION).installed
LINTER := .tools/golangci-lint-$(LINTER_VERSION)/golangci-lint

# DuckDB is a C library. Without this, a missing compiler shows as undefined Go symbols.
export CGO_ENABLED := 1

.PHONY: build demo test lint lint-examples test-trino bench dist test-dist clean help

build: ## Build bin/spend
	go build -ldflags "-X main.version=$(VERSION)" -o $(SPEND) ./cmd/spend

demo: build ## Load a made-up bill into spend-demo and show what drove it
	$(SPEND) demo

# Azure's default sign-in would otherwise probe the instance metadata address.
test test-trino: export AZURE_TOKEN_CREDENTIALS := EnvironmentCredential

# Each test program links DuckDB, which is several times quicker without symbols, and again with mold.
MOLD = $(shell $$(go env CC) -fuse-ld=mold -Wl,--version >/dev/null 2>&1 && echo -extldflags=-fuse-ld=mold)
TEST_LINK = -ldflags "-s -w $(MOLD)"

test: $(AZURITE) ## Run the tests, with Azurite as Blob Storage; TESTFLAGS go to go test
	@if command -v micromamba >/dev/null; then scripts/install-mailpit.sh .tools/mailpit || echo "The test of mail needs Mailpit."; fi
	go test $(TEST_LINK) -timeout 30m $(TESTFLAGS) ./...

lint: $(LINTER) ## Check formatting, go.mod, go vet and golangci-lint
	@unformatted=$$(gofmt -l $$(go list -tags trino -f '{{.Dir}}' ./...) | sort -u); test -z "$$unformatted" || { echo "Run gofmt -w on:"; echo "$$unformatted"; exit 1; }
	go mod tidy -diff
	go vet -tags trino ./...
	$(LINTER) run ./...

lint-examples: ## Check the example schedules and the shell scripts; needs systemd and micromamba
	scripts/lint-examples.sh

test-trino: ## Ask a real Trino cluster and the embedded engine the same questions; needs micromamba
	scripts/install-trino.sh .tools/trino
	SPEND_TEST_TRINO="$(TOOLS)/trino" go test $(TEST_LINK) -tags trino -count=1 -timeout 40m ./internal/trino/...

bench: build $(AZURITE) ## Time spend against its peers on a generated export; needs micromamba
	bench/run

dist: ## Build an archive for this platform in dist, with completions, man pages and checksums
	scripts/dist.sh "$(VERSION)"

test-dist: dist ## Run the demo and a report from the archive and from go install, as an ordinary user
	scripts/check-install.sh "$(VERSION)"

clean: ## Remove what was built or installed
	rm -rf bin dist .tools

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-14s %s\n", $$1, $$2 }' Makefile

$(AZURITE):
	mkdir -p .tools
	npm install --prefix .tools --save-exact --ignore-scripts --no-audit --no-fund --loglevel error azurite@$(AZURITE_VERSION)
	touch $@

$(LINTER):
	GOBIN="$(CURDIR)/$(@D)" CGO_ENABLED=0 go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)
