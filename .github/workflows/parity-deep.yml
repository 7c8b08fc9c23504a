name: parity-deep

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  parity-deep:
    runs-on: ubuntu-24.04
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Fetch FEAST, the original of the method feast
        run: scripts/fetch-feast "$RUNNER_TEMP/feast" && echo "FSPARITY_FEAST_PATH=$RUNNER_TEMP/feast" >> "$GITHUB_ENV"
      - run: make test-deep
      - run: make parity-deep SEED=${{ github.run_number }}
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: parity-mismatches
          path: parity-mismatches/
