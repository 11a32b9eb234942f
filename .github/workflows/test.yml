name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian 12 fixes the versions of clang-format, clang-tidy and Emscripten.
    container: node:20-bookworm
    timeout-minutes: 45
    env:
      P2O_WERROR: "1"
      XDG_CACHE_HOME: /tmp/cache
    steps:
      - uses: actions/checkout@v5
      - name: Trust the checkout, which belongs to another user than the container's
        run: git config --global --add safe.directory '*'
      - name: Install Go, which builds actionlint
        uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - uses: actions/cache@v4
        with:
          path: /tmp/cache/p2o-wasm
          key: tools-${{ hashFiles('cmake/sources.json', 'scripts/lib/linters.js', 'tests/reference/*') }}
      - run: .ci/run --no-models
