"""examples/entailment with its real model: calibrated on the demo's labels, and given long texts."""

import os
import shutil
from pathlib import Path

import pytest
from gating import approve
from workspace import SOURCE, Workspace, jsonl


@pytest.fixture
def example(tmp_path):
    shutil.copytree(SOURCE / "calibration", tmp_path / "calibration")
    ignore = shutil.ignore_patterns(".assize", "calibration")
    project = Workspace(
        shutil.copytree(SOURCE / "examples/entailment", tmp_path / "examples/entailment", ignore=ignore)
    )
    project.env |= {
        "ASSIZE_PYTHON": str(Path(os.environ["LIVE_FOLDER"]) / "entailment/bin/python"),
        "PYTHONPATH": str(SOURCE / "python"),
        "HF_HUB_OFFLINE": "1",
        "OMP_NUM_THREADS": "1",
    }
    return project


def test_it_is_admitted_and_decides_on_the_demos_release(example):
    study = example.assize("calibrate", "faithfulness", timeout=900)
    print(study.out)
    approve(example, "--threshold", "0.6", metric="faithfulness")
    metric = example.run(code=None, timeout=900).json["metrics"]["faithfulness"]
    print(metric["verdict"], metric["findings"], metric["judge_pass_rate"], metric["study"], metric["gate"])
    assert (metric["calibration"], metric["scored"]) == ("calibrated", 72)
    assert metric["gate"]["estimate"] is not None


def test_a_long_context_is_read_to_its_end_and_a_long_sentence_gets_no_score(example):
    articles = list(dict.fromkeys(row["context"] for row in jsonl(SOURCE / "calibration/labels.jsonl")))
    assert len(" ".join(articles).split()) > 400  # more than the model's 512 tokens
    fact = "Our warehouse is in Leeds."
    places = {"first": 0, "middle": len(articles) // 2, "last": len(articles)}
    cases = [
        *(
            {"id": name, "output": fact, "context": [*articles[:at], fact, *articles[at:]]}
            for name, at in places.items()
        ),
        {"id": "one text", "output": fact, "context": " ".join([*articles, fact])},
        {"id": "absent", "output": fact, "context": " ".join(articles)},
        {"id": "late lie", "output": f"{fact} " * 3 + "It is in Paris.", "context": fact},
        {"id": "endless", "output": "and so on " * 200, "context": fact},
    ]
    rows = example.run("--data", example.write("long.jsonl", cases), timeout=900).rows
    print({row["id"]: row.get("value") for row in rows})
    passed = {row["id"]: row["value"] >= 0.5 if row["status"] == "ok" else None for row in rows}
    assert passed == dict.fromkeys([*places, "one text"], True) | {"absent": False, "late lie": False, "endless": None}
