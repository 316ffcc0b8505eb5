#!/bin/sh
# Builds dist/spend-VERSION-OS-ARCH.tar.gz for this platform, and its checksum. cgo rules out building for another.
set -eu
cd "$(dirname "$0")/.."
version=${1:?usage: dist.sh VERSION}
name="spend-$version-$(go env GOOS)-$(go env GOARCH)"
root="dist/$name"
spend="$root/bin/spend$(go env GOEXE)"

rm -rf dist
mkdir -p "$root/bin" "$root/share/man/man1" "$root/share/doc/spend" "$root/share/bash-completion/completions" \
	"$root/share/zsh/site-functions" "$root/share/fish/vendor_completions.d" "$root/share/powershell"
go build -ldflags "-s -w -X main.version=$version" -o "$spend" ./cmd/spend
"$spend" completion bash >"$root/share/bash-completion/completions/spend"
"$spend" completion zsh >"$root/share/zsh/site-functions/_spend"
"$spend" completion fish >"$root/share/fish/vendor_completions.d/spend.fish"
"$spend" completion powershell >"$root/share/powershell/spend.ps1"
go run ./scripts/manual "$version" "$root/share/man/man1"
cp -R README.md docs examples "$root/share/doc/spend"

cd dist
tar -czf "$name.tar.gz" "$name"
rm -r "$name"
shasum -a 256 "$name.tar.gz" >SHA256SUMS
echo "dist/$name.tar.gz"
