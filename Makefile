PREFIX  ?= $(HOME)/.local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
COMMIT  ?= $(shell git rev-parse HEAD 2>/dev/null)
LDFLAGS := -s -w -X wikitool/internal/program.version=$(VERSION) -X wikitool/internal/program.commit=$(COMMIT)
GOLANGCI := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.PHONY: build demo test test-browser install lint bench conformance docs clean

build:
	CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags '$(LDFLAGS)' -o bin/ ./cmd/wikitool

demo: build
	@sh internal/tools/demo.sh "$(CURDIR)/bin"

# The end-to-end tests build the binary, which Go's test cache does not see.
test:
	go test -count=1 ./...

# Needs chromium on PATH.
test-browser:
	go test -count=1 -tags browser -run Browser ./internal/e2e

install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/wikitool "$(DESTDIR)$(PREFIX)/bin/wikitool"

lint: build
	go vet ./...
	go run $(GOLANGCI) run
	bin/wikitool lint --root .

# For example: make bench BENCH='-wiki DIR -small DIR'. See docs/performance.md.
bench: build
	go run ./internal/tools/bench $(BENCH)

# Needs Node.js 22 or newer.
conformance: build
	sh internal/tools/conformance.sh "$(CURDIR)/bin/wikitool"

docs:
	go run ./internal/tools/reference > docs/commands.md

clean:
	rm -rf bin dist .cover
