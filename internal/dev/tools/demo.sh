#!/bin/sh
# Walks through the daily loop on the example wiki. It takes the folder that holds the binary.
set -eu
PATH=$1:$PATH
dir=$(mktemp -d "${TMPDIR:-/tmp}/wikitool-demo.XXXXXX")
# The demo must not depend on the user's own git settings, or on having any.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
unset WIKITOOL_ROOT WIKITOOL_CONFIRM

say() { printf '\n== %s\n' "$1"; }

# Shows a command and runs it. The first argument is the exit code that it must have.
run() {
	want=$1
	shift
	printf '$ %s\n' "$*"
	code=0
	"$@" >"$dir/output" 2>&1 || code=$?
	cat "$dir/output"
	[ "$code" = "$want" ] || { echo "The demo expected exit code $want, and got $code." >&2; exit 1; }
}

wikitool init --example "$dir/wiki" >/dev/null
git init -q --bare -b main "$dir/remote.git"
cd "$dir/wiki"
git config user.name "Demo"
git config user.email demo@example.invalid
git add -A
git commit -qm "Start the allotment wiki"
git -C ../remote.git fetch -q ../wiki main:main
git remote add origin "$dir/remote.git"
git fetch -q
git branch -qu origin/main
wikitool remotes allow origin >/dev/null

say "Search: no index to build, and each hit names its section"
run 0 wikitool search slugs seedlings --limit 3

say "Lint: a link with a typo in it"
echo 'Mulch with [[Compots]] in autumn.' >>crops/Kale.md
run 1 wikitool lint

say "A small change is published at once"
git checkout -q crops/Kale.md
echo 'Mulch with [[Compost]] in autumn.' >>crops/Kale.md
run 0 wikitool publish

say "A large change waits for a person"
for page in crops/*.md jobs/*.md; do
	printf '\nChecked against the plot in spring.\n' >>"$page"
done
run 42 wikitool publish -m Checked
token=$(sed -n 's/.*--confirm \([0-9a-f]*\).*/\1/p' "$dir/output")

say "Plain git meets the same gate"
git commit -qam Checked
run 1 git push

say "The person approves"
run 0 wikitool publish --confirm "$token"

# On a terminal, `wikitool approve` shows the change and asks. Here the review's token answers for the person.
show_approval() {
	ssh-keygen -q -t ed25519 -N '' -C Demo -f "$dir/key"
	printf '  approvers:\n    - %s\n' "$(cat "$dir/key.pub")" >>.wikitool.yml
	wikitool publish -m 'Ask for signatures' --confirm "$(review_token)" >/dev/null
	wikitool hooks install --server --root "$dir/remote.git" >/dev/null

	say "With approvers listed, a token is not enough, and the server holds to that"
	for page in crops/*.md jobs/*.md; do
		printf '\nChecked again in autumn.\n' >>"$page"
	done
	git commit -qam 'Checked again'
	run 1 git push --no-verify

	say "An approver signs, and the history says who"
	run 0 wikitool approve --key "$dir/key" --confirm "$(review_token)"
	run 0 git push
	run 0 wikitool history crops/Kale.md --limit 2
}

review_token() { wikitool review | sed -n 's/.*--confirm \([0-9a-f]*\).*/\1/p'; }

if command -v ssh-keygen >/dev/null; then
	show_approval
else
	say "A signed approval needs ssh-keygen, which is not installed"
fi

cat <<END

The wiki is in $dir/wiki. To go on:

  export PATH="$1:\$PATH"
  cd $dir/wiki
  wikitool explore Tomato
  wikitool undo --dry-run
  wikitool doctor
END
