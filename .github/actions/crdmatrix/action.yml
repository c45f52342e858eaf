name: crdmatrix
description: Check that CRDs and resources are accepted by every Kubernetes version that you support.
branding:
  icon: grid
  color: blue

inputs:
  command:
    description: >-
      `check` (offline), `run` (offline and on real API servers), `report` (merge the JSON results in `paths`),
      or `install` (only put crdmatrix on PATH).
    default: check
  paths:
    description: Files, directories or globs, one per line.
  matrix:
    description: A matrix file, instead of `paths`.
  k8s:
    description: Kubernetes versions, such as `1.29..1.34` or `1.30,1.34`.
  backend:
    description: For `run`, one of `process`, `kind` and `container`.
  shard:
    description: The shard to run, such as `2/6`.
  args:
    description: Additional arguments, split on whitespace.
  reports:
    description: The output directory for the JUnit, JSON, SARIF, Markdown and HTML reports.
    default: crdmatrix-reports
  artifact:
    description: Upload the reports as an artifact with this name.

outputs:
  exit-code:
    description: The command's exit code.
    value: ${{ steps.command.outputs.exit-code }}

runs:
  using: composite
  steps:
    - id: keys
      shell: bash
      run: '"$GITHUB_ACTION_PATH/compute-cache-keys"'
      env:
        JOB: ${{ inputs.matrix }} ${{ inputs.k8s }} ${{ inputs.shard }} ${{ inputs.backend }}

    # Caches are saved in separate steps, because a failed job skips the post step that would save them.
    - id: binary
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.keys.outputs.install-root }}
        key: ${{ steps.keys.outputs.binary }}

    - shell: bash
      run: '"$GITHUB_ACTION_PATH/install"'
      env:
        INSTALL_ROOT: ${{ steps.keys.outputs.install-root }}

    - if: steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.keys.outputs.install-root }}
        key: ${{ steps.keys.outputs.binary }}

    - id: servers
      if: inputs.command == 'run'
      uses: actions/cache/restore@v5
      with:
        path: ~/.cache/crdmatrix
        key: ${{ steps.keys.outputs.servers }}

    - id: command
      if: inputs.command != 'install'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/run-command"'
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_MATRIX: ${{ inputs.matrix }}
        INPUT_K8S: ${{ inputs.k8s }}
        INPUT_BACKEND: ${{ inputs.backend }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_REPORTS: ${{ inputs.reports }}

    - if: ${{ !cancelled() && steps.command.outputs.has-servers && steps.servers.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ~/.cache/crdmatrix
        key: ${{ steps.keys.outputs.servers }}

    - if: ${{ !cancelled() && inputs.artifact != '' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.reports }}
        overwrite: true
