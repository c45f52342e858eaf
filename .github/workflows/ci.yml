name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.100 --profile minimal --component clippy,rustfmt && rustup default 1.100
      - uses: Swatinem/rust-cache@v2
      # The recordings were made on conda-forge's builds of the servers.
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v3
      - if: runner.os == 'Linux'
        uses: actions/cache@v5
        with:
          path: ~/.cache/crdmatrix
          key: test-servers-${{ runner.os }}-${{ hashFiles('harness/core/src/release/minors.rs') }}
      - run: command -v cargo-deny || cargo install --locked cargo-deny
      - run: make lint
      - if: runner.os == 'Linux'
        run: make test test-renderers

  kind:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/crdmatrix
        with:
          command: run
          matrix: matrices/default.yaml
          backend: kind
          artifact: reports
