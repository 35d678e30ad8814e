name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, flavour: cpu }
          - { os: ubuntu-22.04, flavour: gpu }
          - { os: windows-2022, flavour: cpu }
          - { os: macos-14, flavour: cpu }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Qt's libraries
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          xargs sudo apt-get install -y < installer/linux/build-packages
      - name: CUDA
        if: matrix.flavour == 'gpu'
        run: |
          wget https://developer.download.nvidia.com/compute/cuda/repos/ubuntu2204/x86_64/cuda-keyring_1.1-1_all.deb
          sudo dpkg -i cuda-keyring_1.1-1_all.deb
          sudo apt-get update
          sudo apt-get install -y cuda-compiler-12-8 cuda-cudart-dev-12-8 libcublas-dev-12-8
          echo /usr/local/cuda-12.8/bin >> "$GITHUB_PATH"
      - name: NSIS
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          printf '%s\n' 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - name: Build
        run: python installer/build.py ${{ matrix.flavour == 'gpu' && '--gpu' || '' }}
      - name: Install and try the package
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y ./dist/*.deb
          python installer/smoke.py /usr/bin/pageloom
      - name: Install and try the setup program
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process (Get-Item dist/*-setup.exe).FullName -ArgumentList /S -Wait
          python installer/smoke.py "$env:LOCALAPPDATA/Programs/Pageloom/pageloom.exe"
      - name: Install and try the disk image
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -mountpoint /Volumes/Pageloom
          cp -R /Volumes/Pageloom/Pageloom.app /Applications
          python installer/smoke.py /Applications/Pageloom.app/Contents/MacOS/pageloom
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}-${{ matrix.flavour }}
          path: dist/*

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" pageloom-*
        env:
          GH_TOKEN: ${{ github.token }}
