"""docs/schemas describes all that Assize stores, member for member."""

import json

import pytest
from gating import approve, decide, gate, release
from jsonschema import Draft202012Validator
from packed import case_texts
from workspace import SOURCE, case, jsonl, scored


def closed(schema):
    """The published schemas leave room for later members. Here an undescribed one is a fault."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    described = "properties" in schema and "type" in schema
    return {key: closed(value) for key, value in schema.items()} | (
        {"additionalProperties": False} if described else {}
    )


def validator(name):
    schema = json.loads((SOURCE / f"docs/schemas/{name}.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(closed(schema))


def validate_run(folder):
    for name in ("verdict", "run"):
        validator(name).validate(json.loads((folder / f"{name}.json").read_text()))
    for name, file in (("evidence", "evidence.jsonl"), ("excerpt", "excerpts.jsonl")):
        lines = validator(name)
        for line in jsonl(folder / file):
            lines.validate(line)
    texts = validator("case-text")
    for line in case_texts(folder):
        texts.validate(line)


def validate_record(project):
    validator("calibration").validate(json.loads((project.root / "calibration/accuracy.json").read_text()))


def test_gates_of_every_kind(project):
    project.configure({"adapter": "fake", "prices": {"input": 1, "output": 2}}, release(200))
    gate(project, "--threshold", "0.6")
    validate_record(project)
    whole, stopped, shard = (decide(project, *more) for more in ([], ["--early-stop"], ["--shard", "1/2"]))
    assert stopped.metric["stopped_early"]
    approve(project, "--max-drop", "0.1")
    for run in (whole, stopped, shard, decide(project, code=3), decide(project, "--baseline", whole.folder)):
        validate_run(run.folder)
    project.assize("retire", "accuracy", "--approver", "release-owner", "--rationale", "No longer needed")
    validate_record(project)


def test_a_run_that_asks_for_a_review(project):
    project.configure(cases=release(175))
    gate(project, "--threshold", "0.9")
    run = decide(project, code=3)
    assert run.metric["review"]["to_review"]
    validate_run(run.folder)


def test_failures_warnings_and_a_skipped_lane(project):
    script = [scored("clamped", 7)] + [{"id": name, "failure": name} for name in ("timeout", "malformed", "refused")]
    cases = [case(line["id"], model="writer") for line in script] + [case("withheld", data_policy="forbidden")]
    absent = {"judges__gone": {"adapter": "absent"}, "metrics__tone": {"judge": "gone"}}
    project.configure(project.scripted(script, max_retries=0), cases, **absent)
    validate_run(project.run().folder)


def test_pairs_under_criteria(project):
    texts = ["Parcels arrive", "Refunds never"]
    cases = [
        {"reference": texts[0], "output_a": texts[i % 2], "output_b": texts[1 - i % 2], "label": "ab"[i % 2]}
        | {"model_a": "new", "model_b": "old", "input": f"Ticket {i}"}
        for i in range(60)
    ]
    project.configure(cases=cases, rubric='[[criteria]]\nname = "Grounding"\ndescription = "It is backed."\n')
    project.assize("calibrate", "accuracy", "--labels", "cases.jsonl")
    validate_record(project)
    validate_run(project.run().folder)


@pytest.mark.parametrize("change", [{"status": "timeout", "reason": "late"}, {"value": 1.5}, {"warnings": ["other"]}])
def test_the_schema_refuses_what_assize_never_writes(project, change):
    project.configure(cases=[case("one")])
    assert not validator("evidence").is_valid(project.run().rows[0] | change)


def test_the_parts_of_each_grader(project):
    cases = [{"input": "When?", "output": "It ships Monday.", "context": ["Ships Monday."], "criteria": "Says when"}]
    metrics = {f"metrics__{name}": {"judge": "main", "grader": name} for name in ("checklist", "claims", "passages")}
    project.configure(cases=cases, **metrics)
    run = project.run()
    assert {part["kind"] for row in run.rows for part in row.get("parts", [])} == {"criterion", "claim", "passage"}
    validate_run(run.folder)
