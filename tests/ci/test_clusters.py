"""The Kubernetes and Slurm recipes, with the project's folder standing for the network file system."""

import json
import shutil
import signal
import subprocess

import pytest
import yaml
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


@pytest.fixture
def node(project, tmp_path_factory):
    """Runs a command on a node, whose `assize` records its arguments."""
    disk = tmp_path_factory.mktemp("node")
    assize = f"""#!/bin/sh
printf '%s\\n' "$@" >>{disk}/arguments
exec {project.program} "$@" $([ "$1" = verdict ] && echo --allow-synthetic)
"""
    for name, script in {"assize": assize, "sbatch": SBATCH}.items():
        (disk / name).write_text(script)
        (disk / name).chmod(0o755)
    shutil.copy(RECIPES / "shard.sh", project.root)

    def start(*command, **env):
        env = project.env | env | {"PATH": f"{disk}:/usr/bin:/bin", "TMPDIR": str(disk)}
        return subprocess.Popen(command, cwd=project.root, env=env)

    yield start
    stores = [word for word in (disk / "arguments").read_text().splitlines() if word.endswith(".db")]
    assert stores and all(store.startswith(str(disk)) for store in stores)


def kubernetes(node, run, pods=None):
    shards, verdict = yaml.safe_load_all((RECIPES / "kubernetes-job.yaml").read_text().replace("RUN_ID", run))
    command = lambda job: job["spec"]["template"]["spec"]["containers"][0]["command"]  # noqa: E731
    for index in range(shards["spec"]["completions"]) if pods is None else pods:
        assert node(*command(shards), JOB_COMPLETION_INDEX=str(index)).wait() == 0
    return node(*command(verdict)).wait()


def slurm(node, run):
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
    assert (cluster(node, "1"), take_calls(project)) == (0, 60)
    project.write("cases.jsonl", release(8, 60))
    assert (cluster(node, "2"), take_calls(project)) == (1, 50)


def test_an_earlier_runs_shards_never_answer_for_pods_that_did_not_start(project, node):
    project.configure(cases=release(58, 60))
    gate(project, "--threshold", "0.6")
    assert kubernetes(node, "1") == 0
    assert kubernetes(node, "2", pods=[]) == 2
    assert kubernetes(node, "3", pods=[0]) == 3


def test_a_shard_that_the_scheduler_stops_keeps_what_it_paid_for(project, node, stuck):
    shard = node("bash", "shard.sh", "1", "1", "first")
    stuck.read_text()
    shard.send_signal(signal.SIGTERM)
    assert shard.wait() != 0
    assert node("bash", "shard.sh", "1", "1", "second").wait() == 0
    assert json.loads((project.root / "second/shard-1/verdict.json").read_text())["lanes"]["main"]["reused"] in (2, 3)
