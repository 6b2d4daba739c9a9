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
  # Make this a required check.
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      # Here, make the outputs to be judged: the file that dataset.path names.

      - uses: OWNER/assize@COMMIT
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        with:
          new-baseline: ${{ inputs.new_baseline }}
