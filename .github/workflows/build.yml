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
          sudo apt-get install -y --no-install-recommends xvfb xauth xdotool libgl1-mesa-dri libglx-mesa0 libegl-mesa0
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
