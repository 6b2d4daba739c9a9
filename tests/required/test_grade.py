"""`grade` scores one case as a run would, with no project, no file left behind and no gate's authority."""

import pytest
from workspace import assert_names, case, scored

FAKE = ["--adapter", "fake"]
TENT = {"input": "How long is the warranty?", "context": "Tents carry a warranty.", "output": "Tents carry vouchers."}


def options_of(columns):
    return [f"--{name}={text}" for name, text in columns.items()]


def grade(project, *arguments, **options):
    return project.assize("grade", "--json", *arguments, **options).json


@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        (["--check", "contains", "--set", "text=Lima"], 1),
        (["--check", "contains", "--set", 'text=["Lima", "Quito"]'], 0),
        (["--check", "contains", "--set", "text=LIMA", "--set", "ignore_case=true"], 1),
        (["--check", "equals", "--reference", "It is Lima."], 1),
        (["--check", "words", "--set", "max=2"], 0),
    ],
)
def test_a_check_needs_no_project_and_leaves_no_file(project, arguments, value):
    result = grade(project, "--output", "It is Lima.", *arguments)
    assert (result["value"], result["passed"], result["verdict"]) == (value, bool(value), "informational")
    assert (result["synthetic"], result["calls"]) == (False, 0)
    assert list(project.root.iterdir()) == []


def test_each_way_to_name_the_judge_gives_the_evidence_of_a_run(project):
    project.assize("init", "evals")
    data = project.write("one.jsonl", [TENT])
    config = ["--config", "evals/assize.toml"]
    before = sorted(project.root.rglob("*"))
    grades = [
        grade(project, *options_of(TENT), *FAKE, "--rubric", "faithfulness"),
        grade(project, *options_of(TENT), *FAKE, "--rubric", "evals/rubrics/faithfulness.toml"),
        grade(project, *options_of(TENT), *config, "--judge", "offline", "--rubric", "faithfulness"),
        grade(project, "--data", data, *config, "--metric", "faithfulness"),
    ]
    assert sorted(project.root.rglob("*")) == before
    (row,) = project.run(*config, "--data", data).rows
    assert 0 < row["value"] < 1
    for one in grades:
        assert [one[key] for key in ("value", "criteria", "rationale")] == [
            row[key] for key in ("value", "criteria", "rationale")
        ]
        assert (one["synthetic"], one["calls"]) == (True, 1)


def test_a_pair_is_asked_in_both_orders(project):
    texts = ["--input=What do tents carry?", "--output=Bananas.", "--output-b=Tents carry a warranty."]
    result = grade(project, *texts, "--context=Tents carry a warranty.", *FAKE, "--rubric=pairwise_helpfulness")
    assert (result["winner"], result["order_winners"], result["calls"]) == ("b", ["b", "b"], 2)


@pytest.mark.parametrize("rubric", ["Is the reply kind and/or short?", "回答は丁寧ですか", "Be strict."])
def test_a_rubric_may_be_a_question(project, rubric):
    project.write("replies.jsonl", [scored("1", 0.75)])
    result = grade(project, "--output=Hello", *FAKE, "--judge-set=replies=replies.jsonl", "--rubric", rubric)
    assert result["value"] == 0.75


def test_a_reply_with_no_verdict_is_no_score(project):
    project.write("replies.jsonl", [{"id": "1", "reply": "I cannot say."}])
    result = grade(project, "--output=Hello", *FAKE, "--judge-set=replies=replies.jsonl", "--rubric=tone", code=3)
    assert (result["status"], result["passed"], "value" in result) == ("malformed", None, False)


def test_an_approved_metric_still_only_informs(project):
    project.configure(cases=[case("a")], metrics__accuracy={"judge": None, "rubric": None, "check": "words", "max": 3})
    project.assize("approve", "accuracy", "--threshold=1", "--approver=owner", "--rationale=Agreed")
    assert grade(project, "--output=Yes", "--metric=accuracy")["verdict"] == "informational"


@pytest.mark.parametrize("policy", ["forbidden", None])
def test_a_projects_data_policy_holds(project, policy):
    project.configure(dataset={"data_policy": policy})
    result = grade(project, "--output=Hello", "--judge=main", "--rubric=tone", code=3)
    assert (result["status"], result["calls"]) == ("missing", 0)


def test_a_configuration_may_hold_only_judges(project):
    project.write("judges.toml", '[judges.main]\nadapter = "fake"\n')
    assert grade(project, "--output=Hello", "--config=judges.toml", "--judge=main", "--rubric=tone")["calls"] == 1


def test_the_summary_keeps_a_judges_words_as_text(project):
    project.write("replies.jsonl", [{"id": "1", "reply": '{"rationale": "a\\n::error::\\u001b[2J", "score": 1}'}])
    text = project.assize("grade", "--output=x", *FAKE, "--judge-set=replies=replies.jsonl", "--rubric=Is it?").out
    assert "[2J" in text and "\x1b" not in text and "::error::" not in text


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["--output=x"], "--check"),
        (["--check=json"], "--output"),
        (["--output=x", "--judge=fake", "--rubric=tone"], "--adapter"),
        (["--output=x", *FAKE, "--rubric=faithfulnes"], "faithfulness"),
        (["--output=x", *FAKE, "--rubric=my rubric.md"], "my rubric.md"),
        (["--output=x", *FAKE, "--rubric=rubrics/tone"], "rubrics/tone"),
        (["--output=x", *FAKE, "--rubric=faithfulness"], "context"),
        (["--output=x", *FAKE, "--rubric=pairwise_helpfulness", "--input=y"], "output_b"),
        (["--output=x", *FAKE, "--judge-set=api_key=sk-123456"], "api_key_env"),
        (["--output=x", *FAKE, "--check=json"], "--check"),
        (["--output=x", "--check=words", "--set=maximum=3"], "maximum"),
        (["--output=x", "--check=words", "--set=max=3", "--set=max=4"], "max"),
        (["--output=x", "--check=words", "--set=max"], "KEY=VALUE"),
        (["--output=x", "--check=json", "--set=threshold=1"], "threshold"),
        (["--output=x", "--check=json", "--set=required=true"], "required"),
        (["--data=two.jsonl", "--check=json"], "2"),
    ],
)
def test_a_setup_error_names_its_cause(project, arguments, named):
    project.write("two.jsonl", [case("a"), case("b")])
    outcome = project.assize("grade", *arguments, code=2)
    assert_names(outcome.err, named)
    assert "sk-123456" not in outcome.err
