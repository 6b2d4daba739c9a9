# Save as .github/workflows/assize.yml. docs/ci.md explains each step.
name: Assize

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:
    inputs:
      new_baseline:
        description: Accept this run as the baseline, without comparing it with an older one
        type: boolean
        default: false

permissions:
  contents: read
  actions: read # to fetch the baseline

jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6

      - name: Install Assize
        env:
          ASSIZE_PACKAGES: ${{ vars.ASSIZE_PACKAGES }}
        working-directory: ${{ runner.temp }}
        run: |
          echo "${ASSIZE_PACKAGES:?Set it to the addresses of the .deb files}" | xargs -n 1 curl -fsSLO
          sudo apt-get update
          sudo apt-get install --yes ./assize*.deb

      # Here, make the outputs to be judged: the file that dataset.path names.

      - name: Restore the evidence store
        uses: actions/cache/restore@v5
        with:
          path: .assize/evidence.db*
          key: assize-store-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: assize-store-

      - name: Fetch the baseline
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # A fork's pull request can come from a branch that is also called main.
          last=$(gh run list --workflow assize.yml --branch main --status success --limit 100 \
            --json databaseId,event --jq 'map(select(.event != "pull_request"))[0].databaseId // empty')
          [ -n "$last" ] && gh run download "$last" --name assize-run --dir baseline || echo "There is no baseline."

      - name: Judge
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          NEW_BASELINE: ${{ inputs.new_baseline }}
        run: |
          if [ "$NEW_BASELINE" = true ]; then
            assize run --out first-run || [ -f first-run/verdict.json ]
            assize verdict first-run --baseline first-run --out assize-run
          elif [ -d baseline ]; then
            assize run --baseline baseline --out assize-run
          else
            assize run --out assize-run
          fi

      - name: Show the summary
        if: always() && hashFiles('assize-run/summary.md') != ''
        run: cat assize-run/summary.md >> "$GITHUB_STEP_SUMMARY"

      - name: Upload the report
        if: always() && hashFiles('assize-run/run.json') != ''
        uses: actions/upload-artifact@v6
        with:
          name: assize-run
          path: assize-run
          overwrite: true

      - name: Trim the evidence store
        if: always() && hashFiles('.assize/evidence.db') != ''
        run: assize prune --keep-days 14

      - name: Save the evidence store
        if: always() && hashFiles('.assize/evidence.db') != ''
        uses: actions/cache/save@v5
        with:
          path: .assize/evidence.db*
          key: assize-store-${{ github.run_id }}-${{ github.run_attempt }}
