"""action.yml from start to end: installing, the store, the verdict and shards."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from actions_runner import Job, expand
from forges import TOKEN
from gating import gate, release
from workspace import SOURCE


def calls(use):
    return use.verdict["lanes"]["main"]["calls"]


@pytest.fixture
def gated(project):
    project.configure(cases=release(58, 60))
    gate(project, "--threshold", "0.6")
    return project


def test_every_status_but_0_fails_and_leaves_its_report(gated, github, job):
    def outcome(**inputs):
        use = job("pull_request").use(**inputs)
        [comment] = github.comments
        assert comment["body"].endswith(use.summary)
        assert github.runs[0]["head_sha"] in use.summary.splitlines()[0]
        if use.outputs["folder"]:
            artifact = github.artifacts.pop()
            assert use.summary.endswith(artifact["zip"]["summary.md"].decode())
            assert use.outputs["report-url"] in use.summary
        return use.result

    assert outcome() == ("pass", 0)
    assert outcome(arguments="") == ("blocked", 3)
    gated.write("cases.jsonl", release(5, 60))
    assert outcome() == ("fail", 1)
    gated.write("assize.toml", "[broken")
    assert outcome() == ("", 2)
    assert not github.artifacts


def test_the_store_passes_from_the_default_branch_to_a_pull_request_and_never_back(gated, github, job):
    gated.write("cases.jsonl", release(5, 60))
    red = job().use()
    assert (red.result, calls(red)) == (("fail", 1), 60)
    gated.write("cases.jsonl", release(5, 70))
    assert calls(job("pull_request").use()) == 10
    assert calls(job("issue_comment").use()) == 10  # whose cache would be the default branch's
    assert calls(job("schedule").use()) == 10


def test_a_cancelled_job_keeps_what_it_paid_for_and_replaces_the_comment(github, job, stuck):
    cancelled = job("pull_request")
    with ThreadPoolExecutor() as pool:
        use = pool.submit(cancelled.use)
        stuck.read_text()
        cancelled.step.send_signal(signal.SIGINT)
    assert use.result().result == ("", 130)
    assert len(github.comments) == 1
    assert calls(job("pull_request").use()) in (3, 4)


def test_a_public_repository_publishes_no_case_until_it_agrees(gated, github, job):
    github.private = False
    assert job("pull_request").use().failed == ["prepare"]
    assert not (github.comments or github.artifacts or github.caches)
    assert job("pull_request").use(public=True).result == ("pass", 0)


def test_the_projects_modules_do_not_replace_the_actions(gated, job):
    gated.write("secrets.py", "raise SystemExit(9)")
    gated.env["PYTHONPATH"] = "."
    assert job().use().result == ("pass", 0)


def test_a_store_in_the_checkout_is_not_read(gated, job):
    gated.run("--allow-synthetic")
    assert calls(job("pull_request").use()) == 60


def test_the_wheel_is_built_once_for_each_source(gated, github, source):
    def builds_after(event):
        use = Job(github, gated, github.start_run(event), source).use(arguments="--allow-synthetic")
        assert use.result == ("pass", 0)
        assert use.outputs["wheel"].endswith(".whl")
        return len((source.parent / "builds").read_text())

    assert [builds_after(event) for event in ("workflow_run", "push", "pull_request")] == [1, 2, 2]
    (source / "main.cpp").write_text("changed")
    assert builds_after("push") == 3


@pytest.mark.parametrize("wheel_input", ["assize", "assize-judge", "missing.whl", "--index-url=x"])
def test_nothing_is_installed_by_name(gated, github, job, wheel_input):
    use = job("pull_request").use(wheel=wheel_input)
    assert use.failed == ["install"]
    assert wheel_input in use.log
    assert len(github.comments) == 1


def test_inputs_stay_text(gated, job):
    name = 'a $(touch planted) `touch planted`; "b".jsonl'
    gated.write(name, release(29, 30))
    (gated.root / "assize.toml").rename(gated.root / "$(touch planted).toml")
    use = job().use(config="$(touch planted).toml", arguments=f"--data '{name}'\n--allow-synthetic")
    assert calls(use) == 30
    assert not (gated.root / "planted").exists()


def test_a_judge_can_import_the_package_and_cannot_see_the_token(project, job, wheel):
    project.write(
        "judge.py",
        "import assize, json, os\njson.dump(dict(os.environ), open('seen.json', 'w'))\n"
        "print(json.dumps({'rationale': 'Sound', 'score': 1}))\n",
    )
    project.configure({"adapter": "command", "command": ["python3", "judge.py"]}, cases=release(1, 1))
    assert job().use(wheel=wheel.parent / "*.whl").result == ("informational", 0)
    seen = json.loads((project.root / "seen.json").read_text())
    assert "RUNNER_TEMP" in seen and TOKEN not in json.dumps(seen)


@pytest.mark.parametrize(
    ("event", "inputs", "named"),
    [
        ("pull_request_target", {}, "pull_request_target"),
        ("push", {"name": "a b\n::error::x"}, "`name`"),
        ("push", {"comment": "no"}, "`comment`"),
        ("push", {"shard": "2"}, "`shard`"),
        ("push", {"shard": "1/2", "merge": True}, "`merge`"),
        ("push", {"merge": True, "arguments": "--max-cost 3"}, "--max-cost"),
        ("push", {"arguments": "--data 'open"}, "`arguments`"),
        ("pull_request", {"arguments": "--baseline=mine"}, "--baseline"),
        ("pull_request", {"new_baseline": True}, "`new-baseline`"),
        ("push", {"new_baseline": True}, "`new-baseline`"),
    ],
)
def test_misuse_is_refused_before_anything_runs(github, job, event, inputs, named):
    use = job(event).use(**inputs)
    assert use.failed == ["prepare"]
    [line] = use.log.splitlines()
    assert named in line


def test_status_0_without_a_verdict_is_not_green(gated, job):
    assert job().use(arguments="--help").failed == ["judge"]


def test_each_use_in_a_workflow_needs_its_own_name(gated, github, job):
    first = job("pull_request")
    assert first.use().result == first.use(name="assize-run-2").result == ("pass", 0)
    assert len(github.comments) == len(github.artifacts) == len(github.caches) == 2
    assert first.use().failed == ["prepare"]
    assert job(first.run).use().failed == ["upload"]
    first.run["run_attempt"] = 2
    assert job(first.run).use().result == ("pass", 0)


def matrix_inputs(name, **context):
    step = yaml.safe_load((SOURCE / "docs/recipes/github-matrix.yml").read_text())["jobs"][name]["steps"][-1]
    return {key: expand(value, context) for key, value in step["with"].items()}


@pytest.mark.parametrize(
    ("shards", "total", "result"), [([1, 2], 2, ("pass", 0)), ([1], 1, ("pass", 0)), ([2], 2, ("blocked", 3))]
)
def test_the_matrix_decides_from_the_shards_that_came(gated, github, job, shards, total, result):
    run = github.start_run("pull_request")
    for shard in shards:
        inputs = matrix_inputs("shard", **{"matrix.shard": shard, "strategy.job-total": total})
        assert job(run).use(**inputs).result == ("", 0)
    assert not github.comments
    assert len({key for _, key, _, _ in github.caches}) == len(shards)
    assert job(run).use(**matrix_inputs("verdict")).result == result
    assert len(github.comments) == 1


def test_a_matrix_without_shards_is_red(gated, job):
    assert job().use(merge=True).failed == ["judge"]
