#!/bin/sh
# Installs spend both ways, from the archive in dist and by go install from a clone of the last commit.
# Each must then run the demo and a report from another folder, as a user who is not root.
set -eu
cd "$(dirname "$0")/.."
version=${1:?usage: check-install.sh VERSION}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"

as_user() {
	if [ "$(id -u)" = 0 ]; then
		setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
	else
		"$@"
	fi
}

# try runs one installed program in an empty home, with no environment to lean on.
try() (
	home=$(mktemp -d "$work/home.XXXXXX")
	chmod 777 "$home"
	cd "$home"
	as_user env -i HOME="$home" "$1" demo >top.txt 2>demo.log || { cat demo.log; exit 1; }
	grep -q 'Cloud Data Movement' top.txt
	as_user env -i HOME="$home" "$1" report --store spend-demo/.spend --month 2022-04 --out report >/dev/null
	grep -q 'April 2022' report/2022-04.md
	grep -q 'data:image/svg' report/2022-04.html
	echo "ok: $2"
)

(cd dist && shasum -a 256 -c SHA256SUMS)
mkdir "$work/archive"
tar -xzf dist/spend-"$version"-*.tar.gz -C "$work/archive" --strip-components 1
"$work/archive/bin/spend" --version | grep -qF "$version"
grep -q '^\.TH' "$work/archive/share/man/man1/spend-top.1"
bash -n "$work/archive/share/bash-completion/completions/spend"
try "$work/archive/bin/spend" "the archive"

git clone --quiet "file://$PWD" "$work/clone"
(cd "$work/clone" && GOBIN="$work/gobin" go install ./cmd/spend)
rm -rf "$work/clone"
try "$work/gobin/spend" "go install"
