#!/bin/sh
# Installs Trino and its Java from conda-forge into the given folder, unless they are there already.
set -eu
dir=${1:?usage: install-trino.sh DIR}
[ -x "$dir/bin/java" ] && [ -d "$dir/opt/trino-server/plugin/hive" ] && exit 0
command -v micromamba >/dev/null || {
	echo "Installing Trino needs micromamba: https://mamba.readthedocs.io" >&2
	exit 1
}
mkdir -p "$(dirname "$dir")"
micromamba create --yes --quiet --prefix "$(cd "$(dirname "$dir")" && pwd)/$(basename "$dir")" \
	--override-channels --channel conda-forge trino-server=434
