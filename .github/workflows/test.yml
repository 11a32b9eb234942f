# The collection of real models is not in the repository. Set the repository variable MODELS_URL to
# a tar archive of it, or to "none" to check only the models that Paddle exports during the run.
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
      MODELS_URL: ${{ vars.MODELS_URL }}
    steps:
      - uses: actions/checkout@v5
      - name: Trust the checkout, which belongs to another user than the container's
        run: git config --global --add safe.directory '*'
      - name: Install Go, which builds actionlint
        uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - uses: actions/cache@v5
        with:
          path: /tmp/cache/p2o-wasm
          key: tools-${{ hashFiles('cmake/sources.json', 'scripts/lib/cached.js', 'tests/reference/*') }}
      - name: Fetch the models
        if: env.MODELS_URL != 'none'
        run: |
          : "${MODELS_URL:?is not set. Set this repository variable to an archive of models, or to none}"
          mkdir /tmp/models
          curl --fail --location --output /tmp/models.tar "$MODELS_URL"
          tar -xf /tmp/models.tar -C /tmp/models
      - run: .ci/run ${{ env.MODELS_URL == 'none' && '--no-models' || '/tmp/models' }}

  build:
    runs-on: ubuntu-latest
    container: node:20-bookworm
    steps:
      - uses: actions/checkout@v5
      - run: npm run build -- wasm types
      - run: node tests/runtimes/scenarios.js write dist/on-linux.json
      - uses: actions/upload-artifact@v6
        with:
          name: dist
          path: dist

  systems:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
        node: ["20", "26"]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
      - uses: actions/download-artifact@v7
        with:
          name: dist
          path: dist
      - run: node tests/runtimes/scenarios.js check dist/on-linux.json

  command:
    needs: build
    strategy:
      matrix:
        node: ["20.0.0", "26"]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
      - run: echo "P2O_NODE=$(command -v node)" >> "$GITHUB_ENV"
      - name: Install the Node that runs the tests
        uses: actions/setup-node@v6
        with:
          node-version: "24"
      - uses: actions/download-artifact@v7
        with:
          name: dist
          path: dist
      - run: npm ci --ignore-scripts
      - run: node --test tests/cli/*.test.js
