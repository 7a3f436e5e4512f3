PREFIX  ?= $(HOME)/.local
VERSION ?= $(shell git describe --tags --always --abbrev=12 --dirty 2>/dev/null || echo dev)
COMMIT  ?= $(shell git rev-parse HEAD 2>/dev/null)
LDFLAGS := -s -w -X wikitool/internal/program.version=$(VERSION) -X wikitool/internal/program.commit=$(COMMIT)
GOLANGCI := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

# Any program that builds as podman does, such as docker. An OCI image has no place for a health check.
ENGINE ?= podman
IMAGE ?= wikitool
IMAGE_FORMAT := $(if $(findstring podman,$(ENGINE)),--format docker)
IMAGE_DIR ?= bin/image

# The agents' clients that are tested, and where `make clients` puts them. The user nobody must be able to read it.
CLIENT_PACKAGES := @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0 opencode-ai@1.19.5 @github/copilot@1.0.102
CLIENTS ?= /var/tmp/wikitool-clients

FUZZTIME ?= 3m
SEED ?= 1

.PHONY: build demo test test-race test-browser test-forge test-sites image test-image clients test-clients test-systems soak cover fuzz install dist lint bench conformance docs promises clean

build:
	CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags '$(LDFLAGS)' -o bin/ ./cmd/wikitool

demo: build
	@sh internal/dev/tools/demo.sh "$(CURDIR)/bin"

# The end-to-end tests build the binary, which Go's test cache does not see.
test:
	go test -count=1 -timeout 20m ./...

# Through GOFLAGS, the binary that the tests build gets the race detector too. It needs a C compiler.
test-race:
	GOFLAGS=-race GORACE='halt_on_error=1 atexit_sleep_ms=0' go test -count=1 -short -timeout 40m ./...

soak:
	go test -count=1 -timeout 3h -v -run 'TestModel|TestEveryPoint|TestManyFetches' ./internal/dev/e2e -fetches 2000 -every-step -model-steps 10000 -model-seed $(SEED)

cover:
	@sh internal/dev/tools/cover.sh

fuzz:
	@sh internal/dev/tools/fuzz.sh $(FUZZTIME)

# Needs chromium on PATH.
test-browser:
	go test -count=1 -tags browser -run Browser ./internal/dev/e2e

# Needs gitea and sshd. Both listen on loopback only.
test-forge:
	go test -count=1 -tags forge -run Forge ./internal/dev/e2e

# Needs mkdocs with pymdown-extensions, hugo and mdbook. It also runs jekyll, vitepress, docusaurus and antora if they are on PATH.
test-sites:
	go test -count=1 -timeout 30m -tags sites -run RealGenerators ./internal/dev/e2e

# For another processor, set GOARCH.
image:
	mkdir -p '$(IMAGE_DIR)'
	CGO_ENABLED=0 GOOS=linux go build -trimpath -buildvcs=false -ldflags '$(LDFLAGS)' -o '$(IMAGE_DIR)/' ./cmd/wikitool
	GOOS= GOARCH= go run ./internal/dev/tools/roots > '$(IMAGE_DIR)/ca-certificates.crt'
	chmod a+rX '$(IMAGE_DIR)'/*
	$(ENGINE) build $(IMAGE_FORMAT) --platform "linux/$$(go env GOARCH)" --network none --file deploy/Containerfile --tag '$(IMAGE)' \
		--build-arg VERSION='$(VERSION)' --build-arg REVISION='$(COMMIT)' '$(IMAGE_DIR)'

# Needs podman, runc, docker-compose and traefik, and no network.
test-image:
	go test -count=1 -tags image -run Image ./internal/dev/e2e

# Needs Node.js 22 or newer.
clients:
	test "$$(cat '$(CLIENTS)/installed' 2>/dev/null)" = '$(CLIENT_PACKAGES)' || \
		npm install --prefix '$(CLIENTS)' --no-audit --no-fund --save-exact $(CLIENT_PACKAGES)
	echo '$(CLIENT_PACKAGES)' > '$(CLIENTS)/installed'

# Needs Linux, root, tmux and ip, and node and pwsh in folders that anyone may read. The tests run with no network but loopback.
test-clients: clients
	CLIENTS='$(CLIENTS)' go test -count=1 -timeout 20m -tags clients -run Client -exec 'unshare --net' ./internal/dev/e2e

# Needs Linux, root, wine with its preloader, ld, mkfs.exfat and mount.exfat-fuse. The disk is mounted for the tests alone.
# They have no network, so the modules that only Windows needs are fetched first.
test-systems:
	go mod download
	go test -count=1 -tags systems -run 'ExFAT|Wine' -exec 'unshare --mount --net' ./internal/dev/e2e

install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/wikitool "$(DESTDIR)$(PREFIX)/bin/wikitool"

dist:
	rm -rf dist
	go run ./internal/dev/tools/dist -version '$(VERSION)' -ldflags '$(LDFLAGS)' -time "$$(git log -1 --format=%ct 2>/dev/null || echo 0)"

lint: build
	go vet ./...
	go run $(GOLANGCI) run
	GOFLAGS=-tags=browser,clients,forge,image,sites,systems go run ./internal/dev/tools/style ./...
	bin/wikitool lint --root .

# For example: make bench BENCH='-wiki DIR -small DIR'. See docs/performance.md.
bench: build
	go run ./internal/dev/tools/bench $(BENCH)

# Needs Node.js 22 or newer.
conformance: build
	sh internal/dev/tools/conformance.sh "$(CURDIR)/bin/wikitool"

docs:
	go run ./internal/dev/tools/reference > docs/commands.md

promises:
	go test -count=1 ./internal/dev/e2e -run Promised -promise

clean:
	rm -rf bin dist .cover
