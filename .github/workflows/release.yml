name: Release

on:
  push:
    tags: ["v*"]

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows-x86_64, runner: windows-latest, program: finchlab.exe }
          - { system: macos-arm64, runner: macos-latest, program: finchlab }
          - { system: macos-x86_64, runner: macos-15-intel, program: finchlab }
          # An old system, so that the program runs with an old C library.
          - { system: linux-x86_64, runner: ubuntu-22.04, program: finchlab }
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    defaults:
      run:
        shell: bash
    env:
      FINCHLAB_PAGE: ${{ vars.FINCHLAB_PAGE || format('https://{0}.github.io/{1}/', github.repository_owner, github.event.repository.name) }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.100 --profile minimal && rustup default 1.100
      - run: cargo test --locked
      - run: cargo build --locked --profile dist
      - run: .ci/package ${{ matrix.system }} target/dist/${{ matrix.program }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/packages

  attach:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
      - run: gh release upload --clobber "$GITHUB_REF_NAME" finchlab-*
