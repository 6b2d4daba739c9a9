# Save as .github/workflows/assize.yml. docs/sharding.md explains it.
name: Assize

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  ASSIZE_PACKAGES: ${{ vars.ASSIZE_PACKAGES }}

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false # what the others have paid for is worth storing
      matrix:
        shard: [1, 2, 3, 4]
    env:
      K: ${{ matrix.shard }}
      N: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v6

      - &install
        name: Install Assize
        working-directory: ${{ runner.temp }}
        run: |
          echo "${ASSIZE_PACKAGES:?Set it to the addresses of the .deb files}" | xargs -n 1 curl -fsSLO
          sudo apt-get update
          sudo apt-get install --yes ./assize*.deb

      # Here, fetch the file that dataset.path names. Make it in an earlier job: every shard needs the same one.

      - uses: actions/cache/restore@v5
        with:
          path: .assize/evidence.db*
          key: assize-shard-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: assize-shard-${{ matrix.shard }}-

      - name: Judge
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: assize run --shard "$K/$N" --out shard

      - uses: actions/upload-artifact@v6
        with:
          name: assize-shard-${{ matrix.shard }}
          path: shard
          overwrite: true

      - uses: actions/cache/save@v5
        if: always() && hashFiles('.assize/evidence.db') != ''
        with:
          path: .assize/evidence.db*
          key: assize-shard-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}

  # Make this the required check. It runs even when a shard has failed, because GitHub takes a skipped job for a pass.
  verdict:
    needs: shard
    if: always()
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6

      - *install

      - uses: actions/download-artifact@v7
        with:
          pattern: assize-shard-*
          path: shards

      - name: Decide
        run: assize verdict shards/* --out assize-run

      - name: Show the summary
        if: always() && hashFiles('assize-run/summary.md') != ''
        run: cat assize-run/summary.md >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v6
        if: always() && hashFiles('assize-run/run.json') != ''
        with:
          name: assize-run
          path: assize-run
          overwrite: true
