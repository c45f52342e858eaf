# This project's own nightly run. `crdmatrix init --github` writes one for other repositories.
name: Nightly

on:
  schedule:
    - cron: "23 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  MATRIX: matrices/nightly.yaml

jobs:
  # Also builds crdmatrix, which the other jobs restore from the cache.
  plan:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    outputs:
      matrix: ${{ steps.plan.outputs.matrix }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/crdmatrix
        with:
          command: install
      - id: plan
        run: |
          matrix=$(crdmatrix plan --matrix "$MATRIX")
          echo "matrix=$matrix" >> "$GITHUB_OUTPUT"

  shard:
    name: Kubernetes ${{ matrix.k8s }}
    needs: plan
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/crdmatrix
        with:
          command: run
          matrix: ${{ env.MATRIX }}
          shard: ${{ matrix.shard }}
          reports: shards/${{ matrix.index }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.index }}
          path: shards
          overwrite: true

  report:
    needs: [plan, shard]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
          path: shards
      - uses: ./.github/actions/crdmatrix
        with:
          command: report
          paths: shards/*/results.json
          artifact: reports

  upstream:
    needs: plan
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/crdmatrix
        with:
          command: install
      - name: Compare the release table with upstream's tags
        run: crdmatrix versions --upstream https://github.com/kubernetes/kubernetes

  hunt:
    needs: plan
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/crdmatrix
        with:
          command: install
      - name: Hunt with a new seed
        run: crdmatrix hunt --k8s 1.29,1.34 --seed "$GITHUB_RUN_ID" --time 20m --out reports/hunt
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: hunt
          path: reports/hunt
