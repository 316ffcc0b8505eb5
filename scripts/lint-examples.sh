#!/bin/sh
# Checks the schedules in examples with their own linters. Needs systemd-analyze, and micromamba to install actionlint.
set -eu
cd "$(dirname "$0")/.."
tools="$PWD/.tools/actionlint"
[ -x "$tools/bin/actionlint" ] || micromamba create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge actionlint shellcheck
PATH="$tools/bin:$PATH"

actionlint examples/github/spend-nightly.yml
shellcheck .ci/run scripts/*.sh bench/run

# systemd-analyze wants the unit's program to exist, and only warns of a misspelt setting.
units=$(mktemp -d)
trap 'rm -rf "$units"' EXIT
cp examples/systemd/spend-nightly.timer "$units"
sed 's|/usr/local/bin/spend|/bin/true|' examples/systemd/spend-nightly.service >"$units/spend-nightly.service"
systemd-analyze verify "$units"/spend-nightly.* >"$units/said" 2>&1 || { cat "$units/said"; exit 1; }
if grep spend-nightly "$units/said"; then
	exit 1
fi
