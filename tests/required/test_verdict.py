"""Run folders, and deciding again from them: whole, or in shards."""

import concurrent.futures
import ctypes
import errno
import json
import os
import resource
import shutil
import signal
import subprocess

import pytest
from gating import approve, decide, gate, refusal, release, worth
from packed import case_texts, files_holding, packed, unpacked
from workspace import assert_names, jsonl

FILES = {"run.json", "evidence.jsonl", "excerpts.jsonl", "case-texts.jsonl.gz", "verdict.json"}
REPORTS = {"report.html", "summary.md", "junit.xml", "results.csv"}


@pytest.fixture
def gated(project):
    project.configure(cases=release(180))
    gate(project, "--threshold", 0.75)
    return project


def again(project, *arguments, **options):
    return decide(project, *arguments, command="verdict", **options)


def restricted(project, restrict, *arguments):
    """The exit status and the messages of a command that starts under `restrict`."""
    with project.start(*arguments, preexec_fn=restrict, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        message = process.communicate()[1].decode()
    return process.returncode, message


def test_a_verdict_needs_only_the_folder_and_the_records(gated):
    run = decide(gated)
    assert {file.name for file in run.folder.iterdir()} == FILES | REPORTS | {"reviewable.jsonl"}
    assert json.loads((run.folder / "verdict.json").read_text()) == run.json

    shutil.rmtree(gated.private_installation())
    shutil.rmtree(gated.root / ".assize")
    (gated.root / "cases.jsonl").unlink()
    later = again(gated, run.folder)
    assert later.json["verdict"] == "pass"
    for name in FILES | {"results.csv"}:
        assert (later.folder / name).read_bytes() == (run.folder / name).read_bytes()


def test_todays_terms_and_configuration_decide(gated):
    folder = decide(gated).folder
    assert gated.run(folder, command="verdict", code=3).metric["reasons"] == ["synthetic"]

    gated.configure(rubric="Edited since the run.\n")
    assert again(gated, folder).metric["verdict"] == "pass"
    gate(gated, "--threshold", 0.75)
    assert again(gated, folder, code=3).metric["reasons"] == ["stale"]

    gated.configure()
    gate(gated, "--threshold", 0.75)
    gated.configure(metrics__accuracy={"pass_score": 0})
    lenient = again(gated, folder, code=3).metric
    assert (lenient["reasons"], lenient["judge_pass_rate"]) == (["stale"], 1)

    gated.configure(metrics__tone={"judge": "main", "required": True})
    assert again(gated, folder, code=3).json["metrics"]["tone"]["reasons"] == ["no_gate"]
    gate(gated, "--threshold", 0.75, metric="tone")
    assert again(gated, folder, code=3).json["metrics"]["tone"]["reasons"] == ["incomplete_evidence"]
    gated.configure()
    assert again(gated, folder, code=3).json["metrics"]["tone"]["reasons"] == ["metric_removed"]


def test_an_early_stop_holds_only_for_what_it_tested(project):
    project.configure(cases=release(540, 600))
    gate(project, "--threshold", 0.6)
    stopped = decide(project, "--early-stop")
    assert stopped.metric["cases"] < 600
    assert again(project, stopped.folder).metric == stopped.metric

    approve(project, "--threshold", 0.9)
    assert again(project, stopped.folder, code=3).metric["reasons"] == ["incomplete_evidence"]
    project.configure(metrics__accuracy={"pass_score": 0.9})
    gate(project, "--threshold", 0.6)
    assert_names(refusal(project, stopped.folder, command="verdict"), "accuracy", "pass_score", 0.5, 0.9)


def test_an_altered_folder_is_refused(gated):
    gated.write("cases.jsonl", release(100))
    folder = decide(gated, code=1).folder
    lines = (folder / "evidence.jsonl").read_text().splitlines(keepends=True)
    for name, cause, change in [
        *[("evidence.jsonl", "cut short", lambda _, kept=kept: "".join(lines[:kept])) for kept in (0, 1, 100, 199)],
        ("evidence.jsonl", "cut short", lambda text: text[:-1]),
        ("evidence.jsonl", "edited", lambda text: text.replace('"value": 0', '"value": 1')),
        ("evidence.jsonl", "edited", lambda text: text + lines[0]),
        ("verdict.json", "edited", lambda text: text.replace('"fail"', '"pass"')),
        ("run.json", "edited", lambda text: text.replace('"synthetic": true', '"synthetic": false')),
        ("run.json", "cut short", lambda text: text[:200]),
        ("run.json", "format 3", lambda text: text.replace('"format": 2', '"format": 3')),
    ]:
        genuine = (folder / name).read_text()
        (folder / name).write_text(change(genuine))
        message = refusal(gated, folder, command="verdict")
        assert name in message
        assert cause in message
        (folder / name).write_text(genuine)
    again(gated, folder, code=1)


def test_shards_in_any_order_merge_into_the_whole_run(gated):
    gated.configure(metrics__tone={"judge": "main"})
    shards = [decide(gated, "--shard", f"{k}/3") for k in (2, 3, 1)]
    merged, whole = again(gated, *[shard.folder for shard in shards]), decide(gated, "--refresh")
    assert merged.json["metrics"] == whole.json["metrics"]
    assert merged.lane["calls"] == sum(shard.lane["calls"] for shard in shards) == 400
    for name in ("evidence.jsonl", "excerpts.jsonl", "case-texts.jsonl.gz", "results.csv"):
        assert unpacked(merged.folder / name) == unpacked(whole.folder / name)
    assert packed(merged.folder / "report.html", "rows") == packed(whole.folder / "report.html", "rows")
    assert packed(merged.folder / "report.html", "texts") == case_texts(whole.folder)

    part = again(gated, shards[0].folder, shards[2].folder, code=3)
    assert [part.metric[key] for key in ("reasons", "cases", "blocked")] == [["incomplete_evidence"], 200, 66]
    assert again(gated, shards[1].folder, part.folder).metric == whole.metric


def test_only_different_shards_of_one_run_merge(project):
    def shard(part="2/2", cases=None, **changes):
        project.configure(cases=cases or release(5, 8), **changes)
        return project.run("--shard", part).folder

    first = shard("1/2")
    for named, other in [
        ([first, "1/2"], shard("1/2")),
        (["assize compare"], shard("1/1")),
        ([first, 3, 2], shard("2/3")),
        ([first, "datasets"], shard(cases=release(6, 8))),
        ([first, "accuracy", "fingerprint"], shard(rubric="Another rubric.\n")),
        ([first, "metrics"], shard(metrics__tone={"judge": "main"})),
    ]:
        assert_names(refusal(project, first, other, command="verdict"), other, *named)
    assert "--out" in project.assize("verdict", first, "--out", first, code=2).err


def test_a_withheld_cases_text_is_nowhere_in_the_folder(project):
    project.configure(cases=[worth("open", 0), worth("closed", 0, input="Card 4111", data_policy="forbidden")])
    folder = project.run().folder
    assert [excerpt["input"] for excerpt in jsonl(folder / "excerpts.jsonl")] == ["Ticket open"]
    for texts in (case_texts(folder), packed(folder / "report.html", "texts")):
        assert [text["input"] for text in texts] == ["Ticket open"]
    assert not files_holding(folder, "Card 4111")


def test_runs_at_once_get_folders_of_their_own(project):
    project.configure(cases=release(5, 8))
    with concurrent.futures.ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: project.assize("run"), range(4)))
    project.assize("run", "--data", "absent.jsonl", code=2)
    folders = list(project.root.glob(".assize/runs/*"))
    assert [project.run(folder, command="verdict").metric["scored"] for folder in folders] == [8] * 4
    assert (project.root / ".assize/.gitignore").read_text() == "*\n"


def test_a_folder_that_cannot_be_written_costs_no_call(project):
    project.configure(cases=release(5, 8))
    project.write("taken/junit.xml", "another tool's")
    for out in ("cases.jsonl", "cases.jsonl/below", "taken"):
        assert out.split("/")[0] in project.assize("run", "--out", out, code=2).err
    assert project.run().lane["reused"] == 0


def test_a_read_only_folder_can_be_read_and_not_written(project):
    def obey_permissions():
        drop_capability, override_permissions = 24, 1  # which root has; for others this does nothing
        libc.prctl(drop_capability, override_permissions, 0, 0, 0)

    libc = ctypes.CDLL(None)
    project.configure(cases=release(5, 8))
    folder = project.run().folder
    folder.chmod(0o555)
    for out in (folder, folder / "below"):
        code, message = restricted(project, obey_permissions, "run", "--out", out)
        assert (code, os.strerror(errno.EACCES) in message) == (2, True)
    assert restricted(project, obey_permissions, "verdict", folder)[0] == 0


@pytest.mark.parametrize("room", [0, 1_000, 10_000])
def test_a_full_disk_leaves_no_folder_that_is_believed(project, room):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    project.configure(cases=release(5, 8))
    source, older = project.run().folder, project.run().folder
    code, message = restricted(project, limit_files, "verdict", source, "--out", older)
    assert (code, os.strerror(errno.EFBIG) in message) == (2, True)
    assert "earlier-run" in refusal(project, older, command="verdict")
    assert not list(older.glob(".draft*"))
    project.assize("verdict", source, "--out", older)
