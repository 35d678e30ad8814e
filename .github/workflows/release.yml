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
          # A package runs on the glibc that it was built with, or a later one.
          - { os: ubuntu-24.04, container: "debian:12", flavour: standard }
          - { os: ubuntu-24.04, container: "debian:12", flavour: gpu }
          # CUDA 12, the last for older cards, refuses the compiler of the later images.
          - { os: windows-2022, flavour: standard }
          - { os: windows-2022, flavour: gpu }
          - { os: macos-15, flavour: standard }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      MACOSX_DEPLOYMENT_TARGET: "14.0"
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        if: runner.os != 'Linux'
        with:
          python-version: "3.11"
      - name: Python, a compiler and Qt's libraries
        if: runner.os == 'Linux'
        run: |
          apt-get update
          xargs apt-get install -y curl python-is-python3 < installer/linux/build-packages
      - uses: ilammy/msvc-dev-cmd@v1
        if: runner.os == 'Windows'
      - name: NSIS, Ninja and long paths
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          choco install nsis --yes --no-progress
          Add-Content $env:GITHUB_PATH 'C:\Program Files (x86)\NSIS'
          Add-Content $env:GITHUB_ENV CMAKE_GENERATOR=Ninja
          Set-ItemProperty HKLM:\SYSTEM\CurrentControlSet\Control\FileSystem LongPathsEnabled 1
      - name: Vulkan
        id: vulkan
        if: runner.os != 'macOS'
        uses: mamba-org/setup-micromamba@v3
        with:
          environment-name: vulkan
          init-shell: none
          create-args: shaderc libvulkan-headers spirv-headers ${{ runner.os == 'Windows' && 'libvulkan-loader' || '' }}
      - name: CUDA
        if: matrix.flavour == 'gpu' && runner.os == 'Linux'
        run: |
          curl -fsSLO https://developer.download.nvidia.com/compute/cuda/repos/debian12/x86_64/cuda-keyring_1.1-1_all.deb
          dpkg -i cuda-keyring_1.1-1_all.deb
          apt-get update
          apt-get install -y cuda-compiler-12-9 cuda-cudart-dev-12-9 libcublas-dev-12-9 cuda-documentation-12-9
          echo /usr/local/cuda-12.9/bin >> "$GITHUB_PATH"
      - name: CUDA
        if: matrix.flavour == 'gpu' && runner.os == 'Windows'
        uses: Jimver/cuda-toolkit@v0.2.35
        with:
          cuda: "12.9.0"
          method: network
          sub-packages: '["nvcc", "cudart", "cublas", "cublas_dev", "thrust", "documentation"]'
      - name: Build
        run: python installer/build.py ${{ matrix.flavour == 'gpu' && '--gpu' || '' }}
        env:
          VULKAN_SDK: ${{ steps.vulkan.outputs.environment-path }}${{ runner.os == 'Windows' && '/Library' || '' }}
      - name: Install and try the package
        if: runner.os == 'Linux'
        run: |
          apt-get install -y ./dist/*.deb
          python installer/smoke.py /usr/bin/pageloom
      - name: Install and try the setup program
        if: runner.os == 'Windows'
        shell: pwsh
        run: python installer/try_setup.py (Get-Item dist/*-setup.exe).FullName
      - name: Install and try the disk image
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -mountpoint /Volumes/Pageloom
          cp -R /Volumes/Pageloom/Pageloom.app /Applications
          python installer/smoke.py /Applications/Pageloom.app/Contents/MacOS/pageloom
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.os }}-${{ matrix.flavour }}
          path: dist/*

  draft:
    # With whatever was built and passed its trial.
    if: ${{ !cancelled() && github.ref_type == 'tag' }}
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Draft the release, or add to it when failed builds are run again
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --draft --notes ""
          gh release upload "$GITHUB_REF_NAME" --clobber pageloom-*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
