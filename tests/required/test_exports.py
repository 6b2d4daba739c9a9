"""Another tool's file, from the command line: what is said of it, and what its failed requests count for."""

from gating import OUTPUTS, decide, gate, release
from workspace import jsonl


def conversations(cases, failed=0):
    """The first `failed` have no reply."""
    rows = []
    for index, case in enumerate(cases):
        turns = [{"role": "user", "content": case.pop("input")}, {"role": "assistant", "content": case.pop("output")}]
        rows.append(case | {"messages": turns[:1] if index < failed else turns})
    return rows


def test_each_command_says_in_one_line_what_it_took_the_file_for(project):
    project.configure(cases=release(30, 40))
    assert project.assize("check").err == ""
    chats = project.write(
        "chats.jsonl", conversations(release(40, 40, label="good") + release(0, 80, label="bad")[40:])
    )
    for arguments in (["check", "--data"], ["run", "--data"], ["calibrate", "accuracy", "--labels"]):
        said = [line for line in project.assize(*arguments, chats).err.splitlines() if "chats.jsonl" in line]
        assert len(said) == 1 and "conversations" in said[0]


def test_failed_requests_are_missing_and_count_against_a_gate(project):
    project.configure(cases=conversations(release(200)))
    gate(project, "--threshold", 0.75)
    decide(project)

    project.configure(cases=conversations(release(200), failed=60))
    outcome = decide(project, "--refresh", code=3)
    assert [(row["status"], row.get("no_output")) for row in outcome.rows] == [("missing", True)] * 60 + [
        ("ok", None)
    ] * 140
    assert outcome.lane["calls"] == 140
    assert (outcome.json["verdict"], outcome.metric["scored"]) == ("blocked", 140)


def test_a_failed_request_is_not_drawn_and_spoils_no_audit(project):
    project.configure(cases=conversations(release(198), failed=2), dataset={"select": "select(.id)"})
    gate(project, "--threshold", 0.75)
    project.assize("sample", "--size", 200, "--out", "audit.jsonl")
    rows = jsonl(project.root / "audit.jsonl")
    assert {row["id"] for row in rows} == {f"r{i}" for i in range(2, 200)}

    project.write("audit.jsonl", [row | {"label": row["output"] == OUTPUTS[1]} for row in rows])
    outcome = decide(project, "--audit", "audit.jsonl")
    assert outcome.metric["gate"]["mode"] == "audited"
    project.assize("verdict", outcome.folder, "--allow-synthetic", "--audit", "audit.jsonl")


def test_promptfoo_results_keep_their_ids_between_runs_and_show_only_the_columns_that_they_have(project):
    result = {
        "testIdx": 7,
        "promptIdx": 0,
        "provider": {"id": "m"},
        "prompt": {"raw": "Q"},
        "vars": {},
        "success": True,
    }
    project.configure(cases=[result | {"id": "new-in-each-run", "response": {"output": "A"}}])
    plan = project.assize("check", "--json").json
    assert (plan["example"]["id"], set(plan["dataset"]["columns"])) == ("7/0", {"id", "input", "output", "model"})
