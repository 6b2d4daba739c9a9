#!/usr/bin/env bash
# bash slurm-array.sh SHARDS [OPTIONS OF assize verdict]: judges on a Slurm array, and exits with the verdict.
# Run it in the project's folder, which holds shard.sh and which every node must see. docs/ci.md explains it.
# shellcheck disable=SC2016 # the variables in single quotes are the tasks' to expand
set -euo pipefail
export SHARDS=${1:?Give the number of shards}
shift

mkdir -p sharded
RUN=$(mktemp -d sharded/run-XXXXXX)
export RUN

array=$(sbatch --parsable --export ALL --job-name assize-shard --array "1-$SHARDS" --output "$RUN/log-%a.txt" \
  --wrap 'exec bash shard.sh "$SLURM_ARRAY_TASK_ID" "$SHARDS" "$RUN"')

# afterany: the verdict must be reached, and be red, when a shard has failed too.
status=0
sbatch --quiet --wait --export ALL --job-name assize-verdict --dependency "afterany:${array%;*}" \
  --output "$RUN/verdict.txt" \
  <(printf '#!/bin/sh\nexec assize verdict "$RUN"/shard-* --out "$RUN/whole" "$@"\n') "$@" || status=$?
cat "$RUN/verdict.txt" # fails if the job was cancelled before it started
exit "$status"
