name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  make:
    runs-on: ubuntu-24.04 # x86-64, where Weka's ties are reproducible
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        target: [test, test-install, test-oldest]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make ${{ matrix.target }}
