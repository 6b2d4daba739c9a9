"""No question is paid for twice, and no more are asked than the budget allows."""

import signal
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from workspace import case, scored

NAMES = [f"c{i}" for i in range(120)]


def stored(project):
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"file:{project.root}/.assize/evidence.db?mode=ro", uri=True)) as db,
    ):
        return db.execute("SELECT count(*) FROM replies").fetchone()[0]
    return 0


def test_only_new_changed_and_failed_cases_are_asked_again(project):
    cases = [case(name) for name in NAMES]
    project.configure(project.scripted([{"id": "c3", "failure": "timeout"}]), cases)
    first = project.run()
    cases[7]["reference"] = "Now there is one"
    cases[8]["label"] = "fail"
    project.write("cases.jsonl", [case("new"), *cases])
    plan = project.assize("check", "--json").json["metrics"]["accuracy"]
    again = project.run()
    assert (again.lane["calls"], again.lane["reused"]) == (3, 118) == (plan["calls"], plan["stored"])
    assert again.by_id["c9"] == first.by_id["c9"] | {"position": 10}
    assert project.run("--refresh").lane["calls"] == 121


@pytest.mark.parametrize(("how", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGTERM, 130)])
def test_a_broken_off_run_resumes_to_the_same_evidence(project, how, code):
    script = [scored(name, i / 120, delay_seconds=0.03) for i, name in enumerate(NAMES)]
    project.configure(project.scripted(script, concurrency=4), list(map(case, NAMES)))
    with project.start("run", stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and stored(project) < 20:
            time.sleep(0.01)
        process.send_signal(how)
        assert process.wait(20) == code
    kept = stored(project)
    resumed = project.run()
    assert (resumed.lane["reused"], resumed.lane["calls"]) == (kept, 120 - kept)
    assert [row["value"] for row in resumed.rows] == [i / 120 for i in range(120)]


def test_runs_share_a_store_even_a_damaged_one(project):
    project.configure(cases=list(map(case, NAMES)))
    expected = project.run().rows
    (project.root / ".assize/evidence.db").write_bytes(b"garbage" * 1000)
    with ThreadPoolExecutor() as pool:
        outcomes = list(pool.map(lambda _: project.assize("run", "--json"), range(4)))
    assert [outcome.metric["scored"] for outcome in outcomes] == [120] * 4
    assert (project.root / ".assize/evidence.db.damaged").read_bytes().startswith(b"garbage")
    last = project.run()
    assert (last.rows, last.lane["calls"]) == (expected, 0)


def test_a_file_that_is_not_a_store_is_left_alone(project):
    project.configure(cases=[case("c")])
    with closing(sqlite3.connect(project.root / "orders.db")) as other:
        other.execute("CREATE TABLE orders (id)")
    for name in ("cases.jsonl", "orders.db"):
        before = (project.root / name).read_bytes()
        assert name in project.run("--store", name, code=2).err
        assert (project.root / name).read_bytes() == before


def test_a_budget_is_spent_in_order_and_counts_repairs_and_retries(project):
    script = [
        {"id": "c4", "replies": ["Hmm", '{"score": 1}'], "delay_seconds": 0.1},
        scored("c9", 1, failure="transient", times=2, wait_seconds=0.1),
    ]
    project.configure(project.scripted(script), list(map(case, NAMES)))
    run = project.run("--max-calls", 40)
    assert run.lane["calls"] == 40
    assert [row["status"] for row in run.rows] == ["ok"] * 37 + ["missing"] * 83
    assert project.run("--max-calls", 0).metric["scored"] == 37


def test_check_asks_nothing_and_prices_the_run(project):
    project.configure({"adapter": "fake", "prices": {"input": 2, "output": 10}}, list(map(case, NAMES)))
    plan = project.assize("check", "--json").json["metrics"]["accuracy"]
    assert plan["calls"] == 120
    assert plan["cost"] == pytest.approx((2 * plan["input_tokens"] + 10 * plan["output_tokens"]) / 1e6)
    assert plan["cost"] > 0
    assert "120 calls" in project.assize("check").out
    assert not (project.root / ".assize").exists()


def test_prune_drops_what_was_not_used(project):
    project.configure(cases=list(map(case, NAMES)))
    project.run()
    assert project.assize("prune", "--json").json == {"removed": 0, "kept": 120}
    assert project.assize("prune", "--keep-days", 0, "--json").json == {"removed": 120, "kept": 0}
    assert project.run().lane["calls"] == 120


def test_blanks_that_an_editor_leaves_in_a_rubric_change_no_fingerprint(project):
    def fingerprint(rubric):
        project.configure(cases=[case("c")], rubric=rubric)
        return project.run().metric["fingerprint"]

    alike = set(map(fingerprint, ["One.\nTwo.", "One.\nTwo.\n", "One. \t\r\nTwo. \n\n"]))
    assert len(alike) == 1
    assert fingerprint("One.\n\nTwo.\n") not in alike
