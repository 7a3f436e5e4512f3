#!/bin/sh
# Prints each package's coverage by all the tests, the end-to-end ones included, and fails if one is at 80% or below.
set -eu
dir=$PWD/.cover
rm -rf "$dir"
mkdir -p "$dir/data"
E2E_COVERDIR=$dir/data GOCOVERDIR=$dir/data go test -count=1 -short -cover -coverpkg=wikitool/... ./... -args -test.gocoverdir="$dir/data" >"$dir/log" ||
	{ cat "$dir/log"; exit 1; }
go tool covdata textfmt -i "$dir/data" -o "$dir/profile"
awk 'NR > 1 && $1 !~ /internal\/dev/ {
	package = $1; sub(/\/[^\/]*$/, "", package)
	all[package] += $2; all["~total"] += $2
	if ($3) { hit[package] += $2; hit["~total"] += $2 }
} END {
	for (package in all) printf "%-32s %5.1f%%%s\n", package, 100 * hit[package] / all[package], (hit[package] > 0.8 * all[package] ? "" : " TOO LOW")
}' "$dir/profile" | LC_ALL=C sort | tr -d '~' | tee "$dir/report"
echo "For the lines: go tool cover -html .cover/profile"
! grep -q 'TOO LOW' "$dir/report"
