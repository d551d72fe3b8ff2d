#!/usr/bin/env bash
# Builds a release archive for each architecture, and their checksums.
#
#   scripts/release.sh [FOLDER [ARCH...]]    by default: dist amd64 arm64 riscv64
#
# The version is the one that Go records in the binary: the commit's tag, or else its date and hash.
# The same commit and the same Go give the same bytes.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
declare -r root
declare -a architectures=("${@:2}")
[ ${#architectures[@]} -gt 0 ] || architectures=(amd64 arm64 riscv64)
mkdir -p "${1:-$root/dist}"
output=$(cd "${1:-$root/dist}" && pwd)
stage=$(mktemp -d)
declare -r output stage
trap 'rm -rf "$stage"' EXIT
cd "$root"

export CGO_ENABLED=0
build() { GOOS=$1 GOARCH=$2 go build -trimpath -buildvcs=true -ldflags=-s -o "$3" .; }

# What every archive holds beside the binary.
mkdir -p "$stage"/common/{completions,licenses}
git ls-files -z ':(glob)*.md' docs examples | xargs -0 cp --parents -t "$stage/common"
build "$(go env GOHOSTOS)" "$(go env GOHOSTARCH)" "$stage/jvm"
for shell in bash fish zsh; do
	"$stage/jvm" completion "$shell" >"$stage/common/completions/jvm.$shell"
done
GOOS=linux go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' . | sort -u |
	while read -r module folder; do
		cat "$folder"/LICENSE* >"$stage/common/licenses/${module//\//_}"
	done
cat "$(go env GOROOT)/LICENSE" >"$stage/common/licenses/go"
version=$(go version -m "$stage/jvm" | awk '$1 == "mod" { print $3 }')

declare -a archives=()
for architecture in "${architectures[@]}"; do
	name=jvm-$version-linux-$architecture
	cp -r "$stage/common" "$stage/$name"
	build linux "$architecture" "$stage/$name/jvm"
	tar -C "$stage" --sort=name --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX \
		--mtime="@$(git log -1 --format=%ct)" -c "$name" | gzip -9n >"$output/$name.tar.gz"
	archives+=("$name.tar.gz")
done
cd "$output"
sha256sum "${archives[@]}" | tee SHA256SUMS
