name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  linux:
    name: Every test, on Linux
    # Debian, whose chromium-common has SwiftShader. The scripts install what the tests need.
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install --profile minimal --component clippy,rustfmt "$RUSTUP_TOOLCHAIN"
      - run: .ci/run

  # These runners have no glslang, glTF validator, Xvfb or SwiftShader, and no real GPU: Windows draws
  # with its software adapter and macOS with a virtual one. So they run the tests named here, and no
  # others. None opens a window. With no adapter, the last step fails.
  elsewhere:
    name: Some tests, on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: macOS, runner: macos-15, features: "" }
          - { system: Windows, runner: windows-2025, features: static-dxc }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    env:
      FEATURES: ${{ matrix.features }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install --profile minimal --component clippy "$RUSTUP_TOOLCHAIN"
      - run: cargo clippy --locked --features "$FEATURES" --all-targets -- -D warnings
      - name: The library's own tests
        run: cargo test --locked --features "$FEATURES" --lib
      - name: The gnome, the elk, sessions, and the studio's care of work
        run: >-
          cargo test --locked --features "$FEATURES" --test maquette --
          gnome:: cervid:: sessions::
          studio::code_pane:: studio::leaving:: studio::names:: studio::safety::

  download:
    name: The download for ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # Debian 11, so that the program asks for no newer C library than most systems have.
          - { system: linux, runner: ubuntu-24.04, container: "rust:1.95-bullseye" }
          - { system: macos, runner: macos-15 }
          - { system: windows, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install --profile minimal "$RUSTUP_TOOLCHAIN"
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: maquette-${{ matrix.system }}
          path: target/downloads/maquette-${{ matrix.system }}.*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [linux, elsewhere, download]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes maquette-*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
