#!/bin/sh
# Checks the MCP server with the protocol's own Inspector and conformance suite.
# It takes the binary, and needs Node.js 22 or newer.
set -eu
wikitool=$1
tools=${XDG_CACHE_HOME:-$HOME/.cache}/wikitool-conformance
[ -d "$tools/node_modules/next-conformance" ] || npm install --prefix "$tools" --no-audit --no-fund --loglevel=error \
	@modelcontextprotocol/inspector@2.12 stable-conformance@npm:@modelcontextprotocol/conformance@0.1.16 \
	next-conformance@npm:@modelcontextprotocol/conformance@0.2.0-alpha.12

dir=$(mktemp -d)
cd "$dir"
"$wikitool" init --example wiki >/dev/null
"$wikitool" mcp serve --root wiki --http 127.0.0.1:0 2>log &
server=$!
trap 'kill "$server"; rm -rf "$dir"' EXIT
for _ in 1 2 3 4 5 6 7 8 9 10; do grep -q /mcp log || sleep 1; done
url=$(sed -n 's/.* at //p' log)

check() {
	name=$1
	shift
	if "$@" >out 2>&1; then echo "ok    $name"; else cat out; echo "FAIL  $name"; exit 1; fi
}

printf '#!/bin/sh\nexec "%s" mcp serve --root "%s/wiki"\n' "$wikitool" "$dir" >stdio
chmod +x stdio
for era in modern legacy; do
	for target in "$url" "$dir/stdio"; do
		check "inspector, $era, ${target##*/}" "$tools/node_modules/.bin/mcp-inspector" --cli "$target" --protocol-era "$era" --method tools/list --strict
	done
done
for scenario in server-initialize ping tools-list resources-list prompts-list dns-rebinding-protection; do
	check "$scenario" node "$tools/node_modules/stable-conformance/dist/index.js" server --url "$url" --scenario "$scenario"
done
for scenario in tools-list resources-list prompts-list caching http-header-validation sep-2164-resource-not-found; do
	check "$scenario, 2026-07-28" node "$tools/node_modules/next-conformance/dist/index.js" server --url "$url" --scenario "$scenario" --spec-version 2026-07-28
done
