# Runs in the example wiki, after tour_functions.sh.
export CLAUDE_CONFIG_DIR="$PWD/../claude"

j version version
j init init
j error read nowhere
printf -- '---\na: [\n---\n[[Nowhere]] [[Zucchini]] [F](a.go#F)\n\n```sh\nx\n```\n' >odd.md
printf 'package a\n\n// F calls G.\nfunc F() { G() }\n\nfunc G() {}\n\nfunc H() { F() }\n' >a.go
printf '= Book\n\ninclude::part.adoc[]\n' >book.adoc
printf '== Part\n' >part.adoc
j search search slugs --limit 1
j search search slugz
{ printf -- '---\nsuperseded_by: Kale\n---\n| Part |\n|---|\n'; seq -f '| part%g |' 100; } >prices.md
j search search part90 --also prices
j read read 'prices#L95'
rm prices.md
j read read Tomato
j read read Tomato --etag "$(field etag)"
j read read 'Tomato#problems' --etag 0
j read read Tomato --outline
j read read odd --blocks code
j explore explore Tomato
j explore explore book
j explore explore part
j list list --limit 1
j list list --type crop --fields sow --limit 1
j list list --count-by tags
cp crops/Kale.md crops/Copy.md
j list list --similar Kale
j edit edit crops/Copies.md --create --file crops/Kale.md --dry-run
wikitool edit crops/Copy.md --set sow=Never >/dev/null
j mv mv crops/Copy.md crops/Kale.md --merge --dry-run
rm crops/Copy.md
j types types --limit 1
j 'types NAME' types crop
j 'types NAME' types crop --infer
j status status
j lint lint --limit 1
j 'lint --fix' lint --fix
j doctor doctor
j new new crop Leek
j edit edit 'Tomato#problems' --delete --dry-run
j edit edit Kale --set sow=June
j mv mv Kale crops/Borecole.md
for op in search show callers callees impact explore; do j "code $op" code $op F; done
j 'code accept' code accept

git rm -q jobs/Slugs.md
git commit -qm Earlier
j review review
j publish publish
token=$(field token)
j publish publish --dry-run --confirm "$token"
j publish publish --confirm "$token"
j publish publish
j undo undo
j sync sync
git clone -q ../remote.git ../other
(cd ../other && echo More >>odd.md && git commit -qam More && git push -q)
j sync sync
(cd ../other && echo Theirs >>odd.md && git commit -qam Again && git push -q)
echo Mine >>odd.md
j review review
j sync sync
(cd ../other && echo Theirs >both.md && git add -A && git commit -qm Both && git push -q)
echo Mine >both.md
j review review
j sync sync
j status status
j sync sync --keep theirs
j history history --limit 1
j history history jobs/Slugs.md --diff
j restore restore jobs/Slugs.md --dry-run
echo "AKIA""Q7RZ3M5TLW2XK4VB" >key.md
j publish publish
rm key.md

j 'remotes allow' remotes allow ../second.git
j 'remotes list' remotes list
j 'remotes remove' remotes remove ../second.git
j 'remotes disarm' remotes disarm
j 'hooks install' hooks install --pre-commit
j 'hooks status' hooks status
j 'hooks uninstall' hooks uninstall
j 'mcp config' mcp config claude-code --write

mkdir -p ../kit/skills/sow ../kit/skills/reap ../claude/projects/shop/memory
printf -- '---\nname: sow\ndescription: Sow seeds\nallowed-tools: Read\n---\nREQUIRED: kit:water\nSee the skill `reap`.\n' >../kit/skills/sow/SKILL.md
printf -- '---\nname: reap\ndescription: Reap crops\n---\n' >../kit/skills/reap/SKILL.md
(cd ../kit && git init -q && git add -A && git commit -qm Kit)
j 'skills add' skills add ../kit
j 'skills sources' skills sources
j 'skills update' skills update
j 'skills search' skills search seeds
j 'skills show' skills show sow
j 'skills check' skills check sow
j 'skills install' skills install sow --force
j 'skills install' skills install reap
j 'skills remove' skills remove reap
j 'skills drop' skills drop kit
echo Note | j 'memory save' memory save --project shop note
j 'memory sync' memory sync
j 'memory projects' memory projects

# What a review puts first, and what tuning finds.
mkdir ../beds
cd ../beds
git init -q
git init -q --bare ../beds.git
git remote add origin ../beds.git
for n in 1 2 3 4 5; do printf 'Water at 6.\n\n[[Bed %s]] is a page to come.\n' $n >$n.md; done
echo 'A sentence that will move away.' >from.md
git add -A
git commit -qm Beds
git push -qu origin main
j lint lint
j init init
j 'init --tune' init --tune
echo Gone again >to.md
git add to.md
git commit -qm Draft
for n in 1 2 3 4 5; do printf 'Water at 7.\n\n[[Bed %s]] is a page to come.\n' $n >$n.md; done
printf 'Other words.\n\n' | cat - from.md >to.md
echo Empty >from.md
printf '\0' >map.png
ln -s to.md link
j review review
j publish publish

# A pull request, from its first publish to its merge.
mkdir ../team
cd ../team
git init -q
git init -q --bare ../team.git
git remote add origin ../team.git
echo 'publish: {pull_requests: true}' >.wikitool.yml
git add -A
git commit -qm Team
git push -qu origin main
printf '#!/bin/sh\necho "Pull request: https://forge.example/pull/1"\n' >../team.git/hooks/post-receive
chmod +x ../team.git/hooks/post-receive
echo '[[Nowhere]]' >new.md
j review review
j publish publish --branch new
j 'doctor --gates' doctor --since main --gates
j 'review --since' review --since main
git push -q origin "$(git commit-tree -p main -m Theirs 'main^{tree}'):refs/heads/main"
j sync sync
git push -q origin new:main
echo Later >later.md
git add -A
git commit -qm Later
j publish publish
j sync sync

# Only a server has a status with a remote. This one is stale, so that every field has a value.
git init -q ../followed
git -C ../followed commit -q --allow-empty -m Good
echo 'pages: [' >../followed/.wikitool.yml
git -C ../followed add -A
git -C ../followed commit -qm Bad
reply=$(echo '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"status"}}' | wikitool mcp serve --from ../followed 2>/dev/null)
reply=${reply#*\"structuredContent\":}
printf 'status with --from\t%s\n' "${reply%\}\}}"
