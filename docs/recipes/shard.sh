#!/usr/bin/env bash
# bash shard.sh K N RUN [OPTIONS OF assize run]: judges one shard into RUN/shard-K, for Kubernetes and Slurm.
# The store's write-ahead log does not work on a network file system, so the run uses a copy in TMPDIR, which must be
# on the node's own disk.
set -euo pipefail
kept=sharded/store-$1.db
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
store=$scratch/store.db
mkdir -p sharded
for suffix in "" -wal; do
  if [[ -f $kept$suffix ]]; then cp "$kept$suffix" "$store$suffix"; fi
done

# A scheduler stops a job with SIGTERM. What was judged until then is kept.
assize run --shard "$1/$2" --store "$store" --out "$3/shard-$1" "${@:4}" &
judging=$!
trap 'kill "$judging" 2>/dev/null || true' TERM
status=0
wait "$judging" || status=$?
while kill -0 "$judging" 2>/dev/null; do wait "$judging" || status=$?; done

# This prune drops nothing. It moves the log of a killed run into the file.
if [[ -f $store ]] && assize prune --store "$store" --keep-days 100000 >/dev/null; then
  copy=$(mktemp "$kept.XXXXXX")
  cp --preserve=mode "$store" "$copy"
  sync "$copy"
  rm -f "$kept-wal" "$kept-shm"
  mv "$copy" "$kept"
fi
exit "$status"
