name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  lane:
    name: ${{ matrix.lane }}
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        lane: [openmp, lint, frameworks, simulators, serial, threads, kokkos4, kokkos5, arm64, cuda, hip, sanitize, package, wheel]
    steps:
      - name: Install what the checkout and micromamba need
        run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git xz-utils
      - uses: actions/checkout@v4
      - name: Install micromamba, for Python, nvcc, ruff and actionlint
        uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Run ./dev
        run: .ci/run ${{ matrix.lane }}
