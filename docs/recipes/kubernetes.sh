#!/usr/bin/env bash
# bash kubernetes.sh: runs the Jobs of kubernetes-job.yaml, which lies beside it. Exits with 0 on a green verdict.
set -euo pipefail

# Prints Complete or Failed. `kubectl wait` would sit out its whole timeout on a Job that has failed.
end_of() {
  local conditions
  while conditions=$(kubectl get "job/$1" --output 'jsonpath={.status.conditions[?(@.status=="True")].type}'); do
    if grep -owE 'Complete|Failed' <<<"$conditions"; then return; fi
    sleep 5
  done
  return 2
}

# Each run needs a new id, or an earlier run's Jobs and shards would answer for it.
id=$(date +%s)-$RANDOM
sed "s/RUN_ID/$id/g" "$(dirname "$0")/kubernetes-job.yaml" | kubectl create --filename -

# The verdict must be reached, and be red, when a shard has failed too.
end_of "assize-shards-$id"
kubectl patch "job/assize-verdict-$id" --patch '{"spec": {"suspend": false}}'
end=$(end_of "assize-verdict-$id")
kubectl logs "job/assize-verdict-$id" || true
[[ $end == Complete ]]
