name: Build, test and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  # Where Share's links lead by default. Set the variable PHASEBOX_SITE if Pages has a domain of its own.
  PHASEBOX_SITE: ${{ vars.PHASEBOX_SITE || format('https://{0}.github.io/{1}/', github.repository_owner, github.event.repository.name) }}

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        script: [run, ports]
    runs-on: ubuntu-latest
    container: debian:bookworm
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/${{ matrix.script }}

  page:
    runs-on: ubuntu-latest
    container:
      image: debian:bookworm
      options: --shm-size=2g
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/web
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: build/web/phasebox.html
          if-no-files-found: error

  publish-page:
    if: github.event_name == 'push' && github.ref == 'refs/heads/main'
    needs: page
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: page
          path: site
      - run: cp site/phasebox.html site/index.html
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site
      - id: deployment
        uses: actions/deploy-pages@v4

  # No job waits for another to succeed, so one platform's fault withholds no other's package.
  build:
    needs: page
    if: ${{ !cancelled() }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, run: ./run }
          - { os: macos-latest, run: ./run }
          - { os: macos-15-intel, run: ./run }
          - { os: windows-latest, run: .\run.cmd }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - name: Test, without the window, which `checks` drives
        run: ${{ matrix.run }} test --exclude-regex window
      - name: Get the page, for the package to carry
        if: needs.page.result == 'success'
        uses: actions/download-artifact@v4
        with:
          name: page
          path: build/web
      - name: Package
        run: ${{ matrix.run }} package
      - uses: actions/upload-artifact@v4
        with:
          name: untried-${{ matrix.os }}
          path: build/package/phasebox-*
          if-no-files-found: error

  # On a machine with neither the checkout nor the environment, as a student's is.
  start:
    needs: build
    if: ${{ !cancelled() }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: untried-${{ matrix.os }}
          path: package
      - name: Unpack and start
        run: |
          cmake -E tar xf package/phasebox-*
          mv phasebox-* unpacked
          unpacked/bin/phasebox --version
          unpacked/bin/phasebox simulate spiral --until 1
      - name: Draw the window, where the runner has OpenGL 3.3
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends libgl1-mesa-dri libglx-mesa0 libegl-mesa0
          unpacked/bin/phasebox shot spiral --until 1 --out spiral.png
      - uses: actions/upload-artifact@v4
        with:
          name: package-${{ matrix.os }}
          path: package/phasebox-*

  release:
    if: ${{ !cancelled() && startsWith(github.ref, 'refs/tags/v') }}
    needs: [page, start]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: "{page,package-*}"
          merge-multiple: true
          path: assets-of-release
      - name: Attach the page, and each package that started, to the tag's release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release create "$GITHUB_REF_NAME" assets-of-release/* --verify-tag \
            --title "Phasebox $GITHUB_REF_NAME" --notes-file packaging/release-notes.md
