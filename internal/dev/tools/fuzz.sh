#!/bin/sh
# Runs every fuzz target in turn. It takes the time for each, such as 2m.
set -eu
failed=0
for file in $(git grep -l --untracked '^func Fuzz' -- '*_test.go'); do
	for target in $(sed -n 's/^func \(Fuzz[A-Za-z]*\).*/\1/p' "$file"); do
		echo "== $target"
		go test -run '^$' -fuzz "^$target\$" -fuzztime "$1" -fuzzminimizetime 5s "./$(dirname "$file")" || failed=1
	done
done
exit $failed
