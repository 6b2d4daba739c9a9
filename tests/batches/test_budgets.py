"""What batches cost, and the caps on calls and cost."""

import collections

import pytest
from batch_runs import (
    FULL_PRICE,
    NAMES,
    PRICES,
    VALUES,
    labelled,
    leave_running,
    paid_for,
    values,
    verdict,
)
from batch_servers import OpenAiBatches
from workspace import assert_names, case


def test_a_trial_is_batched_and_priced_as_if_it_were_not(project, openai):
    trial = (*labelled(project), "--trial", "--json")
    batched = project.assize(*trial, "--batch", code=None).json["trials"][0]
    assert (batched["tp"], openai.ordered) == (10, NAMES[1:])
    assert project.assize(*trial, "--refresh", code=None).json["trials"][0]["cost_a_case"] == batched["cost_a_case"]


def test_the_batch_of_a_renamed_judge_is_named_collected_and_priced(project, server):
    leave_running(project, server)
    earlier = server.batches[0].id
    config = project.root / "assize.toml"
    project.configure(server.judge(prices=PRICES, model="judge-2"))
    config.write_text(config.read_text().replace("main", "large"))
    server.ready = False
    assert_names(project.run().err, "main", earlier)
    server.ready = True
    assert_names(project.run().err, earlier, 19, "7,600", 19 * FULL_PRICE / 2)
    assert (earlier in project.run().err, list(server.kept)) == (False, [])


def test_a_batch_for_an_earlier_rubric_is_priced(project, server):
    leave_running(project, server)
    next(project.root.rglob("*.md")).write_text("Is it polite?")
    assert_names(project.run("--batch").err, server.batches[0].id, 19 * FULL_PRICE / 2)


def test_a_calibration_goes_on_from_its_cap(project, openai):
    calibrate = (*labelled(project), "--batch")
    project.assize(*calibrate, "--max-cost", 12 * FULL_PRICE, code=2)
    assert 20 < paid_for(openai).total() < 25
    assert project.assize(*calibrate, "--json", code=None).json["tp"] == 10
    assert set(paid_for(openai).values()) == {2}


def test_a_budget_of_calls_goes_to_the_first_cases(project, openai):
    assert values(project.run("--batch", "--max-calls", 8)) == VALUES[:8] + [None] * 12
    assert paid_for(openai) == collections.Counter(NAMES[:8])
    assert_names(project.run("--batch", "--early-stop", code=2).err, "--early-stop", "--batch")


def test_a_cap_on_cost_holds_before_any_batch_is_billed(project, openai):
    cap = 5.2 * FULL_PRICE
    run = project.run("--batch", "--max-cost", cap)
    assert 0.99 * cap <= run.lane["cost"] < cap + FULL_PRICE / 2
    assert values(run) == VALUES[:10] + [None] * 10


def test_a_cap_on_cost_holds_when_the_first_reply_is_the_only_short_one(project, openai):
    plain = openai.reply
    lengths = iter([60])
    openai.reply = lambda text: (
        plain(text) | {"usage": {"prompt_tokens": 400, "completion_tokens": next(lengths, 1500)}}
    )
    openai.script = lambda _: verdict(1)
    project.configure(openai.judge(prices={"input": 125, "output": 1000}), [case(f"c{n:03}") for n in range(300)])
    assert 9.9 <= project.run("--batch", "--max-cost", 10).lane["cost"] < 10.775


def test_a_cap_on_cost_holds_when_the_long_cases_come_last(project, openai):
    plain = openai.reply
    openai.script = lambda asked: verdict(int(asked.case < "c150"))
    openai.reply = lambda text: (
        plain(text) | {"usage": {"prompt_tokens": 400, "completion_tokens": 20 if text == verdict(1) else 1500}}
    )
    cases = [case(f"c{n:03}", output="Short." if n < 150 else "A long answer. " * 100) for n in range(300)]
    project.configure(openai.judge(prices={"input": 125, "output": 1000}), cases)
    assert 29 <= project.run("--batch", "--max-cost", 30).lane["cost"] < 30.775


def test_a_cap_that_is_twice_the_cost_takes_few_rounds(project, openai):
    openai.script = lambda _: verdict(1)
    project.configure(openai.judge(prices=PRICES), [case(f"c{n:03}") for n in range(300)])
    assert values(project.run("--batch", "--max-cost", 300 * FULL_PRICE)) == [1] * 300
    assert len(openai.batches) <= 3


@pytest.mark.parametrize(
    "route", [[], ["--live", "main"], ["--live", "strong"], ["--live", "main", "--live", "strong"]]
)
@pytest.mark.parametrize("budget", [("--max-cost", 20 * FULL_PRICE), ("--max-calls", 30)])
def test_a_budget_goes_to_whole_cases_of_a_cascade(project, openai, budget, route):
    openai.script = lambda asked: verdict(int(asked.case[1:]) % 2)
    with OpenAiBatches(openai.script) as strong:
        project.configure(
            openai.judge(prices=PRICES),
            [case(f"c{n:03}") for n in range(100)],
            judges__strong=strong.judge(prices=PRICES, model="judge-2"),
            metrics__accuracy={"escalate_to": "strong", "escalate_when": "fails"},
        )
        got = values(project.run("--batch", *route, *budget))
    scored = got.index(None)
    assert scored >= 13 and got == [n % 2 for n in range(scored)] + [None] * (100 - scored)
