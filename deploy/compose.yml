# Two replicas behind Traefik, at http://localhost:8080/mcp. INSTALL-MCP.md explains the variables.
name: wikitool

x-replica: &replica
  image: ${WIKITOOL_IMAGE:-wikitool}
  # The image is from `make image`. One of the same name in a public registry would be a stranger's.
  pull_policy: never
  command:
    - mcp
    - serve
    - --from=${WIKI_URL:?give the URL of the repository}
    - --root=${WIKI_FOLDER:-.}
    - --every=${WIKI_EVERY:-60s}
    - --http=0.0.0.0:8765
    - --allow-host=${WIKI_HOST:-localhost}
  environment:
    WIKITOOL_MCP_TOKEN: ${WIKITOOL_MCP_TOKEN:?give the token that clients must send}
    WIKITOOL_FROM_TOKEN: ${WIKITOOL_FROM_TOKEN:-}
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges]
  restart: unless-stopped

services:
  wiki-a: *replica
  wiki-b: *replica
  traefik:
    image: docker.io/library/traefik:v3.7
    command:
      - --entrypoints.web.address=:8080
      - --providers.file.filename=/etc/traefik/wiki.yml
      - --global.checknewversion=false
    # Add TLS to the entry point before you publish it on another address.
    ports: ["127.0.0.1:${WIKI_PORT:-8080}:8080"]
    volumes: ["./traefik.yml:/etc/traefik/wiki.yml:ro"]
    depends_on: [wiki-a, wiki-b]
    read_only: true
    restart: unless-stopped
