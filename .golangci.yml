version: "2"

run:
  build-tags: [browser, clients, forge, image, sites, systems]

formatters:
  enable: [gofmt]

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable: [depguard, errorlint, forbidigo, nolintlint, unconvert, misspell]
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
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^git\.Repo\.(Run|Output|Optional)$
          msg: only git, git/draft and write/git spell out git's arguments; add a function to one of them
        - pattern: ^(os\.(WriteFile|Create|OpenFile|Remove|RemoveAll|Rename|Mkdir|MkdirAll|Truncate)|(atomicfile|state)\.Write\w*)$
          msg: reading cannot write
        - pattern: \.NewReceivePackSession$
          msg: only git pushes, so that the hooks run
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        processes:
          files: ["!**/internal/git/*", "!**/internal/program/*", "!**/internal/write/clients/*", "!**/internal/write/codeindex/*", "!**/internal/write/signing/*", "!**/internal/dev/sandbox/*", "!**/internal/dev/tools/**", "!$test"]
          deny:
            - {pkg: os/exec, desc: git is started by internal/git alone}
        protocol:
          files: ["!**/mcpserve/*"]
          deny:
            - {pkg: github.com/mark3labs/mcp-go, desc: only mcpserve speaks MCP}
        push:
          files: ["!$test"]
          deny:
            - {pkg: github.com/go-git/go-git/v5$, desc: "it can push and write a work tree, past the gates and the one writer; use its plumbing"}
        # The one list of packages that code which only reads may import. TestReadingCannotWrite holds
        # indirect imports to it too. Add a package only if it can change no file of the user's, and no remote.
        readers:
          files: ["${config-path}/{wiki,mcpserve,gates,internal/web}/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: wikitool/, desc: "reading cannot write, and this package is not on the list of readers in .golangci.yml"}
          allow:
            - wikitool/gates$
            - wikitool/wiki$
            - wikitool/internal/atomicfile$
            - wikitool/internal/config$
            - wikitool/internal/config/approver$
            - wikitool/internal/corpus$
            - wikitool/internal/corpus/cache$
            - wikitool/internal/fault$
            - wikitool/internal/git$
            - wikitool/internal/git/approval$
            - wikitool/internal/git/draft$
            - wikitool/internal/git/replica$
            - wikitool/internal/httpguard$
            - wikitool/internal/outgoing/conflict$
            - wikitool/internal/outgoing/digest$
            - wikitool/internal/outgoing/report$
            - wikitool/internal/outgoing/review$
            - wikitool/internal/outgoing/secrets$
            - wikitool/internal/page$
            - wikitool/internal/page/asciidoc$
            - wikitool/internal/page/asciidoc/attrlist$
            - wikitool/internal/page/asciidoc/display$
            - wikitool/internal/page/asciidoc/inline$
            - wikitool/internal/page/dialect$
            - wikitool/internal/page/element$
            - wikitool/internal/page/fields$
            - wikitool/internal/page/markdown$
            - wikitool/internal/page/merge$
            - wikitool/internal/page/passage$
            - wikitool/internal/page/terms$
            - wikitool/internal/parallel$
            - wikitool/internal/program$
            - wikitool/internal/query/approvers$
            - wikitool/internal/query/code$
            - wikitool/internal/query/history$
            - wikitool/internal/query/links$
            - wikitool/internal/query/lint$
            - wikitool/internal/query/listblock$
            - wikitool/internal/query/locate$
            - wikitool/internal/query/pagetype$
            - wikitool/internal/query/render$
            - wikitool/internal/query/search$
            - wikitool/internal/query/selection$
            - wikitool/internal/query/skills$
            - wikitool/internal/state$
            - wikitool/internal/text/disguise$
            - wikitool/internal/text/glob$
            - wikitool/internal/text/jsonedit$
            - wikitool/internal/text/near$
            - wikitool/internal/text/plain$
            - wikitool/internal/text/relpath$
            - wikitool/internal/text/textdiff$
            - wikitool/internal/text/textfile$
            - wikitool/internal/text/when$
        pure:
          files: ["${config-path}/gates/**", "!$test"]
          list-mode: lax
          allow: [wikitool/internal/text/]
          deny:
            - {pkg: os, desc: the gates do no I/O}
            - {pkg: net, desc: the gates do no I/O}
            - {pkg: time, desc: a verdict depends on its input alone}
            - {pkg: wikitool/internal, desc: the gates do no I/O}
        dev:
          files: ["!$test", "!**/internal/dev/**"]
          deny:
            - {pkg: wikitool/internal/dev, desc: it is for tests and tools}
        # The order of the layers. Each rule keeps one folder from all those that come after it.
        below-cli:
          files: ["${config-path}/internal/{web,httpguard,doctor,setup,write,outgoing,query,corpus,config,page,git,text,state,program,parallel,fault,atomicfile}/**", "${config-path}/{mcpserve,hooks,wiki,gates}/**"]
          deny: [{pkg: wikitool/internal/cli, desc: &downward "it comes earlier in the order of Layers, in docs/architecture.md"}]
        below-web:
          files: ["${config-path}/internal/{httpguard,doctor,setup,write,outgoing,query,corpus,config,page,git,text,state,program,parallel,fault,atomicfile}/**", "${config-path}/{mcpserve,hooks,wiki,gates}/**"]
          deny: [{pkg: wikitool/internal/web, desc: *downward}]
        below-mcpserve:
          files: ["${config-path}/internal/{httpguard,doctor,setup,write,outgoing,query,corpus,config,page,git,text,state,program,parallel,fault,atomicfile}/**", "${config-path}/{hooks,wiki,gates}/**"]
          deny: [{pkg: wikitool/mcpserve, desc: *downward}]
        below-httpguard:
          files: ["${config-path}/internal/{doctor,setup,write,outgoing,query,corpus,config,page,git,text,state,program,parallel,fault,atomicfile}/**", "${config-path}/{hooks,wiki,gates}/**"]
          deny: [{pkg: wikitool/internal/httpguard, desc: *downward}]
        below-doctor:
          files: ["${config-path}/internal/{setup,write,outgoing,query,corpus,config,page,git,text,state,program,parallel,fault,atomicfile}/**", "${config-path}/{hooks,wiki,gates}/**"]
          deny: [{pkg: wikitool/internal/doctor, desc: *downward}]
        below-setup:
          files: ["${config-path}/internal/{write,outgoing,query,corpus,config,page,git,text,state,program,parallel,fault,atomicfile}/**", "${config-path}/{hooks,wiki,gates}/**"]
          deny: [{pkg: wikitool/internal/setup, desc: *downward}]
        below-hooks:
          files: ["${config-path}/internal/{write,outgoing,query,corpus,config,page,git,text,state,program,parallel,fault,atomicfile}/**", "${config-path}/{wiki,gates}/**"]
          deny: [{pkg: wikitool/hooks, desc: *downward}]
        below-write:
          files: ["${config-path}/internal/{outgoing,query,corpus,config,page,git,text,state,program,parallel,fault,atomicfile}/**", "${config-path}/{wiki,gates}/**"]
          deny: [{pkg: wikitool/internal/write, desc: *downward}]
        below-wiki:
          files: ["${config-path}/internal/{outgoing,query,corpus,config,page,git,text,state,program,parallel,fault,atomicfile}/**", "${config-path}/gates/**"]
          deny: [{pkg: wikitool/wiki, desc: *downward}]
        below-outgoing:
          files: ["${config-path}/internal/{query,corpus,config,page,git,text,state,program,parallel,fault,atomicfile}/**", "${config-path}/gates/**"]
          deny: [{pkg: wikitool/internal/outgoing, desc: *downward}]
        below-query:
          files: ["${config-path}/internal/{corpus,config,page,git,text,state,program,parallel,fault,atomicfile}/**", "${config-path}/gates/**"]
          deny: [{pkg: wikitool/internal/query, desc: *downward}]
        below-corpus:
          files: ["${config-path}/internal/{config,page,git,text,state,program,parallel,fault,atomicfile}/**", "${config-path}/gates/**"]
          deny: [{pkg: wikitool/internal/corpus, desc: *downward}]
        below-config:
          files: ["${config-path}/internal/{page,git,text,state,program,parallel,fault,atomicfile}/**", "${config-path}/gates/**"]
          deny: [{pkg: wikitool/internal/config, desc: *downward}]
        below-gates:
          files: ["${config-path}/internal/{page,git,text,state,program,parallel,fault,atomicfile}/**"]
          deny: [{pkg: wikitool/gates, desc: *downward}]
        below-page:
          files: ["${config-path}/internal/{git,text,state,program,parallel,fault,atomicfile}/**"]
          deny: [{pkg: wikitool/internal/page, desc: *downward}]
        below-git:
          files: ["${config-path}/internal/{text,state,program,parallel,fault,atomicfile}/**"]
          deny: [{pkg: wikitool/internal/git, desc: *downward}]
        below-text:
          files: ["${config-path}/internal/{state,program,parallel,fault,atomicfile}/**"]
          deny: [{pkg: wikitool/internal/text, desc: *downward}]
        below-state:
          files: ["${config-path}/internal/{program,parallel,fault,atomicfile}/**"]
          deny: [{pkg: wikitool/internal/state, desc: *downward}]
        below-program:
          files: ["${config-path}/internal/{parallel,fault,atomicfile}/**"]
          deny: [{pkg: wikitool/internal/program, desc: *downward}]
        below-parallel:
          files: ["${config-path}/internal/{fault,atomicfile}/**"]
          deny: [{pkg: wikitool/internal/parallel, desc: *downward}]
        below-fault:
          files: ["${config-path}/internal/atomicfile/**"]
          deny: [{pkg: wikitool/internal/fault, desc: *downward}]

  exclusions:
    rules:
      - path: ^internal/(write/)?git/
        text: spell out git's arguments
        linters: [forbidigo]
      # These readers write nothing at all. Others write the cache, a draft or a trace.
      - path-except: ^(wiki|gates|internal/(web|outgoing|query|config|page|text))/
        text: reading cannot write
        linters: [forbidigo]
      - path: _test\.go$
        text: reading cannot write
        linters: [forbidigo]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
