"""Each feature at work. Every function times one or more, and checks their results."""

import json
import sys

from assize_tool import FAKE, PASSED, Assize, openai, said
from checks import CHECKS, SCHEMA, write_cases
from containers import CONTAINERS
from measuring import AT_ONCE
from rig import HERE, MODEL, RATIONALE, expect

sys.path.insert(0, str(HERE.parent / "support"))
from batch_servers import OpenAiBatches  # noqa: E402

CANDIDATES = 10
NIGHTS = 5
STUDIED = 200
DRAWN = 100
REVIEWED = 100
BLOCKED = 3


def judged(bench, title, calls_a_case=1, metric=None, messages=Assize.messages, **dataset):
    """A run in which the flawed cases fail."""
    bench.clear()
    with bench.rig.provider(messages) as provider:
        bench.configure_judged(provider, metric, **dataset)
        bench.expect_passed(bench.time(title, "run")["metrics"]["accuracy"], bench.cases.passing)
        provider.expect_requests(title, round(calls_a_case * bench.count))


def checks(bench):
    data = bench.folder / "replies.jsonl"
    write_cases(data, bench.count)
    (bench.folder / "schema.json").write_text(json.dumps(SCHEMA))
    bench.configure({name: check.ours for name, check in CHECKS.items()}, data=str(data))
    metrics = bench.time("Five checks", "run")["metrics"]
    for name, check in CHECKS.items():
        bench.expect_passed(metrics[name], bench.count - bench.count // check.fails_every)


def graders(bench):
    judged(bench, "A rubric")

    data = bench.file("criteria", lambda _, row: row | {"criteria": ["Names the order", "Gives a date", "Is polite"]})
    replies = [said({"criteria": dict.fromkeys("123", {"rationale": RATIONALE, "score": held})}) for held in (1, 0)]
    judged(bench, "A checklist of three", metric={"grader": "checklist"}, messages=replies, data=data)

    def in_passages(text):
        return [text[start : start + 500] for start in (0, 500, 1000)]

    data = bench.file("passages", lambda _, row: row | {"context": in_passages(row["output"]), "output": "Unread"})
    replies = [said({"passages": [{"rationale": RATIONALE, "relevant": found}] * 3}) for found in (True, False)]
    judged(bench, "Three passages", metric={"grader": "passages"}, messages=replies, data=data)

    # Claims are quoted, so the server's fixed reply needs a fixed output.
    claims = [f"Parcel {number} left the warehouse and arrives within {number} business days." for number in range(5)]
    data = bench.file(
        "claims", lambda _, row: row | {"context": in_passages(row["output"]), "output": " ".join(claims)}
    )
    replies = [
        said({"claims": [{"quote": claim, "rationale": RATIONALE, **finding} for claim in claims], "not_claims": []})
        for finding in ({"passages": [1], "supported": True}, {"passages": [], "supported": False})
    ]
    judged(bench, "Five claims", metric={"grader": "claims"}, messages=replies, data=data)


def conversations(bench):
    def chat(_, row):
        turns = [("user", row["input"][:200]), ("assistant", "Which order?"), ("user", row["input"][200:])]
        messages = [{"role": role, "content": text} for role, text in [*turns, ("assistant", row["output"])]]
        return {"id": row["id"], "messages": messages}

    judged(bench, "Conversations", data=bench.file("chats", chat))


def slices(bench):
    tiers = [f"t{number}" for number in range(7)]
    with bench.rig.provider(Assize.messages) as provider:
        metrics = {tier: {"judge": "main", "rubric": "rubric.md", "where": {"tier": tier}} for tier in tiers}
        bench.configure(metrics, {"main": openai(provider, AT_ONCE)}, slices=["tier", "language"])
        metrics = bench.time("30 slices, and seven metrics with `where`", "run")["metrics"]
        provider.expect_requests("the metrics", bench.count)
    for remainder, tier in enumerate(tiers):
        numbers = range(remainder or len(tiers), bench.count + 1, len(tiers))
        bench.expect_passed(metrics[tier], sum(number % 5 > 0 for number in numbers), len(numbers))


def votes(bench):
    judged(bench, "A panel of three, of which two are asked", 2, {"judge": ["small", "medium", "large"]})
    judged(bench, "Three samples", 3, {"samples": 3})
    judged(bench, "A cascade that escalates a fifth", 1.2, {"escalate_to": "large", "escalate_when": "fails"})


def batches(bench):
    def answer(asked):
        return json.dumps(PASSED | {"score": int("FLAWED" not in asked.body["messages"][-1]["content"])})

    with OpenAiBatches(answer) as server:
        bench.configure({"accuracy": {"judge": "main", "rubric": "rubric.md"}}, {"main": server.judge(model=MODEL)})
        bench.expect_passed(bench.time("Batches", "run", batch=True)["metrics"]["accuracy"], bench.cases.passing)
        expect("requests in batches", sum(len(batch.requests) for batch in server.batches), bench.count - 1)


def studies(bench):
    first = bench.count * 9 // 10

    def labels_of(labeller):
        return bench.file(labeller, lambda number, row: row | {"labeller": labeller} if number <= first else None)

    labels = [labels_of(labeller) for labeller in ("first", "second", "third")]
    further = bench.file("further", lambda number, row: row if number > first else None)
    with bench.rig.provider(Assize.messages) as provider:
        bench.configure_judged(provider)
        trial = bench.time("A trial of two judges", "trial", "accuracy", labels=labels[0], judge=["small", "large"])
        expect("cases right in the trial", [one["right"] for one in trial["trials"]], [first, first])
        provider.expect_requests("the trial", 2 * first)
        study = bench.time("`calibrate`, three labellers", "calibrate", "accuracy", labels=labels)
        expect("labellers and right cases", (study["labellers"]["count"], study["tp"] + study["tn"]), (3, first))
        study = bench.time("`calibrate --add`, a tenth more", "calibrate", "accuracy", add=further)
        expect("right cases after the addition", study["tp"] + study["tn"], bench.count)
        provider.expect_requests("the study", 2 * bench.count)


def gates(bench):
    """People pass half of what the judge fails, so 90% of the cases. A gate at 86% asks for a review."""

    def by_people(number, row):
        return row | {"label": "pass" if number % 10 else "fail"}

    labels = bench.file("studied", lambda number, row: by_people(number, row) if number <= STUDIED else None)
    with bench.rig.provider(Assize.messages) as provider:
        bench.configure_judged(provider, {"labels": labels})
        bench.command("calibrate", "accuracy")
        bench.assize.approve("--threshold", 0.86)
        verdict = bench.time("A gate with labels and controls", "run", out="open", statuses=[BLOCKED])
        gate = verdict["metrics"]["accuracy"]
        expect("the gate", (gate["reasons"], gate["controls"]["state"]), (["inconclusive"], "steady"))
        provider.expect_requests("the gate", 2 * STUDIED + bench.count + gate["controls"]["count"])

    bench.time("`review`", "review", "open", out="review.jsonl")
    review = bench.folder / "review.jsonl"
    rows = [by_people(int(row["id"][1:]), row) for row in map(json.loads, review.read_bytes().splitlines())]
    review.write_text("".join(json.dumps(row) + "\n" for row in rows))
    verdict = bench.time("`verdict --review`", "verdict", "open", review="review.jsonl", statuses=[0, BLOCKED])
    failures = verdict["metrics"]["accuracy"]["review"]["failures"]
    expect("failures that people reviewed", failures["passed"] + failures["failed"], min(REVIEWED, bench.count // 5))


def analyses(bench):
    """The check fails the flawed cases. In the worse release, as many again are flawed."""

    def worse(number, row):
        return row | {"output": "FLAWED " * (number % 5 == 1) + row["output"]}

    bench.configure({"accuracy": {"check": "contains", "text": "FLAWED", "negate": True}}, slices=["tier"])
    runs = [f"night-{night}" for night in range(NIGHTS)]
    for run in runs[:-1]:
        bench.command("run", out=run)
    bench.command("run", out=runs[-1], data=bench.file("worse", worse))

    bench.expect_passed(bench.time("`verdict`", "verdict", runs[0])["metrics"]["accuracy"], bench.cases.passing)
    change = bench.time("`compare`, two runs", "compare", runs[0], runs[-1])["metrics"]["accuracy"][1]["against_first"]
    expect("pairs and their change", (change["pairs"], round(change["difference"]["estimate"], 6)), (bench.count, -0.2))
    trend = bench.time(f"`trend`, {NIGHTS} runs", "trend", *runs)
    expect("nights on which a fall began", trend["metrics"]["accuracy"]["drops"], [NIGHTS - 1])


def candidates(bench):
    def answer(number, row):
        question = {"input": f"Ticket {(number - 1) // CANDIDATES}. " * 40, "model": f"m{number % CANDIDATES}"}
        return question | {"output": row["output"], "label": row["label"]}

    data = bench.file("candidates", answer)
    bench.configure({"accuracy": {"check": "contains", "text": "FLAWED", "negate": True}}, data=data)
    bench.command("run", out="run")
    ranked = bench.time(f"`rank`, {CANDIDATES} candidates", "rank", "run")["metrics"]["accuracy"]["candidates"]
    expect("the last candidates", {one["name"] for one in ranked[-2:]}, {"m0", "m5"})
    bench.time("`pairs`", "pairs", data, out="pairs.jsonl")
    expect("pairs written", (bench.folder / "pairs.jsonl").read_bytes().count(b"\n"), bench.count)


def imports(bench):
    """`sample` reads the whole file and asks no judge. It must count every case, and draw them with their own texts."""
    bench.configure({"accuracy": {"judge": "main"}}, {"main": FAKE})
    for container in CONTAINERS:
        path, out = bench.rig.folder(f"files-{bench.count}") / container.name, bench.folder / "drawn.jsonl"
        if not path.exists():
            container.write(path, container.rows(bench.cases))
        sample = bench.time(f"Reading {container.title}", "sample", data=str(path), size=DRAWN, out=out.name)
        expect(f"cases read from {container.title}", sample["cases"], bench.count)
        drawn = {(row["input"], row["output"]) for row in map(json.loads, out.read_bytes().splitlines())}
        whole = sum((row["input"], row["output"]) in drawn for row in container.rows(bench.cases))
        expect(f"drawn cases with their own texts, from {container.title}", whole, DRAWN)
        out.unlink()


SCENARIOS = (checks, graders, conversations, slices, votes, batches, studies, gates, analyses, candidates, imports)
