# Copy this to .github/workflows in the repository of a factory, whose files are here in factory/.
# Attach the Linux archive from "make dist" to a release of that repository.
name: spend estimate

on: pull_request

permissions:
  contents: read
  pull-requests: write

jobs:
  estimate:
    runs-on: ubuntu-latest
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/checkout@v6
        with:
          path: after
      - uses: actions/checkout@v6
        with:
          path: before
          ref: ${{ github.base_ref }}

      - name: Install spend
        run: |
          gh release download --pattern 'spend-*-linux-amd64.tar.gz' --output "$RUNNER_TEMP/spend.tar.gz"
          tar -xzf "$RUNNER_TEMP/spend.tar.gz" -C "$RUNNER_TEMP" --strip-components 1
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"

      # Exit 4 is a rise of over $50 a month, and 3 a change that cannot be priced.
      - run: spend estimate after/factory --vs before/factory --no-store --fail-over 50 --format markdown > comment.md

      - if: ${{ !cancelled() && hashFiles('comment.md') != '' }}
        run: gh pr comment ${{ github.event.number }} --body-file comment.md
