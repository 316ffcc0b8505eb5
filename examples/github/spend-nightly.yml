# Copy this to .github/workflows in a PRIVATE repository that holds your spend.toml.
# Attach the Linux archive from "make dist" to a release of that repository, and add a secret
# for each variable that spend.toml names.
name: spend nightly

on:
  schedule:
    - cron: "30 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: spend-nightly

jobs:
  nightly:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6

      - name: Install spend
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release download --pattern 'spend-*-linux-amd64.tar.gz' --output "$RUNNER_TEMP/spend.tar.gz"
          tar -xzf "$RUNNER_TEMP/spend.tar.gz" -C "$RUNNER_TEMP" --strip-components 1
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"

      # If GitHub evicts the cache, the next night loads again all that Blob Storage still holds.
      # Commit final reports and your notes, so that they do not depend on it.
      - uses: actions/cache/restore@v5
        with:
          path: stores
          key: stores-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: stores-

      - name: Visit every client
        env:
          CONTOSO_SAS: ${{ secrets.CONTOSO_SAS }}
        run: |
          code=0
          spend nightly --format markdown >> "$GITHUB_STEP_SUMMARY" || code=$?
          if [ "$code" = 4 ]; then
            echo "::warning::spend has something to look at: see the summary"
            code=0
          fi
          exit "$code"

      # One client's failure must not cost the others their night.
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v5
        with:
          path: stores
          key: stores-${{ github.run_id }}-${{ github.run_attempt }}

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: reports
          path: reports
