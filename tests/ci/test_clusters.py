"""The Kubernetes and Slurm recipes, with the project's folder standing for the network file system."""

import json
import shutil
import signal
import subprocess

import pytest
from gating import gate, release
from workspace import SOURCE

RECIPES = SOURCE / "docs/recipes"

# Runs each task at once. The options before the script are those that the recipe gives.
SBATCH = """#!/bin/bash
tasks=0
while [[ $1 == --* ]]; do
  case $1 in
    --array) tasks=${2#1-} ;;
    --output) output=$2 ;;
    --wrap) script=$2 ;;
    --parsable | --quiet | --wait) shift && continue ;;
  esac
  shift 2
done
((tasks)) || exec sh "$@" >"$output"
for task in $(seq "$tasks"); do SLURM_ARRAY_TASK_ID=$task sh -c "$script" >"${output/\\%a/$task}"; done
echo '12;cluster'
"""

# A Job's pods run when it is first asked about. Only those in PODS start.
KUBECTL = """#!/usr/bin/python3
import os, pathlib, subprocess, sys, yaml
verb, name, saved = sys.argv[1], sys.argv[2].removeprefix("job/"), pathlib.Path(os.environ["TMPDIR"], "jobs.yaml")
if verb == "create":
    saved.write_text(sys.stdin.read())
elif verb == "patch":
    saved.write_text(saved.read_text().replace("suspend: true", "suspend: false"))
elif verb == "get":
    [job] = [one["spec"] for one in yaml.safe_load_all(saved.read_text()) if one["metadata"]["name"] == name]
    assert not job.get("suspend")
    command, pods = job["template"]["spec"]["containers"][0]["command"], job.get("completions", 1)
    started = int(os.environ.get("PODS", pods)) if pods > 1 else 1
    run = lambda pod: subprocess.call(command, env=os.environ | {"JOB_COMPLETION_INDEX": str(pod)}, stdout=2)
    print("SuccessCriteriaMet Complete" if list(map(run, range(started))) == [0] * pods else "FailureTarget Failed")
"""


@pytest.fixture
def node(project, tmp_path_factory):
    """Runs a command on a node, whose `assize` records its arguments."""
    disk = tmp_path_factory.mktemp("node")
    assize = f"""#!/bin/sh
printf '%s\\n' "$@" >>{disk}/arguments
exec {project.program} "$@" $([ "$1" = verdict ] && echo --allow-synthetic)
"""
    for name, script in {"assize": assize, "sbatch": SBATCH, "kubectl": KUBECTL}.items():
        (disk / name).write_text(script)
        (disk / name).chmod(0o755)
    shutil.copy(RECIPES / "shard.sh", project.root)

    def start(*command, **env):
        env = project.env | env | {"PATH": f"{disk}:/usr/bin:/bin", "TMPDIR": str(disk)}
        return subprocess.Popen(command, cwd=project.root, env=env)

    yield start
    stores = [word for word in (disk / "arguments").read_text().splitlines() if word.endswith(".db")]
    assert stores and all(store.startswith(str(disk)) for store in stores)


def kubernetes(node, **env):
    return node("bash", RECIPES / "kubernetes.sh", **env).wait()


def slurm(node):
    return node("bash", RECIPES / "slurm-array.sh", "3").wait()


def take_calls(project):
    [whole] = project.root.glob("sharded/*/whole")
    calls = json.loads((whole / "verdict.json").read_text())["lanes"]["main"]["calls"]
    shutil.rmtree(whole)
    return calls


@pytest.mark.parametrize("cluster", [kubernetes, slurm])
def test_stores_are_used_on_the_node_and_kept_for_the_next_run(project, node, cluster):
    project.configure(cases=release(58, 60))
    gate(project, "--threshold", "0.6")
    assert (cluster(node), take_calls(project)) == (0, 60)
    project.write("cases.jsonl", release(8, 60))
    assert (cluster(node), take_calls(project)) == (1, 50)


def test_an_earlier_runs_shards_never_answer_for_pods_that_did_not_start(project, node):
    project.configure(cases=release(58, 60))
    gate(project, "--threshold", "0.6")
    assert [kubernetes(node, PODS=pods) for pods in ("8", "0", "1")] == [0, 1, 1]


def test_a_shard_that_the_scheduler_stops_keeps_what_it_paid_for(project, node, stuck):
    shard = node("bash", "shard.sh", "1", "1", "first")
    stuck.read_text()
    shard.send_signal(signal.SIGTERM)
    assert shard.wait() != 0
    assert node("bash", "shard.sh", "1", "1", "second", "--max-calls", "9").wait() == 0
    assert json.loads((project.root / "second/shard-1/verdict.json").read_text())["lanes"]["main"]["reused"] in (2, 3)
