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
      - name: Cache Python's packages
        uses: actions/cache@v4
        with:
          path: |
            ~/.cache/pip
            ~/.cache/uv
          key: python-${{ matrix.target }}-${{ hashFiles('requirements/*', 'pyproject.toml') }}
          restore-keys: python-${{ matrix.target }}-
      - name: Cache Maven's downloads and the built jars
        uses: actions/cache@v4
        with:
          path: |
            ~/.m2/repository
            ~/.cache/fsparity
          key: java-${{ hashFiles('java/**') }}
          restore-keys: java-
      - name: Cache the compiled kernels # each entry checks its own sources, so an older cache is safe
        uses: actions/cache@v4
        with:
          path: ~/.cache/kernels
          key: kernels-${{ matrix.target }}-${{ hashFiles('native/**/*.py', 'measures/*.py', 'requirements/pinned.txt') }}
          restore-keys: kernels-${{ matrix.target }}-
      - name: Fetch FEAST, the original of the method feast
        run: scripts/fetch-feast "$RUNNER_TEMP/feast" && echo "FSPARITY_FEAST_PATH=$RUNNER_TEMP/feast" >> "$GITHUB_ENV"
      - run: NUMBA_CACHE_DIR=~/.cache/kernels make ${{ matrix.target }}
