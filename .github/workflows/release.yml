# A tag such as v0.2.0 builds every platform and makes a draft release of the archives.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { platform: linux_amd64, runner: ubuntu-22.04 }
          - { platform: linux_arm64, runner: ubuntu-22.04-arm }
          - { platform: darwin_amd64, runner: macos-15-intel }
          - { platform: darwin_arm64, runner: macos-15 }
          - { platform: windows_amd64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: rustup update --no-self-update stable
      - run: cargo +stable install --locked --path crates/gkeform --root out
      - run: test "$(out/bin/gkeform --version)" = "gkeform ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: out/bin

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install --no-self-update stable && rustup default stable
      - run: cargo xtask test
      - uses: actions/download-artifact@v5
        with:
          path: builds
      - name: Pack
        run: |
          flags=()
          for build in builds/*; do flags+=(--from "$(basename "$build")=$build"); done
          cargo xtask dist "${flags[@]}"
          tar -czf dist/mirror.tar.gz -C dist mirror
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes dist/*_* dist/mirror.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
