"""One comment for each use of the action, with its latest result."""

import importlib
import json
import re

import pytest
from forges import BOT
from gating import gate, release
from workspace import SOURCE, case


@pytest.fixture(autouse=True)
def cases(project):
    project.configure(cases=release(3, 3))


def push(job, run="pull_request", **about):
    """Judges a commit of the pull request, and returns the commit."""
    started = job(run, **about)
    assert started.use().result == ("informational", 0)
    return started.run["head_sha"]


def test_only_its_own_comment_is_updated_on_whichever_page(github, job):
    push(job)
    [mine] = github.comments
    github.comments.clear()
    for login, body in [("ann", mine["body"]), (None, mine["body"]), (BOT, f"> {mine['body']}"), ("bob", "Hello")] * 55:
        github.add_comment(login, body)
    others = [dict(comment) for comment in github.comments]
    github.comments.append(mine)
    commit = push(job)
    assert github.comments == [*others, mine]
    assert commit in mine["body"]


def test_two_workflows_with_one_name_keep_a_comment_each(github, job):
    commits = [push(job, workflow=workflow) for workflow in (1, 2, 1)]
    assert [commit in one["body"] for commit, one in zip(commits[:0:-1], github.comments, strict=True)] == [True, True]


def two_runs_of_one_commit(github):
    older, newer = github.start_run("pull_request"), github.start_run("pull_request")
    older["head_sha"] = newer["head_sha"]
    return older, newer


def test_an_older_run_that_finishes_late_or_is_repeated_changes_nothing(github, job):
    older, newer = two_runs_of_one_commit(github)
    push(job, newer)
    before = dict(github.comments[0])
    older["run_attempt"] = 2
    push(job, older)
    assert github.comments == [before]


def test_the_run_of_an_earlier_commit_cannot_race_with_that_of_the_latest(github, job):
    push(job)
    before = dict(github.comments[0])
    older = github.start_run("pull_request")
    github.start_run("pull_request")
    push(job, older)
    assert github.comments == [before]


def test_two_runs_that_post_at_once_leave_the_later_one(github, job):
    older, newer = two_runs_of_one_commit(github)
    push(job, newer)
    body = github.comments.pop()["body"]
    github.before_post = lambda: github.add_comment(BOT, body)
    push(job, older)
    assert [comment["body"] for comment in github.comments] == [body]


@pytest.mark.parametrize(("status", "passes", "result"), [(403, 58, ("pass", 0)), (502, 5, ("fail", 1))])
def test_a_comment_that_is_refused_does_not_change_the_verdict(project, github, job, status, passes, result):
    project.configure(cases=release(passes, 60))
    gate(project, "--threshold", "0.6")
    github.refuses = lambda method, path: method != "GET" and "/issues/" in path and status
    use = job("pull_request", repository=2).use()
    assert use.result == result
    assert "::warning" in use.log and use.summary and not github.comments


def test_there_is_no_comment_when_none_is_wanted_or_there_is_no_pull_request(github, job):
    assert job("pull_request").use(comment=False).summary and job().use().summary
    assert not github.comments


def outside_code_spans(markdown):
    return re.sub(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)", "", markdown)


def test_the_judges_words_stay_text(project, github, job):
    reply = json.dumps({"rationale": "Ask @octocat\n\n@acme/all `` <img src=x> ` [a](b) #1", "score": 0})
    project.configure(project.scripted([{"id": "@ann", "reply": reply}]), cases=[case("@ann")])
    push(job)
    [comment] = github.comments
    assert "@octocat" in comment["body"] and "@ann" in comment["body"]
    assert not re.search(r"@|<img|\[a\]|#1", outside_code_spans(comment["body"]))


def test_a_long_summary_is_cut_between_lines(project, github, job):
    metrics = {f"metrics__m{n}{'x' * 55}": {"judge": "main", "rubric": "rubric.md"} for n in range(650)}
    project.configure(cases=release(1, 1), **metrics)
    use = job("pull_request").use()
    [comment] = github.comments
    assert len(use.summary) > 65536 > len(comment["body"].encode()) > 64000
    rows = [line for line in comment["body"].split("\n") if line.startswith("|")]
    assert set(rows) < set(use.summary.split("\n"))
    assert use.outputs["report-url"] in comment["body"]


def test_a_cut_at_any_byte_leaves_no_code_span_or_fold_open(monkeypatch):
    monkeypatch.syspath_prepend(SOURCE / "action")
    fitted = importlib.import_module("github.report").fitted
    summary = "## Title\n" + "\n<details><summary>Worst</summary>\n\n- `é @ann`\n- `✅ @bob`\n\n</details>\n" * 4
    for most in range(120, len(summary.encode()) + 20):
        text = fitted(summary, most)
        assert len(text.encode()) <= most
        assert "@" not in outside_code_spans(text)
        assert text.count("<details>") == text.count("</details>")
