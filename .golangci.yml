version: "2"

run:
  build-tags: [trino]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [spend/]

linters:
  default: none
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errcheck
    - errname
    - errorlint
    - exhaustive
    - forbidigo
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocritic
    - govet
    - ineffassign
    - intrange
    - lll
    - makezero
    - nilerr
    - nilnesserr
    - noctx
    - nolintlint
    - reassign
    - revive
    - rowserrcheck
    - staticcheck
    - unconvert
    - unparam
    - unused
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    # Data flows one way: ingest -> internal/store -> analyze (through queries) -> report.
    # Only internal/app knows them all.
    depguard:
      rules:
        values:
          files: ["**/internal/{bill,tariff,receipt,words,filelock,engine}/**", "!$test"]
          list-mode: lax
          allow: [spend/internal/bill, spend/internal/words]
          deny:
            - { pkg: spend/, desc: "every package may use these, so they use only each other" }
        queries:
          files: ["${config-path}/queries/**", "!$test"]
          list-mode: lax
          allow: [spend/internal/bill, spend/internal/engine, spend/internal/tariff, spend/internal/words]
          deny:
            - { pkg: spend/, desc: "queries is SQL text, and knows no store or question" }
        store:
          files: ["**/internal/store/**", "**/internal/blob/**", "!$test"]
          list-mode: lax
          allow: [spend/internal/bill, spend/internal/words, spend/internal/receipt, spend/internal/filelock, spend/internal/engine, spend/queries]
          deny:
            - { pkg: spend/, desc: "storage knows neither who fills it nor who asks it" }
        ingest:
          files: ["${config-path}/ingest/**", "!$test"]
          deny:
            - { pkg: spend/analyze, desc: "ingest asks no questions" }
            - { pkg: spend/report, desc: "ingest never prints" }
        analyze:
          files: ["${config-path}/analyze/**", "**/internal/analysis/**", "!$test"]
          deny:
            - { pkg: spend/ingest, desc: "analyze reads only what is loaded" }
            - { pkg: spend/report, desc: "analyze never prints" }
            - { pkg: spend/internal/store, desc: "analyze asks through its Engine, so that Trino can answer too" }
            - { pkg: spend/internal/trino, desc: "analyze asks through its Engine, so that DuckDB can answer too" }
        report:
          files: ["${config-path}/report/**", "!$test"]
          deny:
            - { pkg: spend/ingest, desc: "report only renders values" }
            - { pkg: spend/internal/store, desc: "report never queries" }
            - { pkg: spend/internal/trino, desc: "report never queries" }
            - { pkg: spend/queries, desc: "report never queries" }
            - { pkg: database/sql, desc: "report never queries" }
        demo:
          files: ["**/internal/demo/**", "!$test"]
          list-mode: lax
          allow: [spend/internal/bill, spend/internal/words, spend/internal/tariff]
          deny:
            - { pkg: spend/, desc: "the demo only writes files, which load like anyone's" }
        cli:
          files: ["**/internal/app/cli/**", "!$test"]
          deny:
            - { pkg: database/sql, desc: "commands hold no SQL" }
            - { pkg: spend/queries, desc: "commands hold no SQL" }
        below-app:
          files: ["!**/internal/app/**", "!${config-path}/cmd/**", "!${config-path}/scripts/**", "!$test"]
          deny:
            - { pkg: spend/internal/app, desc: "the application uses the foundations, never the reverse" }
        outside-cli:
          files: ["!**/internal/app/cli/**", "!${config-path}/cmd/**", "!${config-path}/scripts/**", "!$test"]
          deny:
            - { pkg: spend/internal/app/cli, desc: "the commands use the packages, never the reverse" }
            - { pkg: github.com/spf13/cobra, desc: "flags belong in internal/app/cli" }
        outside-store:
          files: ["!**/internal/store/**", "!$test"]
          deny:
            - { pkg: github.com/duckdb/, desc: "only internal/store opens DuckDB" }
        product:
          files: ["!**/internal/testkit/**", "!$test"]
          deny:
            - { pkg: spend/internal/testkit, desc: "testkit is for tests" }
            - { pkg: golang.org/x/sys/unix, desc: "spend also runs on Windows" }
    errcheck:
      # A command cannot report that its own output is closed.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    exhaustive:
      default-signifies-exhaustive: true
    forbidigo:
      forbid:
        - { pattern: '^(fmt\.Print(f|ln)?|print|println)$', msg: "write to the stream that the caller gave" }
    gocritic:
      disabled-checks: [ifElseChain]
    lll:
      line-length: 120
      tab-width: 4
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB" }]
        - name: early-return
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-naming

  exclusions:
    generated: strict
    rules:
      # Closing what was only read, or clearing scratch files, cannot lose data. A writer's Close is checked where it is called.
      - { linters: [errcheck], source: '^\s*defer (.*\.Close|os\.Remove|os\.RemoveAll)\(' }
      # A message stays whole, so that it can be searched for, and so does a test's input.
      - { linters: [lll], source: '"[^"]{60,}"|`' }
      - { linters: [lll], path: _test\.go$, source: '["'']' }
