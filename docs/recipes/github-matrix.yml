# Save as .github/workflows/assize.yml. docs/ci.md explains it.
name: Assize

on:
  pull_request:
  merge_group:
  push:
    branches: [main] # your default branch
  workflow_dispatch:
    inputs:
      new_baseline:
        description: Accept this run as the baseline, without comparing it with an older one
        type: boolean
        default: false

permissions:
  contents: read
  actions: read # for the baseline
  pull-requests: write # for the comment

concurrency:
  group: ${{ github.workflow }}-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false # what the others have paid for is worth storing
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      # Here, fetch the file that dataset.path names. Make it in an earlier job: every shard needs the same one.

      - uses: OWNER/assize@COMMIT
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        with:
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}

  # Make this the required check. It runs even when a shard has failed, because GitHub takes a skipped job for a pass.
  verdict:
    needs: shard
    if: always()
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - uses: OWNER/assize@COMMIT
        with:
          merge: true
          new-baseline: ${{ inputs.new_baseline }}
