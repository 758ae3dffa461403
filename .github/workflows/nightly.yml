# Sweeps on several machines, joins the shards, and shows the report and the history as the summary.
# Another machine mutates the whole engine.
name: Nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:
    inputs:
      budget:
        description: For how long each shard runs, up to five hours
        default: 1h
      seed:
        description: The seed; by default this run's id, which is new each night

permissions:
  contents: read

concurrency: nightly

defaults:
  run:
    shell: bash

env:
  BUDGET: ${{ inputs.budget || '1h' }}
  SEED: ${{ inputs.seed || github.run_id }}

jobs:
  sweep:
    runs-on: ubuntu-latest
    timeout-minutes: 355
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v7
      - run: cargo build --release --locked
        timeout-minutes: 30
      - name: Sweep
        # Short of the job's limit, so that a sweep that hangs is still uploaded.
        timeout-minutes: 320
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        # Exit code 1 is a finding, which is for the merge to report.
        run: |
          target/release/firkin sweep --size nightly --budget "$BUDGET" --seed "$SEED" \
            --shard "$SHARD/$SHARDS" --out "shards/$SHARD" || [ $? = 1 ]
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shards
          retention-days: 3
          overwrite: true

  merge:
    needs: sweep
    # Also after a shard has failed, so that the merge names it.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 90
    env:
      NIGHT: reports/runs/${{ github.run_id }}
    steps:
      - uses: actions/checkout@v7
      - run: cargo build --release --locked
        timeout-minutes: 30
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - name: Fetch the earlier nights
        uses: actions/cache/restore@v6
        with:
          key: nights-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nights-
          path: |
            reports/runs/*/run.json
            reports/runs/*/summary.csv
            reports/runs/*/shrunk
      - name: Merge
        run: |
          target/release/firkin merge shards/* --shrink --out "$NIGHT" || [ $? = 1 ]
          target/release/firkin history || [ $? = 1 ]
          cat "$NIGHT/summary.md" reports/runs/history.md >> "$GITHUB_STEP_SUMMARY"
      - name: Keep this night
        uses: actions/cache/save@v6
        with:
          key: nights-${{ github.run_id }}-${{ github.run_attempt }}
          path: |
            reports/runs/*/run.json
            reports/runs/*/summary.csv
            reports/runs/*/shrunk
      - uses: actions/upload-artifact@v7
        with:
          name: report
          overwrite: true
          path: |
            ${{ env.NIGHT }}
            reports/runs/history.html
      - name: Fail if a probe did
        run: jq --exit-status .passed "$NIGHT/run.json"

  mutants:
    runs-on: ubuntu-latest
    timeout-minutes: 355
    steps:
      - uses: actions/checkout@v7
      - run: cargo build --release --locked
        timeout-minutes: 30
      # The sample is new each night, so the nights add up to a large check of the switch.
      - name: Mutate
        timeout-minutes: 320
        run: |
          target/release/firkin mutants --runner switch --verify 25 --seed "$SEED" \
            --out reports/runs/mutants
      - name: Show the report
        if: ${{ !cancelled() }}
        run: cat reports/runs/mutants/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: mutants
          path: reports/runs/mutants
          overwrite: true
