#!/bin/sh
# Installs Mailpit, the tests' mail server, from conda-forge into the given folder, unless it is there already.
set -eu
dir=${1:?usage: install-mailpit.sh DIR}
[ -x "$dir/bin/mailpit" ] && exit 0
command -v micromamba >/dev/null || {
	echo "Installing Mailpit needs micromamba: https://mamba.readthedocs.io" >&2
	exit 1
}
mkdir -p "$(dirname "$dir")"
micromamba create --yes --quiet --prefix "$(cd "$(dirname "$dir")" && pwd)/$(basename "$dir")" \
	--override-channels --channel conda-forge mailpit=1.30.1
