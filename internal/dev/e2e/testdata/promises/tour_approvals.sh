# Runs in the example wiki, after tour_functions.sh.
ssh-keygen -q -t ed25519 -N '' -C Example -f ../key
printf 'publish:\n  pull_requests: true\n  always_confirm: [held.md]\n  approvers:\n    - %s\n' "$(cat ../key.pub)" >.wikitool.yml
j publish publish
wikitool publish --confirm "$(field token)" >/dev/null
j history history --limit 1
j approve approve

echo Held >held.md
j publish publish --branch main
j review review --branch main
j approve approve --key ../key
j approve approve --key ../key --confirm "$(field token)"
echo More >>held.md
j publish publish --branch held
j doctor doctor --since origin/main --gates
j approve approve held
j approve approve held --confirm "$(field token)"
wikitool sync >/dev/null
j publish publish --branch main
j history history --limit 1
