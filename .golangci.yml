version: "2"

run:
  build-tags: [manpages]

linters:
  enable:
    - depguard
    - errorlint
    - forbidigo
    - misspell
    - nolintlint
    - revive
    - unparam
  settings:
    # Imports run one way: cmd → tui → core → platform.
    depguard:
      rules:
        tui:
          files: ["${base-path}/tui/**"]
          deny:
            - { pkg: example.com/quarters/cmd, desc: tui is below cmd }
        core:
          files: ["${base-path}/core/**"]
          deny:
            - { pkg: example.com/quarters/cmd, desc: core is below cmd }
            - { pkg: example.com/quarters/tui, desc: core is below tui }
            - { pkg: github.com/charmbracelet, desc: core draws nothing }
            - { pkg: github.com/spf13, desc: core parses no flags }
        # So do the groups of core: each may import only those before it. Tests may use any.
        core-fault:
          files: ["${base-path}/core/fault/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: &later-groups [{ pkg: example.com/quarters/core, desc: that group is above this one }]
          allow:
            - example.com/quarters/core/fault
        core-text:
          files: ["${base-path}/core/text/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *later-groups
          allow:
            - example.com/quarters/core/fault
            - example.com/quarters/core/text
        core-base:
          files: ["${base-path}/core/base/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *later-groups
          allow:
            - example.com/quarters/core/fault
            - example.com/quarters/core/text
            - example.com/quarters/core/base
        core-home:
          files: ["${base-path}/core/home/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *later-groups
          allow:
            - example.com/quarters/core/fault
            - example.com/quarters/core/text
            - example.com/quarters/core/base
            - example.com/quarters/core/home
        core-space:
          files: ["${base-path}/core/space/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *later-groups
          allow:
            - example.com/quarters/core/fault
            - example.com/quarters/core/text
            - example.com/quarters/core/base
            - example.com/quarters/core/home
            - example.com/quarters/core/space
        core-files:
          files: ["${base-path}/core/files/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *later-groups
          allow:
            - example.com/quarters/core/fault
            - example.com/quarters/core/text
            - example.com/quarters/core/base
            - example.com/quarters/core/home
            - example.com/quarters/core/space
            - example.com/quarters/core/files
        core-layer:
          files: ["${base-path}/core/layer/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *later-groups
          allow:
            - example.com/quarters/core/fault
            - example.com/quarters/core/text
            - example.com/quarters/core/base
            - example.com/quarters/core/home
            - example.com/quarters/core/space
            - example.com/quarters/core/files
            - example.com/quarters/core/layer
        core-lifecycle:
          files: ["${base-path}/core/lifecycle/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *later-groups
          allow:
            - example.com/quarters/core/fault
            - example.com/quarters/core/text
            - example.com/quarters/core/base
            - example.com/quarters/core/home
            - example.com/quarters/core/space
            - example.com/quarters/core/files
            - example.com/quarters/core/layer
            - example.com/quarters/core/lifecycle
        core-copies:
          files: ["${base-path}/core/copies/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *later-groups
          allow:
            - example.com/quarters/core/fault
            - example.com/quarters/core/text
            - example.com/quarters/core/base
            - example.com/quarters/core/home
            - example.com/quarters/core/space
            - example.com/quarters/core/files
            - example.com/quarters/core/layer
            - example.com/quarters/core/lifecycle
            - example.com/quarters/core/copies
        core-launch:
          files: ["${base-path}/core/launch/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *later-groups
          allow:
            - example.com/quarters/core/fault
            - example.com/quarters/core/text
            - example.com/quarters/core/base
            - example.com/quarters/core/home
            - example.com/quarters/core/space
            - example.com/quarters/core/files
            - example.com/quarters/core/layer
            - example.com/quarters/core/lifecycle
            - example.com/quarters/core/copies
            - example.com/quarters/core/launch
        core-client:
          files: ["${base-path}/core/client/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *later-groups
          allow:
            - example.com/quarters/core/fault
            - example.com/quarters/core/text
            - example.com/quarters/core/base
            - example.com/quarters/core/home
            - example.com/quarters/core/space
            - example.com/quarters/core/files
            - example.com/quarters/core/layer
            - example.com/quarters/core/lifecycle
            - example.com/quarters/core/copies
            - example.com/quarters/core/launch
            - example.com/quarters/core/client
        core-status:
          files: ["${base-path}/core/status/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *later-groups
          allow:
            - example.com/quarters/core/fault
            - example.com/quarters/core/text
            - example.com/quarters/core/base
            - example.com/quarters/core/home
            - example.com/quarters/core/space
            - example.com/quarters/core/files
            - example.com/quarters/core/layer
            - example.com/quarters/core/lifecycle
            - example.com/quarters/core/copies
            - example.com/quarters/core/launch
            - example.com/quarters/core/client
            - example.com/quarters/core/status
        platform:
          files: ["${base-path}/platform/**", "${base-path}/assets/**"]
          deny:
            - { pkg: example.com/quarters/cmd, desc: platform and assets are at the bottom }
            - { pkg: example.com/quarters/tui, desc: platform and assets are at the bottom }
            - { pkg: example.com/quarters/core, desc: platform and assets are at the bottom }
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|print|println|os\.(Stdout|Stderr|Exit))$
          msg: core returns values and errors; it never prints or exits
    errcheck:
      exclude-functions:
        - golang.org/x/sys/unix.Close
  exclusions:
    presets: [std-error-handling]
    rules:
      - path-except: ^core/
        linters: [forbidigo]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
