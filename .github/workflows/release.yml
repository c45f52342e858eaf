name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
  # Builds the archives and wheels without publishing them.
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # Built on Ubuntu 22.04, so that the binaries require only glibc 2.35.
          - {os: ubuntu-24.04, container: "buildpack-deps:jammy"}
          - {os: ubuntu-24.04-arm, container: "buildpack-deps:jammy"}
          - {os: macos-15-intel, container: ""}
          - {os: macos-15, container: ""}
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      # `init --github` writes a workflow that uses this repository's action.
      CRDMATRIX_ACTION_REPOSITORY: ${{ github.repository }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: dtolnay/rust-toolchain@v1
        with:
          toolchain: "1.100"
      - uses: astral-sh/setup-uv@v7
      - run: make dist wheel MATURIN='uvx maturin'
      - name: Smoke-test the binary
        run: target/release/crdmatrix check --matrix matrices/default.yaml --quiet
      - name: Smoke-test the wheel
        run: uvx --from target/wheels/*.whl crdmatrix --version
      - name: Compare the binary's version with the tag
        if: github.ref_type == 'tag'
        run: test "$(target/release/crdmatrix --version)" = "crdmatrix ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v7
        with:
          name: dist-${{ matrix.os }}
          path: target/dist/*.tar.gz*
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.os }}
          path: target/wheels/*.whl

  release:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          path: assets
          pattern: "{dist,wheel}-*"
          merge-multiple: true
      - name: Write the Homebrew formula
        run: .github/release/print-formula "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$GITHUB_REF_NAME" assets >assets/crdmatrix.rb
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes assets/*
        env:
          GH_TOKEN: ${{ github.token }}

  image:
    needs: release
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          path: assets
          pattern: dist-*
          merge-multiple: true
      - uses: mamba-org/setup-micromamba@v3
      - run: .github/release/prepare-image-context assets context amd64 arm64
      - name: Build and push the image
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker buildx create --use
          docker buildx build --push --platform linux/amd64,linux/arm64 --file .github/release/Dockerfile \
            --tag "$image:${GITHUB_REF_NAME#v}" --tag "$image:latest" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" context
        env:
          GH_TOKEN: ${{ github.token }}

  # Both registries use trusted publishing, which the repository's owner must first configure there.
  wheels:
    if: vars.PUBLISH_WHEELS == 'true'
    needs: release
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          pattern: wheel-*
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1

  crates:
    if: vars.PUBLISH_CRATES == 'true'
    needs: release
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: dtolnay/rust-toolchain@v1
        with:
          toolchain: "1.100"
      - name: Set the repository that cargo-binstall downloads from
        run: sed -i "/^\[package\]/a repository = \"$GITHUB_SERVER_URL/$GITHUB_REPOSITORY\"" harness/cli/Cargo.toml
      - id: token
        uses: rust-lang/crates-io-auth-action@v1
      - run: cargo publish --workspace --locked --allow-dirty
        env:
          CARGO_REGISTRY_TOKEN: ${{ steps.token.outputs.token }}
