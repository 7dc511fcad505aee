name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 }
      - uses: actions/setup-go@v5
        with: { go-version-file: go.mod }
      - uses: mamba-org/setup-micromamba@v2
      - name: Allow user namespaces, which the overlay backend needs
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Run every check
        run: |
          sudo git config --system --add safe.directory '*'
          sudo env PATH="$PATH" .ci/run

  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: { go-version-file: go.mod }
      - run: brew install fish gnupg tmux zstd
      # Without CI set, the tests that need Linux's tools skip, and say so.
      - run: env -u CI go test ./...
