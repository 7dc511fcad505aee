version: "3"

tasks:
  build:
    desc: Build a release binary as .build/quarters
    env: { CGO_ENABLED: "0" }
    cmds:
      - go build -trimpath -ldflags "-s -w" -o .build/ ./cmd/quarters

  test:
    desc: Run the tests
    cmds:
      - go test ./...

  test:faults:
    desc: Kill every command at each system call that changes the disk, and fail each such call
    cmds:
      - go test ./cmd/e2e/faults -every-fault -timeout 120m

  test:race:
    desc: Run commands and the manager against one store at once, under the race detector
    cmds:
      - CGO_ENABLED=1 go build -race -o .build/race/ ./cmd/quarters
      - QUARTERS_TEST_BINARY="$PWD/.build/race/quarters" go test -count=1 ./cmd/e2e/... -run AtOnce

  test:kernels:
    desc: Run end-to-end tests on Debian's kernels in QEMU. Add "-- 6.12 xfs layers" for one guest; see .ci/kernels/matrix
    cmds:
      - .ci/kernels/run {{.CLI_ARGS}}

  fuzz:
    desc: Run each fuzzer for ten minutes, or for FUZZTIME
    vars: { FUZZTIME: '{{.FUZZTIME | default "10m"}}' }
    cmds:
      - |
        git grep -E '^func Fuzz' | sed -E 's|/[^/]*:func (Fuzz[A-Za-z]*).*| \1|' | while read -r package name; do
          go test "./$package" -run '^$' -fuzz "^$name\$" -fuzztime {{.FUZZTIME}} -fuzzminimizetime 1x || exit
        done

  lint:
    desc: Check the format, vet and lint all code, and build it for macOS
    cmds:
      - test -z "$(gofmt -l .)" || { gofmt -d .; exit 1; }
      - go mod tidy -diff
      - go vet -tags manpages ./...
      - golangci-lint run
      - GOOS=darwin GOARCH=arm64 go build ./...
      - GOOS=darwin GOARCH=arm64 go vet ./...
      - GOOS=darwin GOARCH=arm64 golangci-lint run
      - actionlint

  docs:
    desc: Rewrite the pages that are made from the code
    cmds:
      - go test ./cmd/quarters ./core/doctor -run Manual -update

  bench:
    desc: Time Quarters beside its peers. Add "-- -strict" to fail on a missed target, or "-- -wide" for every command at several sizes
    deps: [build]
    env: { CGO_ENABLED: "0" }
    cmds:
      - go build -trimpath -ldflags "-s -w" -o .build/ ./cmd/bench/...
      - go test ./tui -run '^$' -bench Key
      - .build/bench {{.CLI_ARGS}}

  package:
    desc: Build static binaries for Linux and macOS, and Debian packages, in .build/dist
    cmds:
      - .ci/package
