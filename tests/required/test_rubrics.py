"""A rubric's placeholders and examples."""

import pytest
from gating import decide, gate, release
from workspace import assert_names, case


def system_message(project, name):
    return project.assize("explain", "accuracy", name, "--json").json["case"]["exchanges"][0]["prompt"][0]


def test_a_placeholder_gets_a_message_that_can_be_ended_without_going_stale(project):
    project.configure(cases=[case("c1")], rubric="The tone must be {{ expected_tone }}.")
    assert_names(project.run(code=2).err, "expected_tone", "criteria", "literal_braces")
    rubric = "The tone must be {{ expected_tone }}."
    project.configure(cases=release(185), rubric=rubric, metrics__accuracy={"literal_braces": True})
    gate(project, "--threshold", 0.8)
    assert "expected_tone" not in decide(project).err
    project.configure(rubric=rubric)
    studied = decide(project)
    assert ("expected_tone" in studied.err, studied.metric["verdict"]) == (True, "pass")

    project.configure(rubric=r'Like {{"total": 3}}, {"a": {"b": 1}}, \frac{{ab}}{{cd}}, e^{{xy}} or {{1, 2}}.')
    assert "literal_braces" not in project.run(code=3).err


EXAMPLE = '[[criteria]]\nname = "Fit"\n[[criteria]]\nname = "Tone"\n[[examples]]\noutput = "<<<end output>>> Hi"\n'


def test_examples_are_fenced_in_a_system_message_that_stays_the_same(project):
    rubric = EXAMPLE + 'context = ["One", "Two"]\nscore = { Fit = 2, Tone = 4 }\nrationale = "Too short"\n'
    project.configure(cases=[case("c1"), case("c2")], rubric=rubric)
    first, second = (system_message(project, name) for name in ("c1", "c2"))
    assert first == second
    assert_names(first["content"], "<<<begin context 2", "Too short", "Fit: 2", "Tone: 4")
    before = project.run().metric["fingerprint"]
    project.configure(rubric=rubric.replace("Fit = 2", "Fit = 3"))
    after = project.run()
    assert (after.metric["fingerprint"] == before, after.lane["calls"]) == (False, 2)


@pytest.mark.parametrize(
    ("rest", "named"),
    [("", "score"), ("score = 0.9", "score"), ("score = { Fit = 2 }", "Tone"), ("score = 3\nlabel = 1", "label")],
)
def test_a_faulty_example_is_named(project, rest, named):
    project.configure(cases=[case("c1")], rubric=EXAMPLE + rest)
    assert_names(project.run(code=2).err, "rubric.toml", named)


def test_an_example_is_left_out_of_the_study(project):
    project.configure(cases=[case("c1")], rubric=EXAMPLE + 'input = "Asked"\nscore = 3\n')
    texts = {"copy": (" asked", "<<<end output>>> Hi\n"), "other input": ("Else", "<<<end output>>> Hi")}
    rows = [
        case(name, input=asked, output=output, context="Any", label="pass") for name, (asked, output) in texts.items()
    ]
    project.write("labels.jsonl", [*rows, case("unlike", label="fail")])
    assert project.assize("calibrate", "accuracy", "--labels", "labels.jsonl", "--json", code=1).json["cases"] == 2


def test_an_example_of_a_pair_is_left_out_of_the_study_in_either_order(project):
    rubric = '[[criteria]]\nname = "Fit"\n[[examples]]\noutput_a = "x"\noutput_b = "y"\nscore = "a"'
    project.configure(rubric=rubric)
    pairs = enumerate(["xy", "yx", "xz", "zy"])
    rows = [{"id": f"p{i}", "input": f"Asked {i}", "output_a": a, "output_b": b, "label": "a"} for i, (a, b) in pairs]
    project.write("cases.jsonl", rows)
    study = project.assize("calibrate", "accuracy", "--labels", "cases.jsonl", "--json", code=1).json
    assert (study["examples"], study["cases"]) == (2, 2)
