version: "2"

run:
  build-tags: [browser]

formatters:
  enable: [gofmt]

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable: [depguard, errorlint, nolintlint, unconvert, misspell]
  settings:
    errcheck:
      exclude-functions:
        # A failed write to a terminal or a buffer shows when it is flushed, or cannot be reported at all.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        # Files that are written are closed, and checked, in atomicfile.
        - (*os.File).Close
        - (io.ReadCloser).Close
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        processes:
          files: ["!**/internal/git/*", "!**/internal/program/*", "!**/internal/write/codeindex/*", "!**/internal/dev/sandbox/*", "!**/internal/dev/tools/**", "!$test"]
          deny:
            - {pkg: os/exec, desc: git is started by internal/git alone}
        protocol:
          files: ["!**/mcpserve/*"]
          deny:
            - {pkg: github.com/mark3labs/mcp-go, desc: only mcpserve speaks MCP}
        reading:
          files: ["**/wiki/*.go", "**/mcpserve/*.go", "**/internal/web/*.go", "**/internal/outgoing/*.go", "**/internal/corpus/*.go", "!$test"]
          deny:
            - {pkg: wikitool/hooks, desc: reading cannot write}
            - {pkg: wikitool/internal/write/publish, desc: reading cannot write}
            - {pkg: wikitool/internal/write/edit, desc: reading cannot write}
            - {pkg: wikitool/internal/write/git, desc: reading cannot write}
            - {pkg: wikitool/internal/write, desc: reading cannot write}
            - {pkg: wikitool/internal/setup, desc: reading cannot write}
        pure:
          files: ["**/gates/*.go", "!$test"]
          deny:
            - {pkg: os, desc: the gates do no I/O}
            - {pkg: net, desc: the gates do no I/O}
            - {pkg: time, desc: a verdict depends on its input alone}
            - {pkg: wikitool/internal/git, desc: the gates do no I/O}
        sandbox:
          files: ["!$test", "!**/internal/dev/tools/**"]
          deny:
            - {pkg: wikitool/internal/dev/sandbox, desc: it is for tests}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
