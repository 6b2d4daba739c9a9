name: Assize
description: Judges a release with Assize, keeps the report, and comments on the pull request. docs/ci.md explains it.
branding:
  icon: check-square
  color: blue

inputs:
  config:
    description: The project's configuration.
    default: assize.toml
  arguments:
    description: More options for `assize run`. Quotes group words, and nothing is expanded.
    default: ""
  name:
    description: Names the artifact, the store and the comment. Each use in a workflow needs its own.
    default: assize-run
  new-baseline:
    description: Compare this run with itself, to start a baseline. Only in a run started by hand on the default branch.
    default: "false"
  shard:
    description: K/N, to judge one part of the cases and decide nothing.
    default: ""
  merge:
    description: Decide from the shards that earlier jobs judged under the same name.
    default: "false"
  comment:
    description: Keep one comment on the pull request up to date.
    default: "true"
  public:
    description: Agree that anyone may read the cases. A public repository needs it.
    default: "false"
  wheel:
    description: The path of a wheel of Assize. Without it, the action builds its own source once and caches the wheel.
    default: ""
  token:
    description: "Needs `contents: read`, `actions: read` and `pull-requests: write`, or `read` without the comment."
    default: ${{ github.token }}

outputs:
  verdict:
    description: pass, informational, fail or blocked. Empty for a shard, and when the run reached no verdict.
    value: ${{ steps.judge.outputs.verdict }}
  exit-status:
    description: The exit status of Assize. The step fails unless it is 0.
    value: ${{ steps.judge.outputs.exit-status }}
  folder:
    description: The run folder. Empty when none was written.
    value: ${{ steps.judge.outputs.folder }}
  report-url:
    description: The address of the artifact that holds the run folder.
    value: ${{ steps.upload.outputs.artifact-url }}
  wheel:
    description: The wheel that was installed, for later steps that import the package.
    value: ${{ steps.install.outputs.wheel }}

# Inputs reach the scripts through the environment alone. The token does not reach the step that runs the judges.
runs:
  using: composite
  steps:
    - name: Check the inputs
      id: prepare
      shell: bash
      env:
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_NEW_BASELINE: ${{ inputs.new-baseline }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_PUBLIC: ${{ inputs.public }}
        INPUT_WHEEL: ${{ inputs.wheel }}
      run: python3 -I -B "$GITHUB_ACTION_PATH/action" github prepare

    - name: Check for a changed gate, and fetch the baseline
      id: history
      if: steps.prepare.outputs.decides
      shell: bash
      env:
        ACTION_SETTINGS: ${{ steps.prepare.outputs.settings }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: python3 -I -B "$GITHUB_ACTION_PATH/action" github history

    - name: Restore the wheel
      if: steps.prepare.outputs.wheel-key
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.wheel-folder }}
        key: ${{ steps.prepare.outputs.wheel-key }}

    - name: Install Assize
      id: install
      shell: bash
      env:
        ACTION_SETTINGS: ${{ steps.prepare.outputs.settings }}
      run: python3 -I -B "$GITHUB_ACTION_PATH/action" github install

    - name: Save the wheel
      if: steps.install.outputs.built && steps.prepare.outputs.may-save
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.wheel-folder }}
        key: ${{ steps.prepare.outputs.wheel-key }}

    - name: Restore the evidence store
      if: steps.prepare.outputs.store-key
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.store-folder }}
        key: ${{ steps.prepare.outputs.store-key }}
        restore-keys: ${{ steps.prepare.outputs.store-prefix }}

    - name: Fetch the shards
      if: steps.prepare.outputs.shards-pattern
      uses: actions/download-artifact@v8
      with:
        pattern: ${{ steps.prepare.outputs.shards-pattern }}
        path: ${{ steps.prepare.outputs.shards-folder }}

    - name: Judge
      id: judge
      shell: bash
      env:
        ACTION_SETTINGS: ${{ steps.prepare.outputs.settings }}
        ACTION_ACCEPTED: ${{ steps.history.outputs.accepted }}
      run: exec python3 -I -B "$GITHUB_ACTION_PATH/action" github judge

    - name: Save the evidence store
      if: always() && steps.judge.outputs.stored && steps.prepare.outputs.may-save
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.store-folder }}
        key: ${{ steps.prepare.outputs.store-key }}

    # Two uses with one name fail here, or one would become the other's baseline. A repeated shard replaces itself.
    - name: Upload the run folder
      id: upload
      if: always() && steps.judge.outputs.folder
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.prepare.outputs.artifact }}
        path: ${{ steps.judge.outputs.folder }}
        overwrite: ${{ inputs.shard != '' }}

    # Also after a timeout, or the comment would still show an earlier verdict.
    - name: Write the summary and the comment
      if: always() && steps.prepare.outputs.decides
      continue-on-error: true
      shell: bash
      env:
        ACTION_SETTINGS: ${{ steps.prepare.outputs.settings }}
        INPUT_TOKEN: ${{ inputs.token }}
        ACTION_NOTES: ${{ steps.history.outputs.note }} ${{ steps.judge.outputs.note }}
        REPORT_URL: ${{ steps.upload.outputs.artifact-url }}
      run: python3 -I -B "$GITHUB_ACTION_PATH/action" github report
