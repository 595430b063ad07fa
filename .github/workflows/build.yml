name: Build, test and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, run: ./run }
          - { os: macos-latest, run: ./run }
          - { os: windows-latest, run: .\run.cmd }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - name: Install a display
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends xvfb xauth xdotool x11-xkb-utils libgl1-mesa-dri libglx-mesa0 libegl-mesa0
      - name: Test
        if: runner.os == 'Linux'
        run: ./run test
      - name: Test, without the window, which needs Xvfb
        if: runner.os != 'Linux'
        run: ${{ matrix.run }} test --exclude-regex window
      - name: Package
        run: ${{ matrix.run }} package
      - uses: actions/upload-artifact@v4
        with:
          name: phasebox-${{ runner.os }}
          path: build/package/*.tar.gz
          if-no-files-found: error

  # On a machine with neither the checkout nor the environment, as a student's is.
  start:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: phasebox-${{ runner.os }}
      - name: Unpack and start
        run: |
          mkdir unpacked
          tar -xzf phasebox-*.tar.gz -C unpacked --strip-components 1
          unpacked/bin/phasebox --version
          unpacked/bin/phasebox simulate spiral --until 1
      - name: Draw the window, where the runner has OpenGL 3.3
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends libgl1-mesa-dri libglx-mesa0 libegl-mesa0
          unpacked/bin/phasebox shot spiral --until 1 --out spiral.png

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: start
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Attach the packages to the tag's release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" phasebox-*.tar.gz --verify-tag --title "Phasebox $GITHUB_REF_NAME" --notes "Unpack the package for your system, and start bin/phasebox."
