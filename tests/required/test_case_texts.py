"""The whole text of the cases, in a run's folder and in the pages that are made from it."""

import gzip
import random
import shutil

import pytest
from gating import release, worth
from packed import case_texts, packed
from workspace import assert_names, case

LONG = "A long réply.\n" * 1000
TEXTS = "case-texts.jsonl.gz"


def test_a_run_keeps_every_text_whole_and_only_the_named_columns(project):
    cases = [case(f"c{i}", output=f"{i} {LONG}", tier="gold", customer="Jo Secret") for i in range(40)]
    project.configure(cases=cases, dataset={"slices": ["tier"]})
    folder = project.run().folder
    texts = sorted(case_texts(folder), key=lambda text: text["position"])
    assert [text["output"] for text in texts] == [one["output"] for one in cases]
    rows = packed(folder / "report.html", "rows")
    assert [row["tags"] for row in rows] == [{"tier": "gold"}] * 40
    assert "Jo Secret" not in str([texts, rows, packed(folder / "report.html", "texts")])


def test_a_folder_without_whole_texts_gives_its_excerpts_and_marks_those_that_are_cut(project):
    project.configure(cases=[case("long", output=LONG), case("short", output="And so on…")])
    folder = project.run().folder
    (folder / TEXTS).unlink()
    for _ in range(2):
        folder = project.run(folder, command="verdict").folder
        texts = sorted(packed(folder / "report.html", "texts"), key=lambda text: text["position"])
        assert [(len(text["output"]), "shortened" in text) for text in texts] == [(2000, True), (10, False)]


@pytest.mark.parametrize("damage", [b"", b"\x1f\x8b\x08cut", gzip.compress(b'{"position": 0, "output": 7}\n'), b"{\n"])
def test_damaged_texts_change_no_verdict(project, damage):
    project.configure(cases=release(2, 3))
    run = project.run()
    (run.folder / TEXTS).write_bytes(damage)
    again = project.run(run.folder, command="verdict")
    assert again.metric == run.metric
    assert case_texts(again.folder)[0]["input"] == "Ticket r2"
    if damage:
        assert_names(again.err, TEXTS)


def test_another_runs_texts_are_not_shown(project):
    project.configure(cases=[case("one", output="Ours")])
    ours = project.run().folder
    project.configure(cases=[case("one", output="Theirs"), case("two", output="Theirs")])
    shutil.copy(project.run().folder / TEXTS, ours)
    assert "Theirs" not in str(case_texts(project.run(ours, command="verdict").folder))


def test_a_comparison_of_large_runs_has_every_fall_with_both_outputs(project):
    def run(fails):
        cases = [worth(f"c{i}", int(i not in fails)) for i in range(1200)]
        project.configure(cases=cases)
        return project.run().folder, cases

    (first, old), (other, new) = run(range(60)), run(range(1000, 1150))
    said = project.assize("compare", first, other, "--out", "c.html", "--json").json
    rows = packed(project.root / "c.html", "rows")
    changed = [*range(1000, 1150), *range(60)]
    assert [row["other"]["id"] for row in rows] == [f"c{i}" for i in changed]
    outputs = [text["output"] for text in packed(project.root / "c.html", "texts")]
    assert outputs == [cases[i]["output"] for i in changed for cases in (old, new)]
    assert all(one["first"]["text"] for one in said["metrics"]["accuracy"][1]["against_first"]["changed"])


def test_texts_of_many_blocks_survive_a_verdict_whether_packed_or_not(project):
    chance = random.Random(1)
    project.configure(cases=[case(f"c{n}") | {"output": chance.randbytes(10_000).hex()} for n in range(40)])
    folder = project.run().folder
    texts = case_texts(folder)
    assert case_texts(project.run(folder, command="verdict").folder) == texts
    file = folder / "case-texts.jsonl.gz"
    file.write_bytes(gzip.decompress(file.read_bytes()))
    assert case_texts(project.run(folder, command="verdict").folder) == texts
