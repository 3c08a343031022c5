name: flamefold
description: Compares a pull request's benchmarks with its base, and names the function that got slower.
inputs:
  options:
    description: Options for `flamefold compare`. Quotes hold words together, and nothing is expanded.
    default: --gate
  base:
    description: The commit to compare with, if it is not the pull request's base or the one before the push.
    default: ""
  comment:
    description: Whether to keep a comment on the pull request up to date.
    default: "true"
  keep:
    description: Whether a push stores its result in git notes, for `flamefold history`.
    default: "false"
  name:
    description: The name of the artifact. Steps with different names keep different comments.
    default: flamefold
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}
  working-directory:
    description: Where to look for flamefold.ini.
    default: .
outputs:
  verdict:
    description: regression, improvement, unchanged or inconclusive; or empty if nothing could be compared.
    value: ${{ steps.compare.outputs.verdict }}
runs:
  using: composite
  steps:
    - id: key
      shell: bash
      run: echo "key=$("$GITHUB_ACTION_PATH/scripts/flamefold-ci" key)" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/flamefold-bin
        key: ${{ steps.key.outputs.key }}
    - shell: bash
      run: |
        "$GITHUB_ACTION_PATH/scripts/flamefold-ci" install "$RUNNER_TEMP/flamefold-bin"
        echo "$RUNNER_TEMP/flamefold-bin" >> "$GITHUB_PATH"
    # It is saved now, since a job that finds a regression fails, and would save nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/flamefold-bin
        key: ${{ steps.key.outputs.key }}
    # This allows the most exact recorder. A runner of the user's own keeps its settings.
    - if: runner.environment == 'github-hosted' && !job.container.id
      shell: bash
      run: sudo sysctl kernel.perf_event_paranoid=1 kernel.kptr_restrict=0 kernel.perf_event_mlock_kb=65536
    - id: compare
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        OPTIONS: ${{ inputs.options }}
        FLAMEFOLD_BASE: ${{ inputs.base }}
        FLAMEFOLD_COMMENT: ${{ inputs.comment }}
        FLAMEFOLD_KEEP: ${{ inputs.keep }}
        FLAMEFOLD_NAME: ${{ inputs.name }}
        FLAMEFOLD_OUTPUT: ${{ runner.temp }}/flamefold-results/${{ inputs.name }}
        FLAMEFOLD_TOKEN: ${{ inputs.token }}
      run: |
        words=$(xargs --no-run-if-empty printf '%s\n' <<< "$OPTIONS")
        mapfile -t options < <(printf %s "$words")
        exec "$GITHUB_ACTION_PATH/scripts/flamefold-ci" compare "${options[@]}"
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}
        path: ${{ runner.temp }}/flamefold-results/${{ inputs.name }}
        if-no-files-found: ignore
        overwrite: true
